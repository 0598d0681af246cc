"""From responses to advice, in the order in which a careful analyst goes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..fitting.calibration import Fit
from ..fitting.observed import empirical_reliability
from ..markup import html_table
from ..numerals import some
from ..progress import Progress, quietly, stage
from ..scoring.responses import Responses
from .candidates import Candidates, fit_candidates, fit_quietly
from .codes import reversed_items, stray_codes
from .diagnostics import diagnose
from .fairness import compare_groups
from .fairness_findings import dif_findings
from .findings import Case, Finding, Weight, signed
from .group_comparison import GroupComparison
from .item_faults import item_faults
from .item_rest import Rests
from .keys import Options, key_findings, options_of, unscored
from .pairs import dependent_pairs
from .residuals import ItemFit, structure_of
from .traits import scales_of, trait_findings, unrelated
from .verdict import Verdict, verdict_on

if TYPE_CHECKING:
    import pandas as pd

LOW_RELIABILITY = 0.6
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
    options: Mapping[str, Options]
    """For each multiple-choice item, who chose what."""
    candidates: Candidates
    groups: GroupComparison | None
    """How each item works in each group; None without a column of groups."""
    _rests: Sequence[Rests]
    """For each item, those of its scale."""
    _item_fit: ItemFit | None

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

    @property
    def is_blocked(self) -> bool:
        """Whether something must be mended before models and items can be judged."""
        return any(each.weight == Weight.BLOCKS for each in self.findings)

    @cached_property
    def reliability(self) -> float | None:
        """Of these persons' EAP scores under `fit`; None if that did not converge, or while blocked."""
        return None if self.is_blocked or not self.fit.converged else empirical_reliability(self.fit.scores())

    @cached_property
    def diagnostics(self) -> "pd.DataFrame":
        """What `diagnose` gives for the Rasch fit."""
        return diagnose(self.candidates.on_equal_terms[self.candidates.equal_slopes])

    @cached_property
    def items(self) -> "pd.DataFrame":
        """By item: `n`, `mean`, `item_rest`, its parameters in `fit`, its `misfit` and its `findings`."""
        table, count = self.fit.parameters(), len(self.responses.items)
        correlations = [own.correlation(i)[0] for i, own in enumerate(self._rests)]
        first = {
            "n": self.responses.counts.sum(axis=1),
            "mean": self._rests[0].means,
            "item_rest": correlations,
        }
        for place, (name, values) in enumerate(first.items()):
            table.insert(place, name, np.asarray(values))
        p, gap, _ = self._item_fit or np.full((3, count), np.nan)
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
            "They have no item and no person in common, so an easier form cannot be told from an abler group."
            " Equal groups were assumed. Unless the forms were handed out at random, do not compare persons"
            " or items across them. Next time, let the forms share some items.",
            [Case("", f"Form {k}: {some(names)}") for k, names in enumerate(fit.unlinked, 1)],
            "no chain of common items or persons joins them.",
            sets=fit.unlinked,
        )
    ]


def _unreliable(fit: Fit) -> list[Finding]:
    if (reliability := empirical_reliability(fit.scores())) >= LOW_RELIABILITY:
        return []
    return [
        Finding(
            "reliability",
            "The scores are rough",
            "They may serve to compare groups, but not to judge one person. The test is short, or its items"
            " are weak, or these persons are much alike. More items help the most.",
            [Case("", f"The reliability is {signed(reliability)}")],
            f"the reliability is below {LOW_RELIABILITY}.",
            Weight.NOTE,
        )
    ]


def _on_the_test(responses: Responses, fit: Fit, progress: Progress) -> tuple[list[Finding], list[Rests]]:
    """Its codes, its traits and its links. The rest scores count each item in its right direction."""
    found, mended = stray_codes(responses)
    if found and min(map(len, mended.used_codes)) > 1:
        # A stray code would make the items that have it look alike.
        fit = fit_quietly(mended, "gpcm", stage(progress, 0, 0.5))
    structure = structure_of(fit.grid, stage(progress, 0.5, 1))
    if nothing := unrelated(structure):
        return nothing, [Rests(responses)] * len(responses.items)
    scales, between = scales_of(structure)
    traits = trait_findings(responses.items, scales, between)
    is_split = any(each.weight == Weight.BLOCKS for each in traits)
    wholes = scales if is_split else [np.arange(len(responses.items))]
    backwards, directions = reversed_items(mended, structure.correlations, wholes)
    found += [*traits, *backwards, *_unlinked(fit)]
    if not any(each.weight == Weight.BLOCKS for each in found):
        found += dependent_pairs(responses.items, structure, scales)
    is_keyed = np.isin(responses.items, list(responses.chosen))
    weights, places = np.where(is_keyed & (directions < 0), 0, directions), np.arange(len(directions))
    rests = [Rests(responses, weights * np.isin(places, own)) for own in wholes]
    return found, [next(x for x, own in zip(rests, wholes, strict=True) if i in own) for i in places]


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
    if not (key := {name: "|".join(chosen.key) for name, chosen in responses.chosen.items()}):
        return finding
    remedies = [
        x._replace(change={**x.change, "key": key | x.change.get("key", {})}) for x in finding.remedies
    ]
    return replace(finding, remedies=remedies)


def _badness(finding: Finding) -> tuple[int, int]:
    order = _FIRST_TO_LAST if finding.weight == Weight.BLOCKS else _FIRST_TO_LAST[3:]
    return finding.weight, order.index(finding.kind) if finding.kind in order else len(order)


def analyse(responses: Responses, progress: Progress = quietly) -> Analysis:
    """Check the scoring, the traits and the links of `responses`; choose a model; and check each item.

    `irtcore.analyse` also takes a DataFrame, which it reads as `read_responses` does.

    >>> bank = {f"q{i}": make_item("grm", a=1.5, steps=[-1, 0, 1]) for i in range(6)}
    >>> found = analyse(simulate_responses(bank, 500, seed=1).reversed(["q2"]))
    >>> found.best, [(finding.kind, finding.items) for finding in found.findings]
    (None, [('reversed', ['q2'])])
    """
    findings, rests = unscored(responses), [Rests(responses)] * len(responses.items)
    candidates = fit_candidates(responses, stage(progress, 0, 0.7), minds_skew=not findings)
    fits, freest = dict(candidates.normal), candidates.freest
    if not findings:
        findings, rests = _on_the_test(responses, freest, stage(progress, 0.7, 0.78))
    options = options_of(responses, rests)
    findings = _merged(key_findings(options), findings)
    verdict, under_model = verdict_on(candidates, findings), None
    fallbacks = map(candidates.fairest, [verdict.model or candidates.own_slopes, candidates.equal_slopes])
    fit = next((each for each in fallbacks if each.converged), freest)
    is_blocked, groups = any(each.weight == Weight.BLOCKS for each in findings), None
    if fit.converged and not is_blocked:
        explained = {name for each in findings if each.kind == "miskeyed" for name in each.items}
        faults, under_model = item_faults(candidates, fit, explained, stage(progress, 0.78, 0.88))
        findings += [*faults, *_unreliable(fit)]
    if responses.groups:
        groups = compare_groups(responses.groups, fit, freest, is_blocked, stage(progress, 0.88, 0.94))
        findings += dif_findings(groups)
    if options.keys() & set(responses.items) and len(responses.items) > 2:
        fits["nominal"] = fit_quietly(responses, "nominal", stage(progress, 0.94, 1))
    findings = sorted((_with_the_key(each, responses) for each in findings), key=_badness)
    return Analysis(responses, findings, verdict, fits, fit, options, candidates, groups, rests, under_model)
