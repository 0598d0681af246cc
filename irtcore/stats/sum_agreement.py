"""How closely the persons' sums follow their θ, and how many decisions at a cut depend on the choice."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..scoring.responses import NO_ANSWER, Responses
from ..ties import first_smallest, rounded

_DIGITS = 6


class SumAgreement(NamedTuple):
    correlation: float
    """Spearman's, since a sum and θ lie on scales of different shapes."""
    changed: float
    """The share of the persons who change sides, at the cut that comes closest to halving them."""


def shares_of_marks(responses: Responses) -> Array:
    """Each person's sum, as a share of the range of the items that she answered; NaN if there are none."""
    codes, (earned, possible) = np.array(responses.codes, float), np.zeros((2, len(responses.answers)))
    for answers, used in zip(responses.answers.T, responses.used_codes, strict=True):
        given = answers > NO_ANSWER
        earned += (codes[answers] - used[0]) * given
        possible += (used[-1] - used[0]) * given
    return earned / np.where(possible > 0, possible, np.nan)


def _mid_ranks(values: Array) -> Array:
    _, places, counts = np.unique(rounded(values, _DIGITS), return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[places]


def sum_agreement(sums: Array, theta: Array) -> SumAgreement:
    """As many pass by θ as by the sum. Persons who lack either are left out, and both must vary."""
    is_known = ~np.isnan(sums + theta)
    by_sum, by_theta = _mid_ranks(sums[is_known]), _mid_ranks(theta[is_known])
    levels, counts = np.unique(by_sum, return_counts=True)
    fails = by_sum <= levels[first_smallest(np.abs(counts.cumsum()[:-1] / len(by_sum) - 0.5))]
    # Where θ ties, the sum decides, so a tie changes nothing.
    lowest = np.lexsort([by_sum, by_theta])[: fails.sum()]
    return SumAgreement(
        float(np.corrcoef(by_sum, by_theta)[0, 1]), 2 * int((~fails[lowest]).sum()) / len(fails)
    )


def changed_by_chance(reliability: float) -> float:
    """The share who change sides of the median on a parallel test, if scores are normal (Sheppard, 1899)."""
    return float(np.arccos(reliability) / np.pi)
