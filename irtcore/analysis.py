"""From responses to advice: the rules are run in their order, and give one result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Array
from .checks import fits
from .checks.candidates import Candidates
from .checks.diagnostics import diagnose
from .checks.dif_comparison import group_comparison
from .checks.directions import rest_scores
from .checks.evidence import Evidence, Stage
from .checks.findings import SEVERITIES, Finding, blocks, key_change
from .checks.group_comparison import GroupComparison
from .checks.item_evidence import item_fits
from .checks.model_choice import Verdict
from .checks.options import Options, options_of
from .checks.rule import Rule
from .checks.rules import RULES
from .checks.verdict import verdict_on
from .fitting.calibration import Fit, empirical_reliability
from .markup import html_table
from .numerals import some
from .progress import Progress, quietly
from .scoring.responses import Responses
from .stats.item_rest import Rests

if TYPE_CHECKING:
    import pandas as pd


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
        return self.candidates.comparable[self.candidates.equal_slopes_model]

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


def _with_the_key(finding: Finding, responses: Responses) -> Finding:
    """The finding with the key by item in each remedy, since a list would no longer fit once an item goes."""
    key = key_change({name: chosen.key for name, chosen in responses.chosen.items()})
    return replace(finding, remedies=[x._replace(change=x.added_to(key)) for x in finding.remedies])


def _can_run(evidence: Evidence, stage: Stage) -> bool:
    return evidence.reaches(stage) and (stage != Stage.ITEMS or fits.for_items(evidence).converged)


def _run_rules(evidence: Evidence) -> list[tuple[Rule, Finding]]:
    found = []
    for rule in RULES:
        if rule.runs_when_blocked or _can_run(evidence, rule.stage):
            for finding in rule.findings(evidence):
                evidence.found.append((rule.stage, finding))
                found.append((rule, finding))
    return found


def analyse(responses: Responses, progress: Progress = quietly, *, as_one: bool = False) -> Analysis:
    """Check the scoring, the traits and the links of `responses`; choose a model; and check each item.

    `irtcore.analyse` also takes a DataFrame, which it reads as `read_responses` does.
    With `as_one`, several traits only qualify the verdict, for a test that must give one score.

    >>> bank = {f"q{i}": make_item("grm", a=1.5, steps=[-1, 0, 1]) for i in range(6)}
    >>> found = analyse(simulate_responses(bank, 500, seed=1).reversed(["q2"]))
    >>> found.best, [(finding.kind, finding.items) for finding in found.findings]
    (None, [('reversed', ['q2'])])
    """
    found = _run_rules(evidence := Evidence(responses, as_one, progress))
    worst_first = sorted(found, key=lambda pair: (SEVERITIES.index(pair[1].severity), -pair[0].urgency))
    candidates, misfit, reliability = fits.candidates(evidence), {}, None
    if _can_run(evidence, Stage.ITEMS) and not blocks(finding for _, finding in found):
        basis = fits.for_items(evidence)
        p, gap, _ = item_fits(evidence)[basis]
        misfit, reliability = (
            dict(zip(basis.bank, zip(gap, p, strict=True), strict=True)),
            empirical_reliability(basis),
        )
    groups, nominal = group_comparison(evidence), fits.for_options(evidence)
    return Analysis(
        responses,
        [_with_the_key(finding, responses) for _, finding in worst_first],
        verdict_on(evidence, found),
        {**candidates.normal, **({"nominal": nominal} if nominal else {})},
        fits.reported(evidence),
        reliability,
        fits.left_out(evidence),
        options_of(evidence),
        candidates,
        groups,
        rest_scores(evidence),
        misfit,
    )
