"""Things to point at on curves: crossings, peaks and categories that never lead."""

import numpy as np

from .arrays import Array
from .item import Item


def crossings(theta: Array, first: Array, second: Array) -> Array:
    """The first and last θ at which two curves over `theta` change order; NaN if they never do.

    Between grid points the curves are taken as straight, which 2PL log odds are. Shape (..., 2).
    """
    gap = first - second
    side = np.sign(gap) * (np.abs(gap) > 1e-12)
    # A point where they touch belongs to the side before it.
    side[..., 1:] = np.where(side[..., 1:] == 0, side[..., :-1], side[..., 1:])
    changes = side[..., 1:] * side[..., :-1] < 0
    index = np.stack([changes.argmax(-1), changes.shape[-1] - 1 - changes[..., ::-1].argmax(-1)], axis=-1)
    before, after = np.take_along_axis(gap, index, -1), np.take_along_axis(gap, index + 1, -1)
    found = changes.any(axis=-1, keepdims=True)
    share = before / np.where(found, before - after, 1)
    return np.where(found, theta[index] + share * (theta[index + 1] - theta[index]), np.nan)


def peak(theta: Array, values: Array) -> tuple[Array, Array, Array]:
    """Location, height and second derivative of the maximum of curves over an evenly spaced `theta`.

    All three are NaN where the curve is as high at an end of the grid.
    """
    index = values.argmax(axis=-1)[..., None].clip(1, len(theta) - 2)
    left, top, right = (np.take_along_axis(values, index + shift, -1)[..., 0] for shift in (-1, 0, 1))
    inside = top > np.maximum(values[..., 0], values[..., -1]) + 1e-9
    with np.errstate(invalid="ignore"):
        bend = np.where(inside, left - 2 * top + right, np.nan)
        offset, spacing = (left - right) / (2 * bend), theta[1] - theta[0]
        return theta[index[..., 0]] + offset * spacing, top - bend * offset**2 / 2, bend / spacing**2


def never_likeliest(item: Item) -> Array:
    """Whether each category (last axis) is the most likely at no θ at all.

    Exact for adjacent items without asymptotes; otherwise judged on a grid around the boundaries.
    """
    if item.dichotomization == "adjacent" and not np.any(item.c) and np.all(item.d == 1):
        # Two categories can only change order between the boundaries that separate them.
        edges = np.moveaxis(np.broadcast_to(item.locations, (*item.shape, item.n_categories - 1)), -1, 0)
        spans = [edges[i:j].mean(axis=0) for j in range(1, len(edges) + 1) for i in range(j)]
        crossing_points = np.sort(np.stack(spans), axis=0)
        grid = (crossing_points[1:] + crossing_points[:-1]) / 2
        grid = np.concatenate([crossing_points[:1] - 1, grid, crossing_points[-1:] + 1])
    else:
        scale = 1 / np.where(item.slope == 0, 1, np.abs(item.slope))
        low, high = item.locations.min(axis=-1), item.locations.max(axis=-1)
        low, high = (np.broadcast_to(edge, item.shape) for edge in (low - 3 * scale, high + 3 * scale))
        grid = np.concatenate([[low - 20 * scale], np.linspace(low, high, 161), [high + 20 * scale]])
    log_p = item.at(grid).log_p
    return np.moveaxis(~(log_p >= log_p.max(axis=0) - 1e-12).any(axis=1), 0, -1)
