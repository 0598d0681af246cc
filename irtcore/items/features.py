"""Things to point at on curves: crossings, peaks and categories that never lead."""

import numpy as np

from ..arrays import Array, last_axis_first, running_total
from .item import Item
from .roots import unit_of_theta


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
    edges = last_axis_first(
        np.broadcast_to(item.locations, (*item.shape, item.n_categories - 1)), len(item.shape)
    )
    if item.dichotomization == "adjacent" and not np.any(item.c) and np.all(item.d == 1):
        # A category overtakes another at the mean of the boundaries between them.
        totals, never = (
            running_total(edges * np.sign(item.a)),
            np.zeros((item.n_categories, *item.shape), bool),
        )
        for k in range(1, len(edges)):
            leads_from = np.max([(totals[k] - totals[i]) / (k - i) for i in range(k)], axis=0)
            leads_until = np.min(
                [(totals[j] - totals[k]) / (j - k) for j in range(k + 1, len(totals))], axis=0
            )
            never[k] = leads_from > leads_until + 1e-12
        return np.moveaxis(never, 0, -1)
    scale = unit_of_theta(item.slope)
    low, high = edges.min(axis=0), edges.max(axis=0)
    around = np.linspace(low - 1.5 * scale, high + 1.5 * scale, 41)
    log_p = item.at(
        np.concatenate([[low - 20 * scale, high + 20 * scale], around, (edges[1:] + edges[:-1]) / 2])
    ).log_p
    return np.moveaxis(~(log_p >= log_p.max(axis=0) - 1e-12).any(axis=1), 0, -1)
