"""A test that is not yet written: so many items of one kind, around a difficulty."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from ..arrays import Array, Parameter
from ..items.curves import Curves
from ..items.item import Item
from ..items.matching import closest
from ..quadrature import normal_weights
from ..scoring.bank import Bank
from ..scoring.population import STANDARD

MOST_ITEMS = 150
LEVELS = np.array([0, -2, 2, -1, 1, -3, 3]) / 3
"""The difficulties that the items take in turn, in spreads. A longer test thus holds every shorter one."""
REACH = 2.5
"""A rating scale's answers share the stretch of θ that lies this far to either side of its difficulty."""
FINE, COARSE = np.linspace(-6, 6, 121), np.linspace(-4.8, 4.8, 49)
"""Grids of θ. The first is that of `Bank.reliability`, and the second is enough for drawing."""
Family = Literal["samejima", "rasch", "matched"]
"""The family "rasch" takes the same slope and steps as Samejima's, and "matched" the same answers."""


@dataclass(frozen=True)
class Plan:
    """A test of so many `items` with one `slope`, whose difficulties lie within `spread` of `difficulty`.

    The persons have θ ~ N(0, 1). Arrays that broadcast make a batch of plans.
    """

    items: Parameter
    slope: Parameter = 1.2
    difficulty: Parameter = 0.0
    spread: Parameter = 1.0
    categories: int = 2
    options: Parameter = np.inf
    """The options of a multiple-choice item. The weakest persons are right once in so many times."""
    family: Family = "samejima"

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def guessing(self) -> Array:
        return np.divide(1, self.options)

    @cached_property
    def levels(self) -> Item:
        """An item of each level of difficulty, as a batch of shape (..., levels, 1)."""
        slope, guessing, middle, spread = (
            np.asarray(x, float)[..., None, None]
            for x in (self.slope, self.guessing, self.difficulty, self.spread)
        )
        steps = REACH * (2 * np.arange(1, self.categories) - self.categories) / self.categories
        is_adjacent = self.family == "rasch" or self.categories == 2
        item = Item(
            slope, c=guessing, steps=steps, dichotomization="adjacent" if is_adjacent else "cumulative"
        )
        if self.family == "matched" and self.categories > 2:
            item = closest(item, "gpcm")
        return item.replace(b=middle + spread * LEVELS[:, None])

    @property
    def counts(self) -> Array:
        """How many items each level has, on the last axis."""
        return np.ceil((np.asarray(self.items)[..., None] - np.arange(len(LEVELS))) / len(LEVELS))

    def at(self, theta: Array) -> Curves:
        """The curves of the levels, of shape (..., levels, points), at θ of shape (..., points)."""
        return self.levels.at(theta[..., None, :])

    def total(self, by_level: Array) -> Array:
        """The sum over all items of a curve of shape (..., levels, points)."""
        return (self.counts[..., None, :] @ by_level)[..., 0, :]

    def information(self, theta: Array) -> Array:
        return self.total(self.at(theta).information)

    def reliability(self, grid: Array = FINE) -> Array:
        """The reliability of EAP scores, as `Bank.reliability("eap")` gives it."""
        return STANDARD.eap_reliability(grid, self.information(grid))

    def average_score(self) -> Array:
        """The persons' mean sum, as a share of the highest."""
        return self.total(self.at(COARSE).expected) @ normal_weights(COARSE) / self.highest_score

    @property
    def highest_score(self) -> Array:
        return np.multiply(self.items, self.categories - 1)

    def item_levels(self) -> Array:
        """The level of each item of a single plan, from the easiest item to the hardest."""
        levels = np.arange(int(self.items)) % len(LEVELS)
        return levels[LEVELS[levels].argsort(kind="stable")]

    def difficulties(self) -> Array:
        """The difficulties of a single plan's items."""
        return np.asarray(self.levels.b)[self.item_levels(), 0]

    def bank(self) -> Bank:
        """The items of a single plan."""
        return Bank({f"Item {i}": self.levels.take((x, 0)) for i, x in enumerate(self.item_levels(), 1)})
