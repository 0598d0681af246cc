"""How often a pass mark on the sum score puts a person on the wrong side of a cut in θ."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ..arrays import Array, finite_array
from ..items.curves import BaseItem
from .bank import Bank
from .posteriors import with_score_added

_MOST_COUNTED = 200
"""The sum on a test with more score points is nearly normal, and only its skew is allowed for."""
_CELLS = np.sqrt(2) * ndtri(np.linspace(0, 1, 801))
"""The edges and middles of 400 stretches of the population, in standard deviations."""
_EDGES, _MIDDLES = _CELLS[::2], _CELLS[1::2]
_NODES = np.linspace(-4.5, 4.5, 61)
_ROUNDING = 0.05
"""An expected sum that is written as 12.0 is reached by 12, as is the cut that was found from that sum."""


class WrongDecisions(NamedTuple):
    """Shares of the whole population, and the lowest sum score that passes."""

    passed_wrongly: Array
    failed_wrongly: Array
    passing: Array
    pass_mark: Array


Reaching = Callable[[Array], Array]
"""The chance in each stretch of reaching so many points above the lowest sum, given with shape (..., 1)."""


def _counted(bank: Bank) -> Reaching:
    theta = bank.population.at(_MIDDLES)
    sums = np.ones((1, len(theta)))
    for _, items in bank.stacks:
        for categories in np.exp(items.at(theta[:, None]).log_p).transpose(2, 0, 1):
            sums = with_score_added(sums, categories)
    at_least = np.vstack([sums[::-1].cumsum(axis=0)[::-1], np.zeros(len(theta))])
    return lambda points: at_least[points[..., 0].clip(0, len(sums))]


def _between_nodes(values: Array) -> Array:
    """The values at the middles of the stretches, by parabolas.

    Lines would be off by much of a long test's error.
    """
    along = (_MIDDLES - _NODES[0]) / (_NODES[1] - _NODES[0]) % 1
    bend = np.interp(_MIDDLES, _NODES[1:-1], np.diff(values, 2))
    return np.interp(_MIDDLES, _NODES, values) - along * (1 - along) / 2 * bend


def reaching_by_cumulants(points: Array, mean: Array, variance: Array, third: Array) -> Array:
    """The chance of so many points or more, by Edgeworth's series to the third cumulant."""
    sd = np.sqrt(np.maximum(variance, 1e-6))
    z = (mean - points + 0.5) / sd
    skew = third / sd**3 * (z**2 - 1) * np.exp(-(z**2) / 2) / (6 * np.sqrt(2 * np.pi))
    return np.where(points > 0, (ndtr(z) + skew).clip(0, 1), 1)


def pass_mark(expected: Array) -> Array:
    """The lowest sum that reaches the one expected at the cut."""
    return np.ceil(expected - _ROUNDING).astype(int)


def _approximated(bank: Bank) -> Reaching:
    mean, variance, third = map(_between_nodes, bank.cumulants(bank.population.at(_NODES)).T)
    mean -= bank.score_range[0]
    return lambda points: reaching_by_cumulants(points, mean, variance, third)


def wrong_decisions(
    bank: Bank, cut: ArrayLike, varied: BaseItem | None = None, expected: Array | None = None
) -> WrongDecisions:
    """What happens in the bank's population if those pass who reach the sum score expected at the θ `cut`.

    That sum is taken to one decimal. A person passes wrongly whose θ is below the cut, and fails wrongly
    whose θ is not. `cut` may be an array. `varied` is one more item of the test, as a batch of shape
    (..., 1) that broadcasts against it. `expected` is `bank.expected(cut)`, if that is at hand.

    >>> test = Bank({f"q{i}": make_item("rasch") for i in range(10)})
    >>> np.round(wrong_decisions(test, 0), 2)
    array([0.14, 0.06, 0.58, 5.  ])
    """
    cut, population = finite_array("cut", cut), bank.population
    lowest, highest = bank.score_range
    expected = bank.expected(cut) if expected is None else expected
    own = 0 if varied is None else varied.expected(cut[..., None])[..., 0]
    mark = pass_mark(expected + own)
    reaching = (_counted if highest - lowest <= _MOST_COUNTED else _approximated)(bank)
    needed = mark[..., None] - lowest
    if varied is None:
        passes = reaching(needed)
    else:
        categories = np.exp(varied.at(population.at(_MIDDLES)).log_p)
        passes = np.sum([p * reaching(needed - k) for k, p in enumerate(categories, varied.lowest_score)], 0)
    edges = population.at(_EDGES)
    below, above = (
        population.shares_between(side(edges, cut[..., None])) for side in (np.minimum, np.maximum)
    )
    return WrongDecisions(
        np.vecdot(passes, below), np.vecdot(1 - passes, above), np.vecdot(passes, below + above), mark
    )
