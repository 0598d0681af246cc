"""The parameters of a bank's items as columns, whatever their models."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..items.item import Item, crossed_boundaries
from ..items.locations import locations, logistic_slope
from ..scoring.bank import Bank
from ..scoring.cache import cached_column


def _disorder(items: Item) -> Array:
    reversals = np.abs(np.diff(items.steps)) * crossed_boundaries(items.a, items.steps)
    return reversals.max(axis=-1, initial=0) * items.rule.adds_logits


class ItemParameters:
    """Columns with a value for each item. A nominal item has a location, and NaN for the other numbers."""

    def __init__(self, bank: Bank) -> None:
        self.bank = bank

    def column(self, of: Callable[[Item], ArrayLike]) -> Array:
        return self.bank.column(lambda items: of(items) if isinstance(items, Item) else np.nan)

    @cached_property
    def a(self) -> Array:
        return self.column(lambda items: items.a)

    @cached_property
    def c(self) -> Array:
        return self.column(lambda items: items.c)

    @cached_property
    def slope(self) -> Array:
        """The slope in the metric of a right-or-wrong logistic item."""
        return self.column(logistic_slope)

    @cached_property
    def location(self) -> Array:
        return cached_column(self.bank, locations)

    @cached_property
    def disorder(self) -> Array:
        """The most by which a partial credit step lies below the one before it, or else 0."""
        return self.column(_disorder)

    @cached_property
    def is_rated(self) -> Array:
        return self.bank.column(lambda items: items.n_categories > 2, bool)
