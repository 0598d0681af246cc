"""How far apart two sets of curves lie, over points θ of shape (rows, points) that may be uneven."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..ties import first_largest


class Difference(NamedTuple):
    """How two curves differ. Each part has shape (rows, 1)."""

    size: Array
    theta: Array
    curve: Array


def largest_difference(theta: Array, first: Array, second: Array) -> Difference:
    """Curves have shape (rows, points, curves). A top between points is found by a parabola through three."""
    gaps = np.abs(first - second)
    theta, gaps = np.broadcast_arrays(theta[..., None], gaps)
    top = first_largest(gaps, axis=1, scale=0)[:, None]
    last = (theta < theta[:, -1:]).sum(axis=1, keepdims=True)
    around = top.clip(1, last - 1) + np.array([[-1], [0], [1]])
    (x0, x, x1), (y0, y, y1) = (np.take_along_axis(v, around, 1).swapaxes(0, 1) for v in (theta, gaps))
    with np.errstate(invalid="ignore", divide="ignore"):
        # A bell is nearer a parabola in logs.
        rise, fall = np.log(y / y0) / (x - x0), np.log(y1 / y) / (x1 - x)
        bend = (fall - rise) / (x1 - x0)
        slope = rise + bend * (x - x0)
        # Where one neighbour is much the nearer or lower, a parabola can overshoot wildly.
        trusted = (bend < 0) & (np.minimum(y0, y1) > y / 5) & (np.abs(np.log((x1 - x) / (x - x0))) < 2.1)
        shift = -slope / (2 * bend)
        trusted &= (x0 < x + shift) & (x + shift < x1)
        sizes = np.where(trusted, y * np.exp(np.where(trusted, slope * shift / 2, 0)), gaps.max(axis=1))
    places = np.where(trusted, x + shift, np.take_along_axis(theta, top, 1)[:, 0])
    curve = first_largest(sizes, axis=1)[:, None]
    return Difference(np.take_along_axis(sizes, curve, 1), np.take_along_axis(places, curve, 1), curve)


def share_lost(theta: Array, before: Array, after: Array) -> Array:
    """The part of the area under one curve that is not under a lower one. Shape (rows, 1)."""
    whole, left = (np.reshape(np.trapezoid(curve, theta, axis=1), (-1, 1)) for curve in (before, after))
    share = 1 - np.divide(left, whole, out=np.ones_like(left), where=whole != 0)
    return np.where(share < 1e-9, 0, share)
