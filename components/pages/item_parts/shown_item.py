"""One item as a page shows it, with the rows in which it cannot exist masked out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import compress
from typing import Generic, TypeVar

import numpy as np

from irtcore import DICHOTOMIZATIONS, Item, NominalItem, model_title
from irtcore.arrays import Array
from irtcore.items.curves import BaseItem, Curves
from irtcore.items.features import is_flat, never_likeliest
from irtcore.items.grids import as_one_row, refined, too_coarse
from irtcore.items.item import crossed_boundaries

from ...live.nodes import each
from ...plots import palette
from ...plots.axes import Axis
from ...widgets.words import listed

Kind = TypeVar("Kind", bound=BaseItem, covariant=True)


@dataclass(frozen=True)
class ShownItem(Generic[Kind]):
    item: Kind
    """In impossible rows, a stand-in that is never shown."""
    axis: Axis
    theta: Array
    crossing: Array = field(default_factory=lambda: np.zeros((1, 1), int))
    """For each row, the first category that would have a negative probability, or 0."""
    asked: Item | None = None
    """An item with the boundary curves that were asked for, possible or not."""
    falls: Array = field(default_factory=lambda: np.zeros((1, 1), bool))
    """Where it is impossible, whether the slope that was asked for is negative."""
    points: Array | None = None
    """Where its curves are evaluated, if the axis's grid will not do."""

    @staticmethod
    def of(asked: Item, dichotomization: str, axis: Axis, theta: Array) -> "ShownItem[Item]":
        crossed = crossed_boundaries(asked.a, asked.steps) & DICHOTOMIZATIONS[dichotomization].needs_order
        if not crossed.any():
            return ShownItem(asked.replace(dichotomization=dichotomization), axis, theta, asked=asked)
        impossible = np.asarray(crossed.any(axis=-1))
        # It is flat, so that it never calls for more points.
        item = asked.replace(a=np.where(impossible, 0, asked.a), dichotomization=dichotomization)
        crossing = np.where(impossible, crossed.argmax(axis=-1) + 1, 0)
        return ShownItem(item, axis, theta, crossing, asked, np.atleast_2d(asked.a < 0))

    @cached_property
    def impossible(self) -> Array:
        return self.crossing > 0

    @property
    def scores(self) -> range:
        return range(self.item.lowest_score, self.item.lowest_score + self.item.n_categories)

    @property
    def colours(self) -> list[str]:
        """A colour for each category."""
        return (palette.unordered if isinstance(self.item, NominalItem) else palette.ordered)(
            len(self.scores)
        )

    def masked(self, values: Array) -> Array:
        if not np.count_nonzero(self.crossing):
            return values
        return np.where(self.impossible.reshape(-1, *[1] * (values.ndim - 1)), np.nan, values)

    @property
    def grid(self) -> Array:
        """The θ of `curves`, of shape (rows, points)."""
        return self.axis.grid[None] if self.points is None else self.points

    @cached_property
    def curves(self) -> Curves:
        """The curves on the grid. Impossible rows, which are most of a step's sweep, share a stand-in's."""
        if np.count_nonzero(self.crossing) < 2 or len(self.grid) > 1 or not isinstance(self.item, Item):
            return self.item.at(self.grid)
        impossible = self.impossible[:, 0]
        kept = np.append(impossible.argmax(), np.flatnonzero(~impossible))
        return self.item.take(kept).at(self.grid).picked(np.where(impossible, 0, (~impossible).cumsum()))

    @property
    def flat(self) -> Array:
        """The rows in which it exists, but does not depend on θ."""
        return np.atleast_2d(isinstance(self.item, Item) and is_flat(self.item)) & ~self.impossible

    @cached_property
    def here(self) -> Curves:
        return self.item.at(self.theta)

    @cached_property
    def probabilities(self) -> Array:
        return self.masked(self.here.categories)

    @property
    def model(self: "ShownItem[Item]") -> Array:
        return np.where(self.impossible, "No model: steps out of order", model_title(self.item))

    @cached_property
    def likeliest(self) -> Array:
        """The likeliest answer at θ, in words; several if they tie."""
        p = self.here.categories
        return self._named(p >= p.max(axis=-1, keepdims=True) - 1e-12, "or")

    @cached_property
    def never_likeliest(self) -> Array:
        """The answers that lead at no θ, in words. It is asked only of three or more ordered ones."""
        if not isinstance(self.item, Item) or self.item.n_categories == 2:
            return np.array([[""]])
        return self._named(never_likeliest(self.item), "and")

    def _named(self, chosen: Array, joiner: str) -> Array:
        name = cache(lambda flags: listed(compress(self.scores, flags), joiner))
        return each(lambda flags: name(tuple(flags)), chosen)


def sharpened(
    readings: Sequence[ShownItem[Kind]], kinds: Sequence[str] = (), others: Sequence[BaseItem] = ()
) -> list[ShownItem[Kind]]:
    """The same items on one grid that is fine enough for all, for other kinds of boundary and other items."""
    grid, items = readings[0].axis.grid, list(others)
    for reading in readings:
        items += [reading.item, *([reading.asked] if reading.asked and reading.impossible.any() else [])]
    rows = too_coarse(grid, items, *(reading.curves.categories for reading in readings))
    if not rows.any():
        return list(readings)
    points = refined(grid, items, rows, kinds)
    return [replace(reading, points=points) for reading in readings]


def still(item: BaseItem, axis: Axis, kinds: Sequence[str] = ()) -> ShownItem[BaseItem]:
    """A single item that no slider moves."""
    shown = ShownItem(as_one_row(item), axis, np.zeros((1, 1)))
    return sharpened([shown], kinds)[0]


def disorder(a: float) -> str:
    """What is wrong with a graded item's steps, in words. Under a negative slope they must fall."""
    return "The slope is negative, yet the steps do not fall" if a < 0 else "The steps are out of order"


def never_clause(names: str) -> str:
    return (
        f"categories {names} are never the most likely"
        if " " in names
        else f"category {names} is never the most likely"
    )
