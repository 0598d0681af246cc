"""The size of DIF: how far a group's curve for an item lies from the other groups' curves."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..items.item import Item
from ..ties import first_largest


class GroupCurves(NamedTuple):
    """One item in all the groups. Arrays have a row for each group."""

    dichotomization: str
    lowest_score: int
    c: float
    d: float
    lines: Array
    """The slope and then the intercepts."""
    answers: Array
    """How many the group gave; 0 if too few to compare."""
    in_anchor: Array
    observed: Array
    """The mean score in each band of θ; NaN where few persons are."""

    @property
    def items(self) -> Item:
        """The groups' items, as a batch of shape (groups, 1)."""
        lines = self.lines[:, None]
        items = Item.from_slope_intercept(lines[..., 0], lines[..., 1:], dichotomization=self.dichotomization)
        return items.replace(c=self.c, d=self.d, lowest_score=self.lowest_score)

    def of_the_others(self, own: Array) -> Array:
        """The curves that each group's `own` are held against: the mean of the rest of the anchor."""
        is_alone = self.in_anchor.sum() - self.in_anchor == 0
        means = []
        for weights in (self.answers * self.in_anchor, self.answers):
            weighted = own.T * weights
            means.append(
                (weighted.sum(axis=-1, keepdims=True) - weighted) / (weights.sum() - weights).clip(1)
            )
        return np.where(is_alone, means[1], means[0]).T


def dif_gaps(curves: GroupCurves, theta: Array, populations: Array) -> tuple[Array, ...]:
    """For each group: the signed and unsigned gap, the latter in SDs, its largest at one boundary, where
    it turns, and whether upwards."""
    p, k = curves.items.categories(theta), np.arange(curves.lines.shape[1])
    others = curves.of_the_others(p)
    gap, shares = (p - others) @ k, ((p + others) / 2 * populations[..., None]).sum(axis=1)
    so_far, rows = (gap * populations).cumsum(axis=1), np.arange(len(gap))
    # The turn that parts the most gain from the most loss.
    turn = first_largest(np.abs(2 * so_far - so_far[:, -1:])[:, :-1], scale=0)
    before, after = np.abs(gap[rows, turn]), np.abs(gap[rows, turn + 1])
    unsigned = np.vecdot(np.abs(gap), populations)
    by_boundary = (np.abs((p - others).cumsum(axis=-1)) * populations[..., None]).sum(axis=1)
    return (
        so_far[:, -1],
        unsigned,
        unsigned / np.sqrt(shares @ k**2 - (shares @ k) ** 2),
        by_boundary.max(axis=1),
        theta[turn] + (theta[1] - theta[0]) * before / (before + after + 1e-300),
        so_far[:, -1] > 2 * so_far[rows, turn],
    )
