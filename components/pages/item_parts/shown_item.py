"""One item as a page shows it, with the rows in which it cannot exist masked out."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import compress
from typing import Any

import numpy as np

from irtcore import Item, model_title
from irtcore.arrays import Array
from irtcore.items.curves import Curves
from irtcore.items.features import never_likeliest
from irtcore.items.item import crossed_boundaries

from ...live.nodes import each
from ...plots.axes import Axis
from ...widgets.words import listed


@dataclass(frozen=True)
class ShownItem:
    item: Any
    """In impossible rows, a stand-in that is never shown."""
    axis: Axis
    theta: Array
    crossing: Array = field(default_factory=lambda: np.zeros((1, 1), int))
    """For each row, the first category that would have a negative probability, or 0."""
    asked: Any = None
    """An item with the boundary curves that were asked for, possible or not."""

    @classmethod
    def of(cls, asked: Item, dichotomization: str, axis: Axis, theta: Array) -> "ShownItem":
        crossed = crossed_boundaries(asked.a, asked.steps) & (dichotomization == "cumulative")
        if not crossed.any():
            return cls(asked.replace(dichotomization=dichotomization), axis, theta, asked=asked)
        impossible = np.asarray(crossed.any(axis=-1))
        stand_in = np.where(
            impossible[..., None],
            np.sign(asked.a)[..., None] * np.arange(asked.n_categories - 1),
            asked.steps,
        )
        item = asked.replace(steps=stand_in, dichotomization=dichotomization)
        return cls(item, axis, theta, np.where(impossible, crossed.argmax(axis=-1) + 1, 0), asked)

    @property
    def impossible(self) -> Array:
        return self.crossing > 0

    @property
    def scores(self) -> range:
        return range(self.item.lowest_score, self.item.lowest_score + self.item.n_categories)

    def masked(self, values: Array) -> Array:
        if not self.impossible.any():
            return values
        return np.where(self.impossible.reshape(-1, *[1] * (values.ndim - 1)), np.nan, values)

    @cached_property
    def curves(self) -> Curves:
        return self.item.at(self.axis.grid[None])

    @cached_property
    def here(self) -> Curves:
        return self.item.at(self.theta)

    @cached_property
    def probabilities(self) -> Array:
        return self.masked(self.here.categories)

    @property
    def model(self) -> Array:
        return np.where(self.impossible, "No model: the boundaries are out of order", model_title(self.item))

    @cached_property
    def likeliest(self) -> Array:
        """The likeliest answer at θ, in words; several if they tie."""
        p = self.here.categories
        return self._named(p >= p.max(axis=-1, keepdims=True) - 1e-12, "or")

    @cached_property
    def never_likeliest(self) -> Array:
        return self._named(never_likeliest(self.item), "and")

    def _named(self, chosen: Array, joiner: str) -> Array:
        name = cache(lambda flags: listed(compress(self.scores, flags), joiner))
        return each(lambda flags: name(tuple(flags)), chosen)


def never_clause(names: str) -> str:
    return (
        f"categories {names} are never the most likely"
        if " " in names
        else f"category {names} is never the most likely"
    )
