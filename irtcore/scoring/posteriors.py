"""What a response pattern or a sum score says about θ, for θ ~ N(0, 1).

These functions take the items of a test, single or as batches of shape (..., 1),
and give curves over `POSTERIOR_GRID` on the last axis.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..items.curves import BaseItem
from ..quadrature import normal_weights

POSTERIOR_GRID = np.linspace(-6, 6, 193)
TOLERANCE = 1e-9
"""Distribution functions closer than this count as equal."""
_LOG_PRIOR = np.log(normal_weights(POSTERIOR_GRID))


@dataclass(frozen=True)
class Posterior:
    log_likelihood: Array

    @cached_property
    def _scaled(self) -> tuple[Array, Array]:
        joint = self.log_likelihood + _LOG_PRIOR
        top = joint.max(axis=-1, keepdims=True)
        top = np.where(top > -np.inf, top, 0)
        return np.exp(joint - top), top[..., 0]

    @property
    def likelihood(self) -> Array:
        return np.exp(self.log_likelihood)

    @property
    def probability(self) -> Array:
        """The share of the population that answers so."""
        joint, top = self._scaled
        return joint.sum(axis=-1) * np.exp(top)

    @cached_property
    def weights(self) -> Array:
        """The posterior weights, or NaN for a response that cannot occur."""
        joint, _ = self._scaled
        with np.errstate(invalid="ignore"):
            return joint / joint.sum(axis=-1, keepdims=True)

    @property
    def density(self) -> Array:
        return self.weights / (POSTERIOR_GRID[1] - POSTERIOR_GRID[0])

    @cached_property
    def distribution(self) -> Array:
        return self.weights.cumsum(axis=-1) - self.weights / 2

    @property
    def mean(self) -> Array:
        return self.weights @ POSTERIOR_GRID


def check_pattern(items: Sequence[BaseItem], pattern: Sequence[int]) -> None:
    if not 0 < len(pattern) == len(items) or any(
        not 0 <= x < item.n_categories for item, x in zip(items, pattern, strict=True)
    ):
        raise InputError("A pattern needs one category, 0 to m, for each item.")


def pattern_log_likelihood(items: Iterable[BaseItem], pattern: Sequence[int], theta: Array) -> Array:
    check_pattern(listed := list(items), pattern)
    return sum((item.at(theta).log_p[x] for item, x in zip(listed, pattern, strict=True)), np.zeros(1))


def with_score_added(totals: Array, p: Array) -> Array:
    """The chances of each sum (first axis) after one more item, whose categories have the chances `p`."""
    grown = np.zeros((len(totals) + len(p) - 1, *np.broadcast_shapes(totals.shape[1:], p.shape[1:])))
    for k, category in enumerate(p):
        grown[k : k + len(totals)] += totals * category
    return grown


def sum_score_probabilities(items: Iterable[BaseItem], theta: Array) -> Array:
    """P(sum score = s given θ), with s on the first axis, by the Lord-Wingersky recursion."""
    listed = sorted(items, key=lambda item: np.prod(item.shape))  # Batches last: they cost the most.
    ndim = max(np.ndim(theta), *(len(item.shape) for item in listed))
    totals = np.ones((1,) * (ndim + 1))
    for item in listed:
        totals = with_score_added(totals, np.exp(item.at(np.array(theta, ndmin=ndim)).log_p))
    return totals


def excess(higher: Array, lower: Array) -> Array:
    """How far a distribution function rises above one that it should stay below (0 if it never does)."""
    return np.fmax((higher - lower).max(axis=-1), 0)
