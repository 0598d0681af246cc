"""Posteriors for θ ~ N(0, 1) as curves to draw, through as many points as they need.

Items are batches of shape (rows, 1). Curves have shape (cases, rows, points), for patterns or sum scores.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..items.curves import BaseItem
from ..items.grids import halved, refined, too_coarse
from .posteriors import POSTERIOR_GRID, TOLERANCE, excess, pattern_log_likelihood, sum_score_probabilities

_WIDE_GRID = np.linspace(-14, 14, 449)
_MOST_HALVINGS = 8


@dataclass(frozen=True)
class PosteriorCurves:
    theta: Array
    """The grid, of shape (rows, points) and perhaps uneven."""
    log_likelihood: Array
    is_plain: bool = True
    """Whether `POSTERIOR_GRID` was enough in every row."""

    @cached_property
    def _areas(self) -> tuple[Array, Array]:
        """Likelihood × prior on some scale, and the area under it up to each point."""
        joint = self.log_likelihood - self.theta**2 / 2
        with np.errstate(invalid="ignore"):
            joint = np.exp(joint - joint.max(axis=-1, keepdims=True))
        areas = np.zeros_like(joint)
        np.cumsum((joint[..., 1:] + joint[..., :-1]) * (np.diff(self.theta) / 2), axis=-1, out=areas[..., 1:])
        return joint, areas

    @cached_property
    def density(self) -> Array:
        """The posterior density, or NaN for a case that cannot occur."""
        joint, areas = self._areas
        return joint / areas[..., -1:]

    @cached_property
    def distribution(self) -> Array:
        _, areas = self._areas
        return areas / areas[..., -1:]

    @cached_property
    def mean(self) -> Array:
        middles = (self.theta[:, 1:] + self.theta[:, :-1]) / 2
        return np.vecdot(np.diff(self.distribution), middles)

    @property
    def relative_likelihood(self) -> Array:
        """Each likelihood as a share of its highest value at these points."""
        with np.errstate(invalid="ignore"):
            return np.exp(self.log_likelihood - self.log_likelihood.max(axis=-1, keepdims=True))

    def breaches(self) -> tuple[Array, Array]:
        """How far each case's distribution function rises above the one before, and how far it dips below."""
        later, earlier = self.distribution[1:], self.distribution[:-1]
        above, below = excess(later, earlier), excess(earlier, later)
        return np.where(above > TOLERANCE, above, 0), np.where(below > TOLERANCE, below, 0)


def _too_far(found: PosteriorCurves) -> Array:
    """The stretches that hold much of a posterior, or across which its density changes much."""
    heights = found.density / found.density.max(axis=-1, keepdims=True)
    return np.any((np.diff(found.distribution) > 0.16) | (np.abs(np.diff(np.sqrt(heights))) > 0.16), axis=0)


def _resolved(items: Sequence[BaseItem], log_likelihood: Callable[[Array], Array]) -> PosteriorCurves:
    grid = POSTERIOR_GRID
    found = PosteriorCurves(grid[None], log_likelihood(grid[None]))
    # Steep items with far steps can pull a posterior beyond the usual grid.
    if not (found.density[..., [0, -1]] < 1e-3).all():
        grid = _WIDE_GRID
        found = PosteriorCurves(grid[None], log_likelihood(grid[None]), is_plain=False)
    rows = too_coarse(grid, items, np.moveaxis(found.distribution, 0, -1))
    if not rows.any():
        return found
    theta = refined(grid, items, rows)
    # In the tails of normal ogives, a pattern's posterior can be narrow where no item's curves move.
    for _ in range(_MOST_HALVINGS):
        found = PosteriorCurves(theta, log_likelihood(theta), is_plain=False)
        far = _too_far(found) & rows
        if not far.any():
            break
        theta = halved(theta, far)
    return found


def pattern_curves(items: Sequence[BaseItem], patterns: Sequence[Sequence[int]]) -> PosteriorCurves:
    return _resolved(
        items, lambda theta: np.stack([pattern_log_likelihood(items, each, theta) for each in patterns])
    )


def sum_score_curves(items: Sequence[BaseItem]) -> PosteriorCurves:
    def log_likelihood(theta: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(sum_score_probabilities(items, theta))

    return _resolved(items, log_likelihood)
