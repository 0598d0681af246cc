"""The θ and the standard error that go with each sum score of a bank."""

import numpy as np

from ..arrays import Array
from ..items.features import crossings
from .bank import Bank
from .steep_items import points_for


def _read_off(bank: Bank, grid: Array, scores: Array) -> tuple[Array, Array]:
    expected, information = bank.totals(grid, "expected", "information")
    first, last = crossings(grid, expected, np.asarray(scores, dtype=float)[:, None]).T
    theta = np.where(first == last, first, np.nan)
    return theta, np.interp(theta, grid, information) ** -0.5


def score_table(bank: Bank, scores: Array) -> tuple[Array, Array]:
    """The θ at which each sum score is the expected one, and the standard error there.

    Both are NaN for a score that more than one θ gives, or none within 6 of the population's mean
    (6 standard deviations, if that is more).
    """
    even = bank.population.mean + max(bank.population.sd, 1) * np.linspace(-6, 6, 241)
    theta, errors = _read_off(bank, grid := points_for(even, [bank]), scores)
    if len(grid) == len(even):
        return theta, errors
    # In the tail of a steep item, a straight line between two points misses. So look closely at each result.
    return _read_off(
        bank, np.union1d(grid, theta[~np.isnan(theta), None] + np.linspace(-0.02, 0.02, 9)), scores
    )
