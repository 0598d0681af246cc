"""Two groups on one item: how much of the gap in their mean scores is due to θ, and how much to the item."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..items.curves import BaseItem
from ..quadrature import normal_weights
from ..ties import rounded

_Z = np.linspace(-6, 6, 121)
_WEIGHTS = normal_weights(_Z)[:, None]
_SAME = 1e-9


class MeanScores(NamedTuple):
    """Mean scores of shape (..., 1). For a right-or-wrong item these are shares right."""

    first: Array
    second_if_fair: Array
    """What the second group would score with the first group's curves."""
    second: Array
    apart: Array
    """How far the two expected scores lie apart at equal θ, either way, on average over the second group."""

    @property
    def gap(self) -> Array:
        return self.second - self.first

    @property
    def impact(self) -> Array:
        return self.second_if_fair - self.first

    @property
    def dif(self) -> Array:
        return self.second - self.second_if_fair

    def rounded(self, digits: int) -> "MeanScores":
        """The gaps then add up as written, and curves that never cross lie as far apart as the DIF."""
        first, fair, second = (rounded(x, digits) for x in (self.first, self.second_if_fair, self.second))
        cancelled = rounded(self.apart - np.abs(self.dif), digits)
        return MeanScores(first, fair, second, np.abs(second - fair) + cancelled)


def mean_scores(first: BaseItem, second: BaseItem, mean: ArrayLike) -> MeanScores:
    """The mean scores of a group with θ ~ N(0, 1) on `first`, and of one with N(`mean`, 1) on `second`.

    The items and the mean may be batches of shape (..., 1).

    >>> found = mean_scores(make_item("rasch"), make_item("rasch", b=1), mean=1)
    >>> np.round([found.impact, found.dif], 2).ravel()
    array([ 0.2, -0.2])
    """
    theta = finite_array("mean", mean) + _Z
    fair, own = first.expected(theta), second.expected(theta)
    return MeanScores(*(x @ _WEIGHTS for x in (first.expected(_Z), fair, own, np.abs(own - fair))))


def changed_categories(first: Array, second: Array) -> Array:
    """Whether each of two items' category curves, of shape (..., points, categories), differs anywhere."""
    return np.asarray(np.abs(first - second).max(axis=-2) > _SAME)
