"""What is left of an item when neighbouring categories are scored alike."""

from collections.abc import Callable, Collection
from functools import reduce
from itertools import pairwise

import numpy as np

from ..arrays import Array, log_sum
from ..errors import InputError
from .curves import BaseItem


class JoinedItem(BaseItem):
    """An `item` without the boundaries in `removed` (numbered 1..m): the categories around each become one.

    >>> JoinedItem(make_item("grm", steps=[-1, 0, 1]), [2]).thresholds().round(6)
    array([-1.,  1.])
    """

    def __init__(self, item: BaseItem, removed: Collection[int]) -> None:
        boundaries = range(1, item.n_categories)
        if not set(removed) <= set(boundaries):
            raise InputError(f"This item's boundaries are numbered 1 to {len(boundaries)}.")
        self.kept = [k for k in boundaries if k not in removed]
        if not self.kept:
            raise InputError("At least one boundary must stay, or every answer would score the same.")
        self.groups = [range(low, high) for low, high in pairwise([0, *self.kept, item.n_categories])]
        self.item, self.shape, self.dichotomization = item, item.shape, item.dichotomization
        labels = [" or ".join(item.labels[k] for k in group) for group in self.groups] if item.labels else ()
        self._set_scoring(labels, item.lowest_score)

    @property
    def n_categories(self) -> int:
        return len(self.groups)

    def _evaluate(self, theta: Array) -> tuple[Array, Callable[[], Array]]:
        log_p, differentiate = self.item._evaluate(theta)
        joined = np.stack([reduce(log_sum, log_p[group]) for group in self.groups])

        def log_derivatives() -> Array:
            parts, totals = differentiate(), np.where(joined > -np.inf, joined, 0)
            return np.stack(
                [
                    (np.exp(log_p[g] - total) * parts[g]).sum(0)
                    for g, total in zip(self.groups, totals, strict=True)
                ]
            )

        return joined, log_derivatives

    def _landmarks(self) -> tuple[Array, Array]:
        landmarks, slope = self.item._landmarks()
        return landmarks[..., [k - 1 for k in self.kept]], slope

    def bends(self) -> tuple[Array, Array]:
        return self.item.bends()

    def __repr__(self) -> str:
        return f"JoinedItem({self.item!r}, groups={[list(group) for group in self.groups]})"
