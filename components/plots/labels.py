"""Where labels go, so that they hide neither each other nor the wrong curve."""

import numpy as np

from irtcore.arrays import Array

_ABOVE, _BELOW, _CLEARANCE = 0.1, 0.12, 0.075
"""As shares of a plot's height."""


def spread(positions: Array, gap: float, low: float, high: float) -> Array:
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


def beside(heights: Array, passing: Array) -> Array:
    """Put each label above its curve, or else below it. With other curves on both sides, it sits on its own.

    `passing` has the height of every curve (last axis) at each label.
    """

    def is_free(level: Array) -> Array:
        return (np.abs(level - 0.5) < 0.44) & ~(np.abs(passing - level[..., None]) < _CLEARANCE).any(axis=-1)

    options = [heights + _ABOVE, heights - _BELOW]
    return np.select(list(map(is_free, options)), options, heights)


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
