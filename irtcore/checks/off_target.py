"""Items that lie too far from most persons to say much about them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..numerals import number
from . import fits
from .bank_evidence import BankEvidence, FitEvidence
from .evidence import Evidence, Stage
from .findings import Finding, Tag, noting_reversal
from .flat_items import is_flat
from .item_evidence import estimates
from .rule import Rule

OFF_TARGET, _SOUND_DISTANCE = 2.5, 1.0
"""Both are in standard deviations of the population. Nobody would query the second."""
_FAR = (("very easy", "very hard"), ("most score high on it", "most score low on it"))


def _distances(evidence: BankEvidence) -> Array:
    return np.abs(evidence.location - evidence.bank.population.mean) / evidence.bank.population.sd


def _finding(evidence: BankEvidence, is_found: Array) -> Finding:
    place, mean = evidence.location, evidence.bank.population.mean

    def detail(i: int) -> str:
        return f"{_FAR[int(evidence.is_rated[i])][int(place[i] > mean)]}, at θ = {number(place[i])}"

    return Finding(
        "off-target",
        "Off target",
        "The item lies too far from most persons to say much about them.",
        evidence.cases(is_found, _distances(evidence), detail),
        f"its location is more than {OFF_TARGET} SD from the population's mean of {number(mean)}.",
        "note",
    )


def _is_significant(fitted: FitEvidence, i: int) -> bool:
    """Whether even the persons furthest its way are clearly past its middle. A far b has no usable error."""
    item, fit = fitted.item(i), fitted.fit
    side = np.sign(item.b)
    is_beyond = side * fit.grid.theta > _SOUND_DISTANCE * fitted.bank.population.sd
    counts = fit.expectation.counts[fitted.rows(i)] @ is_beyond
    scores = item.lowest_score + np.arange(len(counts)) - item.expected(item.b)
    spread = item.categories(item.b) @ scores**2
    return bool(-side * counts @ scores > fitted.z * np.sqrt(counts.sum() * spread))


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    chosen, items = fits.reported(evidence), evidence.unexplained
    if chosen.common_c or not chosen.model.has_asymptotes:
        # A curve that guessing has flattened has its middle far from where the item works.
        items -= evidence.items_with(Tag.FLATTENED)
    fitted = estimates(evidence)[chosen]
    is_sure = fitted.confirmed(_distances(fitted) > OFF_TARGET, items, lambda i: _is_significant(fitted, i))
    found = _finding(fitted, is_sure)
    yield replace(found, cases=noting_reversal(found.cases, evidence.responses.turned))


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    yield _finding(evidence, ~is_flat(evidence) & (_distances(evidence) > OFF_TARGET))


RULE = Rule("off-target", Stage.ITEMS, _on_responses, _on_bank)
