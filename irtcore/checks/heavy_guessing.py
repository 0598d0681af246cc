"""Items on which even the weakest persons often succeed."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from ..arrays import Array
from ..numerals import number
from . import fits
from .bank_evidence import BankEvidence, FitEvidence
from .evidence import Evidence, Stage
from .findings import Finding, Tag
from .flat_items import is_flat
from .item_evidence import estimates, gains_over
from .rule import Rule

HEAVY_GUESSING, _ABOVE_THE_USUAL = 0.35, 0.15
_SOUND_C = 0.2
"""Nobody would query this. An estimate must be above it by more than chance."""


def _usual_floor(evidence: BankEvidence) -> float:
    """The median c of the right-or-wrong items. It is near a half in a true-or-false test."""
    floors = evidence.c[~evidence.is_rated & ~np.isnan(evidence.c)]
    return float(np.median(floors)) if len(floors) > 4 else 0.0


def _limit(evidence: BankEvidence) -> float:
    return max(HEAVY_GUESSING, _usual_floor(evidence) + _ABOVE_THE_USUAL)


def _finding(evidence: BankEvidence, is_found: Array, source: str = "") -> Finding:
    return Finding(
        "guessing",
        "Heavy guessing",
        "Even the weakest persons often succeed. Look for wrong options that nobody believes.",
        evidence.cases(is_found, evidence.c, lambda i: f"c = {number(evidence.c[i])}{source}"),
        f"c is above {_limit(evidence):.2f}.",
    )


def _is_significant(fitted: FitEvidence, i: int) -> bool:
    chosen = fitted.fit.responses.chosen.get(fitted.bank.names[i])
    chance = len(chosen.key) / max(len(chosen.options), 1) if chosen else 0
    sound = max(_SOUND_C, chance, _usual_floor(fitted))
    return bool(fitted.c[i] - sound > fitted.z * fitted.errors["se_c"][i])


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    chosen, items = fits.reported(evidence), evidence.unexplained
    fitted = estimates(evidence)[fits.for_own_curves(evidence) if chosen.common_c else chosen]
    if chosen.common_c:
        items &= set(compress(chosen.bank, 2 * gains_over(evidence, chosen) > fitted.z**2))
    is_sure = fitted.confirmed(fitted.c > _limit(fitted), items, lambda i: _is_significant(fitted, i))
    yield _finding(fitted, is_sure, " if it has its own" * chosen.common_c)


def _on_bank(evidence: BankEvidence) -> Iterator[Finding]:
    yield _finding(evidence, ~is_flat(evidence) & (evidence.c > _limit(evidence)))


RULE = Rule("heavy-guessing", Stage.ITEMS, _on_responses, _on_bank, [Tag.GUESSING, Tag.FROM_ESTIMATES])
