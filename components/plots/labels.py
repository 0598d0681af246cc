"""Where labels go, so that they hide neither each other nor the wrong curve."""

import numpy as np

from irtcore.arrays import Array

_ABOVE, _BELOW, _CLEARANCE = 0.1, 0.12, 0.075
"""As shares of a plot's height."""


def _spread(positions: Array, gap: float, low: float, high: float) -> Array:
    """Move labels (last axis) as little as will keep them `gap` apart, between `low` and `high`."""
    count = positions.shape[-1]
    order = np.argsort(positions, axis=-1, kind="stable")
    offsets = np.arange(count) * min(gap, (high - low) / max(count - 1, 1))
    slack = np.take_along_axis(positions, order, -1) - offsets
    pushed_up = np.maximum.accumulate(slack, axis=-1)
    pushed_down = np.minimum.accumulate(slack[..., ::-1], axis=-1)[..., ::-1]
    placed = np.empty(positions.shape)
    np.put_along_axis(
        placed, order, ((pushed_up + pushed_down) / 2).clip(low, high - offsets[-1]) + offsets, -1
    )
    return placed


def _beside(heights: Array, passing: Array) -> Array:
    """Put each label above its curve, or else below it. With other curves on both sides, it sits on its own.

    `passing` has the height of every curve (last axis) at each label.
    """

    def is_free(level: Array) -> Array:
        return (np.abs(level - 0.5) < 0.44) & ~(np.abs(passing - level[..., None]) < _CLEARANCE).any(axis=-1)

    options = [heights + _ABOVE, heights - _BELOW]
    return np.select(list(map(is_free, options)), options, heights)


def on_curves(across: Array, curves: Array, near: Array | None, letters: int) -> tuple[Array, Array]:
    """A place on each of the `curves` (rows, points, curves): by `near`, or else beside its peak.

    All are shares of the plot, and `across` has shape (rows, points). The results have shape (rows, curves).
    """
    rows = max(len(across), len(curves), 1 if near is None else len(near))
    across = np.broadcast_to(across, (rows, across.shape[1]))
    curves = np.broadcast_to(np.where(np.isinf(curves), np.nan, curves), (rows, *curves.shape[1:]))
    peaks = np.take_along_axis(across, np.nan_to_num(curves).argmax(axis=1), 1) if near is None else near
    gap = 0.045 + 0.022 * letters
    wanted = np.broadcast_to(np.nan_to_num(peaks, nan=0.5), (rows, curves.shape[2]))
    places = _spread(wanted.clip(1 / 14, 13 / 14), gap, gap / 2, 1 - gap / 2)
    left = ((across[:, None] <= places[..., None]).sum(axis=-1) - 1).clip(0, across.shape[1] - 2)
    start, end = (np.take_along_axis(across, left + shift, 1) for shift in (0, 1))
    below, above = (np.take_along_axis(curves, (left + shift)[..., None], 1) for shift in (0, 1))
    passing = below + (above - below) * ((places - start) / np.maximum(end - start, 1e-12))[..., None]
    heights = np.diagonal(passing, axis1=1, axis2=2).clip(0, 1)
    return places, _beside(heights, passing) if near is None else heights


def away_from(across: Array, curve: Array, rival: Array) -> tuple[Array, Array]:
    """A place beside a curve where it is furthest from another, on its far side; NaN if the two coincide."""
    across, curve, rival = np.broadcast_arrays(across, curve, rival)
    apart = np.where(np.abs(across - 0.5) < 0.36, np.nan_to_num(np.abs(curve - rival)), -1)
    at = apart.argmax(axis=1)[:, None]
    place, own, other = (np.take_along_axis(values, at, 1) for values in (across, curve, rival))
    height = (own + np.where(own < other, -0.13, 0.13)).clip(1 / 14, 1)
    return place, np.where(np.abs(own - other) < 1 / 60, np.nan, height)


def stagger(across: Array) -> Array:
    """Upward shifts that part handles (last axis) which would cover each other. Both are shares of the
    plot.
    """
    order = np.argsort(across, axis=-1, kind="stable")
    close = np.diff(np.take_along_axis(across, order, -1), axis=-1, prepend=-np.inf, append=np.inf) < 0.062
    shifts = np.empty(across.shape)
    by_turns = np.resize([-0.085, 0.085], across.shape[-1])
    np.put_along_axis(shifts, order, (close[..., 1:] | close[..., :-1]) * by_turns, -1)
    return shifts
