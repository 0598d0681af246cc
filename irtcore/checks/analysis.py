"""From responses to advice, in the order in which a careful analyst goes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Array
from ..fitting.booklets import FEWEST_PERSONS
from ..fitting.calibration import Fit, empirical_reliability
from ..markup import html_table
from ..numerals import number, some
from ..progress import Progress, quietly, stage
from ..scoring.responses import Responses
from ..stats.item_rest import Rests
from .candidates import Candidates, fit_candidates, fit_quietly
from .codes import out_of_order, reversed_items, stray_codes
from .diagnostics import diagnose
from .fairness import compare_groups
from .fairness_findings import dif_findings
from .findings import Case, Finding, Weight, blocks, key_change
from .group_comparison import GroupComparison
from .item_faults import item_faults
from .keys import Options, key_findings, options_of, unscored
from .pairs import dependent_pairs
from .residuals import structure_of
from .traits import scales_of, trait_findings, unrelated
from .verdict import Verdict, verdict_on

if TYPE_CHECKING:
    import pandas as pd

LOW_RELIABILITY = 0.6
AS_REVERSED = "The item is reversed, so a higher score is a lower answer in the file"
_FIRST_TO_LAST = ("unscored", "categories", "traits", "reversed", "miskeyed", "unlinked")


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """What `analyse` gives: `findings`, the `best` model and the `verdict` on it, `fits` and `items`.

    >>> bank = {f"q{i}": make_item("rasch", b=i / 5 - 1) for i in range(12)}
    >>> found = analyse(simulate_responses(bank, 1000, seed=1))
    >>> found.best, found.findings, list(found.fits)
    ('rasch', [], ['rasch', '2pl', '3pl', '4pl'])
    """

    responses: Responses
    findings: list[Finding]
    """The worst first."""
    verdict: Verdict
    """A `headline` and its `reasons`, in words."""
    fits: Mapping[str, Fit]
    """By model, for a normal θ. The 3PL has one c for all items if BIC prefers that."""
    fit: Fit
    """The one that the items were judged under. It allows for a skewed θ where that is needed."""
    reliability: float | None
    """Of these persons' EAP scores; None while a grave finding stands, or if the fit did not converge."""
    repeats: Sequence[str]
    """Items so like another that the verdict, the reliability and the checks on items leave them out."""
    options: Mapping[str, Options]
    """For each multiple-choice item, who chose what."""
    candidates: Candidates
    groups: GroupComparison | None
    """How each item works in each group; None without a column of groups."""
    _rests: Sequence[Rests]
    """For each item, those of its scale."""
    _misfit: Mapping[str, tuple[float, float]]

    def __repr__(self) -> str:
        return "\n".join([f"<Analysis: {self.verdict.headline}>", *(each.text for each in self.findings)])

    def _repr_html_(self) -> str:
        rows = [[each.title, some(each.items), each.meaning] for each in self.findings]
        header = ["finding", "items", "meaning"]
        return html_table(self.verdict.headline, header, rows, len(rows), self.verdict.reasons)

    @property
    def best(self) -> str | None:
        """The name of the model to use, or None while no verdict can be given."""
        return self.verdict.model

    @cached_property
    def diagnostics(self) -> "pd.DataFrame":
        """What `diagnose` gives for the Rasch fit."""
        return diagnose(self.rasch_fit)

    @property
    def rasch_fit(self) -> Fit:
        """The fit with equal slopes, on the terms on which the models were compared."""
        return self.candidates.on_equal_terms[self.candidates.equal_slopes]

    @cached_property
    def classical(self) -> dict[str, Array]:
        """The first columns of `items`, which need no model."""
        return {
            "n": self.responses.counts.sum(axis=1),
            "mean": np.asarray(self._rests[0].means),
            "item_rest": np.array([own.correlation(i)[0] for i, own in enumerate(self._rests)]),
        }

    @cached_property
    def items(self) -> "pd.DataFrame":
        """By item: `n`, `mean`, `item_rest`, its parameters in `fit`, its `misfit` and its `findings`."""
        table = self.fit.parameters()[list(self.fit.columns())]
        for place, (name, values) in enumerate(self.classical.items()):
            table.insert(place, name, values)
        gap, p = np.transpose([self._misfit.get(name, (np.nan, np.nan)) for name in table.index])
        kinds = [(each.kind, set(each.items)) for each in self.findings]
        named = [", ".join(dict.fromkeys(x for x, own in kinds if name in own)) for name in table.index]
        return table.assign(misfit=gap, misfit_p=p, findings=named)


def _unlinked(fit: Fit) -> list[Finding]:
    if not fit.unlinked:
        return []
    return [
        Finding(
            "unlinked",
            f"The {len(fit.unlinked)} forms are not linked",
            "They have no item and hardly any person in common, so an"
            " easier form cannot be told from an abler group."
            " Equal groups were assumed. Unless the forms were handed out at random, do not compare persons"
            " or items across them. Next time, let the forms share some items.",
            [Case("", f"Form {k}: {some(names)}") for k, names in enumerate(fit.unlinked, 1)],
            f"no chain of common items, or of {FEWEST_PERSONS} or more common persons, joins them.",
            sets=fit.unlinked,
        )
    ]


def _unreliable(reliability: float) -> list[Finding]:
    if round(reliability, 2) >= LOW_RELIABILITY:
        return []
    return [
        Finding(
            "reliability",
            "The scores are rough",
            "They may serve to compare groups, but not to judge one person. The test is short, or its items"
            " are weak, or these persons are much alike. More items help the most.",
            [Case("", f"The reliability is {number(reliability)}")],
            f"the reliability is below {LOW_RELIABILITY}.",
            Weight.NOTE,
        )
    ]


class _Overall(NamedTuple):
    findings: list[Finding]
    rests: list[Rests]
    """For each item, those of its scale, in which each item counts in its right direction."""
    repeats: Sequence[str] = ()


def _on_the_test(responses: Responses, fit: Fit, as_one: bool, progress: Progress) -> _Overall:
    """Its codes, its traits and its links."""
    found, mended = stray_codes(responses)
    if found and min(map(len, mended.used_codes)) > 1:
        # A stray code would make the items that have it look alike.
        fit = fit_quietly(mended, "gpcm", stage(progress, 0, 0.5))
    structure, places = structure_of(fit.grid, stage(progress, 0.5, 1)), np.arange(len(responses.items))
    if nothing := unrelated(structure):
        return _Overall(nothing, [Rests(responses)] * len(places))
    scales, between = scales_of(structure)
    traits = trait_findings(responses.items, scales, between, as_one)
    wholes = scales if blocks(traits) else [places]
    joined = scales if any(each.weight == Weight.FAULT for each in traits) else []
    backwards, directions = reversed_items(mended, structure.correlations, wholes, joined)
    weights = np.where(np.isin(responses.items, list(responses.chosen)) & (directions < 0), 0, directions)
    of_scales = [Rests(responses, weights * np.isin(places, own)) for own in wholes]
    rests = [next(x for x, own in zip(of_scales, wholes, strict=True) if i in own) for i in places]
    others = [*traits, *backwards, *_unlinked(fit)]
    if blocks([*found, *others]):
        return _Overall([*found, *others], rests)
    pairs, repeats = dependent_pairs(responses.items, structure, scales)
    return _Overall([*found, *others, *pairs, *out_of_order(mended, Rests(mended, weights))], rests, repeats)


def _merged(keys: list[Finding], others: Sequence[Finding]) -> list[Finding]:
    """A wrong key makes its item run backwards, which needs no second finding."""
    named = {name for each in keys if each.kind == "miskeyed" for name in each.items}
    rest = (
        replace(x, cases=[case for case in x.cases if case.name not in named]) if x.kind == "miskeyed" else x
        for x in others
    )
    return [each for each in [*keys, *rest] if each.cases]


def _with_the_key(finding: Finding, responses: Responses) -> Finding:
    """A key that was given as a list would no longer fit once an item goes, so remedies give it by item."""
    key = key_change({name: chosen.key for name, chosen in responses.chosen.items()})
    return replace(finding, remedies=[x._replace(change=x.added_to(key)) for x in finding.remedies])


def _on_reversed(finding: Finding, responses: Responses) -> Finding:
    """Its "higher" and "lower" are of scores."""
    if finding.kind not in ("dif", "off-target"):
        return finding
    cases = [Case(x, text + f". {AS_REVERSED}" * (x in responses.turned)) for x, text in finding.cases]
    return replace(finding, cases=cases)


def _badness(finding: Finding) -> tuple[int, int]:
    order = _FIRST_TO_LAST if finding.weight == Weight.BLOCKS else _FIRST_TO_LAST[3:]
    return finding.weight, order.index(finding.kind) if finding.kind in order else len(order)


def _chosen(candidates: Candidates, model: str | None) -> Fit:
    names = [
        name for name in (model, candidates.own_slopes, candidates.equal_slopes) if name in candidates.normal
    ]
    return next(
        (fit for name in names if name and (fit := candidates.fairest(name)).converged), candidates.freest
    )


def analyse(responses: Responses, progress: Progress = quietly, *, as_one: bool = False) -> Analysis:
    """Check the scoring, the traits and the links of `responses`; choose a model; and check each item.

    `irtcore.analyse` also takes a DataFrame, which it reads as `read_responses` does.
    With `as_one`, several traits only qualify the verdict, for a test that must give one score.

    >>> bank = {f"q{i}": make_item("grm", a=1.5, steps=[-1, 0, 1]) for i in range(6)}
    >>> found = analyse(simulate_responses(bank, 500, seed=1).reversed(["q2"]))
    >>> found.best, [(finding.kind, finding.items) for finding in found.findings]
    (None, [('reversed', ['q2'])])
    """
    findings = unscored(responses)
    candidates = judged = fit_candidates(responses, stage(progress, 0, 0.7), minds_skew=not findings)
    findings, rests, repeats = (
        _Overall(findings, [Rests(responses)] * len(responses.items))
        if findings
        else _on_the_test(responses, candidates.freest, as_one, stage(progress, 0.7, 0.78))
    )
    options = options_of(responses, rests)
    findings = _merged(key_findings(options), findings)
    if repeats := repeats if len(responses.items) - len(repeats) > 2 else ():
        judged = fit_candidates(
            responses.only(set(responses.items) - set(repeats)), stage(progress, 0.78, 0.78)
        )
    verdict = verdict_on(judged, findings, repeats)
    fit, basis = _chosen(candidates, verdict.model), _chosen(judged, verdict.model)
    misfit, reliability, groups = {}, None, None
    if basis.converged and not blocks(findings):
        explained = {x for each in findings if each.kind in ("miskeyed", "categories") for x in each.items}
        faults, under_basis = item_faults(judged, basis, explained, stage(progress, 0.78, 0.88))
        misfit = dict(zip(basis.bank, zip(under_basis.gap, under_basis.p, strict=True), strict=True))
        reliability = empirical_reliability(basis)
        findings += [*faults, *_unreliable(reliability)]
    if responses.groups:
        comparing = stage(progress, 0.88, 0.94)
        groups = compare_groups(responses.groups, fit, candidates.freest, blocks(findings), comparing)
        findings += dif_findings(groups)
    fits = dict(candidates.normal)
    if options.keys() & set(responses.items) and len(responses.items) > 2:
        fits["nominal"] = fit_quietly(responses, "nominal", stage(progress, 0.94, 1))
    findings = sorted((_with_the_key(_on_reversed(x, responses), responses) for x in findings), key=_badness)
    return Analysis(
        responses,
        findings,
        verdict,
        fits,
        fit,
        reliability,
        repeats,
        options,
        candidates,
        groups,
        rests,
        misfit,
    )
