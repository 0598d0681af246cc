"""The values of θ through which curves must pass, so that straight lines between them miss nothing.

Items are batches of shape (rows, 1). Each row gets its own points, whatever the other rows need.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from scipy.special import expit

from ..arrays import Array
from .curves import BaseItem
from .joining import JoinedItem
from .parametric import ParametricItem
from .roots import unit_of_theta

_LARGEST_JUMP = 0.16
"""In probability, from one point to the next. A peak is then drawn at most 2.5% too low."""
_LONGEST_ARC = 0.22
"""Between added points, in standard errors of θ."""
_LONGEST_RUN, _TAIL = 3.0, 12.0
"""The same in logits, which measure the tails, and how far into the tails that is done."""
_MOST_POINTS = 1200


def as_one_row(item: BaseItem) -> BaseItem:
    """A single item as a batch of shape (1, 1)."""
    if isinstance(item, JoinedItem):
        removed = set(range(1, item.item.n_categories)) - set(item.kept)
        return JoinedItem(as_one_row(item.item), removed)
    assert isinstance(item, ParametricItem)
    return item.take((None, None))


def too_coarse(grid: Array, items: Sequence[BaseItem], *probabilities: Array) -> Array:
    """The rows in which an even grid is too coarse for the items, or for curves (rows, points, n) on it."""
    slopes = (np.abs(item._landmarks()[1]) * (grid[1] - grid[0]) / 4 for item in items)
    jumps = (np.fmax.reduce(np.abs(each[:, 1:] - each[:, :-1]), axis=(1, 2)) for each in probabilities)
    signs = [*(x > _LARGEST_JUMP for x in (*slopes, *jumps)), *map(_ends_steeply, probabilities)]
    return reduce(np.logical_or, (np.asarray(sign).reshape(-1, 1) for sign in signs))


def _ends_steeply(probabilities: Array) -> Array:
    """Whether the foot of a steep change just beyond the grid reaches into it."""
    outer, inner = (1 - probabilities[:, ends].max(axis=-1) for ends in ([0, -1], [1, -2]))
    return ((outer > 1e-5) & (outer > 2.2 * inner)).any(axis=1)


def _too_far(items: Sequence[BaseItem], theta: Array, kinds: Sequence[str]) -> Array:
    """Whether much happens to any curve between each point and the next."""
    far, squared_arcs = np.zeros((len(theta), theta.shape[1] - 1), bool), 0.0
    for item in items:
        curves, (landmarks, slope) = item.at(theta), item._landmarks()
        # The bare ogives count too: between close asymptotes they move little, yet make peaks of information.
        bare = np.asarray(slope)[..., None] * (theta[..., None] - landmarks)
        for logits in (bare, *map(curves.logits, {item.dichotomization, "cumulative", *kinds})):
            logits = logits.clip(-_TAIL, _TAIL)
            arcs = 2 * np.abs(np.diff(np.arcsin(np.sqrt(expit(logits))), axis=1))
            far |= ((arcs > _LONGEST_ARC) | (np.abs(np.diff(logits, axis=1)) > _LONGEST_RUN)).any(axis=-1)
        # Information adds up over items, and so a test's likelihood is narrower than any item's curves.
        squared_arcs += 4 * (np.diff(np.sqrt(curves.categories), axis=1) ** 2).sum(axis=-1)
    return far | (squared_arcs > 2 * _LONGEST_ARC**2)


def _first_points(item: BaseItem, grid: Array) -> Array:
    """Its boundaries, and points just inside each end, where a plot may show only the foot of a peak."""
    landmarks, slope = item._landmarks()
    inward = unit_of_theta(np.reshape(slope, (-1, 1))) * np.array([0.1, 0.25, 0.6, 1.2, 2])
    parts = (landmarks[:, 0], grid[0] + inward, grid[-1] - inward)
    return np.hstack([np.broadcast_to(x, (item.shape[0], x.shape[1])) for x in parts]).clip(grid[0], grid[-1])


def refined(grid: Array, items: Sequence[BaseItem], rows: Array, kinds: Sequence[str] = ()) -> Array:
    """The grid with more points where curves are steep, in the chosen rows. The shape is (rows, points).

    `kinds` names the boundaries that are drawn besides the items' own. A row that needs fewer points than
    another repeats its last one.
    """
    if not rows.any():
        return grid[None]
    count, end = max(len(rows), *(item.shape[0] for item in items)), grid[-1]
    landmarks = (np.where(rows, _first_points(item, grid), end) for item in items)
    theta = np.hstack([np.broadcast_to(x, (count, x.shape[-1])) for x in (grid, *landmarks)])
    theta = distinct_points(theta, end)
    low, high, far = theta[:, :-1], theta[:, 1:], _too_far(items, theta, kinds) & rows
    while 0 < (width := far.sum(axis=1).max()) <= _MOST_POINTS - theta.shape[1]:
        first = np.argsort(~far, axis=1, kind="stable")[:, :width]
        low, high = (np.take_along_axis(np.where(far, x, end), first, 1) for x in (low, high))
        middle = (low + high) / 2
        theta = distinct_points(np.hstack([theta, middle]), end)
        far = _too_far(items, np.stack([low, middle, high], axis=-1).reshape(count, -1), kinds)
        low, high = np.hstack([low, middle]), np.hstack([middle, high])
        far = np.hstack([far[:, ::3], far[:, 1::3]]) & (high - low > 1e-8)
    return theta[:1] if (theta == theta[0]).all() else theta


def halved(theta: Array, far: Array) -> Array:
    """The points (rows, points), and one more in the middle of each stretch between them that is too far."""
    end, theta = theta[0, -1], np.broadcast_to(theta, (len(far), theta.shape[1]))
    return distinct_points(np.hstack([theta, np.where(far, (theta[:, 1:] + theta[:, :-1]) / 2, end)]), end)


def distinct_points(theta: Array, end: float) -> Array:
    """Each row's different points in order. A row that has fewer than another repeats the `end`."""
    theta = np.sort(theta, axis=1)
    theta[:, 1:][np.diff(theta, axis=1) < 1e-9] = end
    return np.sort(theta, axis=1)[:, : (theta < end).sum(axis=1).max() + 1]
