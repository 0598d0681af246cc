"""Warm's (1989) weight w, whose log has the slope J / 2I, with I = Σ P′² / P and J = Σ P′ P″ / P.

For nominal items, and for logistic partial credit and graded ones without asymptotes, J is the slope of I,
and so w is √I. Elsewhere log w parts from log √I by the integral of (J − I′) / 2I, which is called the
departure here. It has no closed form.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Array, log_total
from ..items.dichotomizations import Cumulative
from ..items.item import Item
from ..items.models import ModelItem
from .stacks import Stack, cut_to_size


def departs(items: ModelItem) -> bool:
    """Whether the weight of these items is other than √I."""
    if not isinstance(items, Item):
        return False
    has_asymptotes = np.any(items.c != 0) or np.any(items.d != 1)
    has_plain_rule = items.n_categories == 2 or items.rule.adds_logits or items.rule is Cumulative
    return bool(has_asymptotes or items.ogive != "logistic" or not has_plain_rule)


@np.errstate(all="ignore")  # An item without information has no rate, and no share in the test's.
def item_rates(items: ModelItem, theta: Array) -> tuple[Array, Array]:
    """Each item's log information, and the rate (J − I′) / 2I at which it would depart by itself."""
    curves = items.at(theta)
    log_information = curves.log_information
    if not departs(items):
        return log_information, np.zeros(log_information.shape)
    # 2J = I′ + Σ P′³ / P², so no second derivative is needed.
    scores = curves.log_derivatives
    skew = (np.exp(curves.log_p + 2 * np.log(np.abs(scores)) - log_information) * scores).sum(axis=0)
    nudge = 1e-4 / max(items.bends()[1].max(), 1)
    rise = (items.at(theta + nudge).log_information - items.at(theta - nudge).log_information) / (2 * nudge)
    return log_information, np.nan_to_num((skew - rise) / 4, posinf=0, neginf=0)


@np.errstate(invalid="ignore")
def _shares(log_information: Array) -> Array:
    return np.nan_to_num(np.exp(log_information - log_total(log_information, 0)))


def pooled_rate(log_information: Array, rates: Array) -> Array:
    """The rate of a test, from those of its items on the first axis."""
    return (_shares(log_information) * rates).sum(axis=0)


def _with_middles(grid: Array) -> Array:
    return np.insert(grid, range(1, len(grid)), (grid[:-1] + grid[1:]) / 2)


def _integral(rates: Array, grid: Array) -> Array:
    """The integral from the grid's first point to each, by Simpson's rule. `rates` has the middles too."""
    cells = (rates[..., :-1:2] + 4 * rates[..., 1::2] + rates[..., 2::2]) * (np.diff(grid) / 6)
    return np.insert(cells.cumsum(axis=-1), 0, 0, axis=-1)


def departure_of_tests(batches: Sequence[ModelItem], grid: Array) -> Array:
    """The departure along a grid, for items that may be batches of shape (..., 1)."""
    if not any(map(departs, batches)):
        return np.zeros(len(grid))
    points = _with_middles(grid)
    both = np.array(np.broadcast_arrays(*(part for items in batches for part in item_rates(items, points))))
    return _integral(pooled_rate(both[::2], both[1::2]), grid)


class Departures:
    """The departures along a grid, for persons who were each given some of the same items."""

    def __init__(self, stacks: Iterable[Stack], count: int, grid: Array) -> None:
        points = _with_middles(grid)
        log_information, rates = np.empty((2, count, len(points)))
        for positions, items in cut_to_size(stacks, len(points)):
            log_information[positions], rates[positions] = (x.T for x in item_rates(items, points[:, None]))
        self.grid, self.shares = grid, _shares(log_information)
        self.rates = self.shares * rates

    def of(self, given: Array) -> Array:
        """The departures of persons, from which items (last axis) they were `given`."""
        sets = (given[:1] if given.all() else given).astype(float)
        rates = sets @ self.rates / (sets @ self.shares + np.finfo(float).tiny)
        return np.broadcast_to(_integral(rates, self.grid), (len(given), len(self.grid)))
