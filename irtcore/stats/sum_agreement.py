"""How closely the persons' sums follow their θ, and how many decisions at a cut depend on the choice."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, distinct, ratio
from ..scoring.responses import NO_ANSWER, Responses
from ..threads import by_block
from ..ties import first_smallest, rounded

_DIGITS = 6


class SumAgreement(NamedTuple):
    correlation: float
    """Spearman's, since a sum and θ lie on scales of different shapes."""
    changed: float
    """The share of the persons who change sides, at the cut that comes closest to halving them."""


def shares_of_marks(responses: Responses) -> Array:
    """Each person's sum, as a share of the range of the items that she answered; NaN if there are none."""
    codes, answers = np.append(responses.codes, 0.0), responses.answers
    lowest, highest = np.array([(used[0], used[-1]) for used in responses.used_codes], float).T

    def of_block(rows: slice) -> Array:
        given = (answers[rows] > NO_ANSWER).astype(float)
        sums = codes.take(answers[rows]) @ np.ones(len(lowest))
        return ratio(sums - given @ lowest, given @ (highest - lowest))

    return np.concatenate([*by_block(of_block, answers)])


def _mid_ranks(values: Array) -> Array:
    _, places = distinct(rounded(values * 10**_DIGITS))
    counts = np.bincount(places)
    return (counts.cumsum() - (counts - 1) / 2)[places]


def sum_agreement(sums: Array, theta: Array) -> SumAgreement:
    """How the two agree, if as many pass by θ as by the sum.

    Persons who lack either are left out, and both must vary.
    """
    is_known = ~np.isnan(sums + theta)
    by_sum, by_theta = _mid_ranks(sums[is_known]), _mid_ranks(theta[is_known])
    levels, counts = np.unique(by_sum, return_counts=True)
    fails = by_sum <= levels[first_smallest(np.abs(counts.cumsum()[:-1] / len(by_sum) - 0.5))]
    # Where θ ties, the sum decides, so a tie changes nothing.
    lowest = np.argpartition(by_theta * 2 * len(by_sum) + by_sum, fails.sum() - 1)[: fails.sum()]
    return SumAgreement(
        float(np.corrcoef(by_sum, by_theta)[0, 1]), 2 * int((~fails[lowest]).sum()) / len(fails)
    )


def changed_by_chance(reliability: float) -> float:
    """The share who change sides of the median on a parallel test, if scores are normal (Sheppard, 1899)."""
    return float(np.arccos(reliability) / np.pi)
