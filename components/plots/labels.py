"""Where labels go, so that they hide neither each other nor the wrong curve."""

import numpy as np

from irtcore.arrays import Array
from irtcore.ties import exceeds, first_largest, rising_order

_ABOVE, _BELOW, _CLEARANCE = 0.1, 0.12, 0.075
"""Distances as shares of a plot's height."""


def _picked(values: Array, columns: Array) -> Array:
    """Each row's own columns. A single row stands for all."""
    return values[np.arange(len(values))[:, None], columns]


def _spread(positions: Array, gap: float, low: float, high: float) -> Array:
    """Move labels (rows, labels) as little as will keep them `gap` apart, between `low` and `high`."""
    count = positions.shape[1]
    order = rising_order(positions)
    offsets = np.arange(count) * min(gap, (high - low) / max(count - 1, 1))
    slack = _picked(positions, order) - offsets
    pushed_up = np.maximum.accumulate(slack, axis=1)
    pushed_down = np.minimum.accumulate(slack[:, ::-1], axis=1)[:, ::-1]
    return _picked(((pushed_up + pushed_down) / 2).clip(low, high - offsets[-1]) + offsets, order.argsort())


def _beside(heights: Array, passing: Array) -> Array:
    """Put each label above its curve, or else below it. With other curves on both sides, it sits on its own.

    `passing` has the height of every curve (last axis) at each label.
    """

    def is_free(level: Array) -> Array:
        is_crossed = exceeds(_CLEARANCE, np.abs(passing - level[..., None])).any(axis=-1)
        return np.asarray(exceeds(0.44, np.abs(level - 0.5)) & ~is_crossed)

    above, below = heights + _ABOVE, heights - _BELOW
    return np.where(is_free(above), above, np.where(is_free(below), below, heights))


def on_curves(across: Array, curves: Array, near: Array | None, letters: int) -> tuple[Array, Array]:
    """A place on each of the `curves` (rows, points, curves): by `near`, or else beside its peak.

    All are shares of the plot, and `across` has shape (rows, points). The results have shape (rows, curves).
    """
    is_drawn = np.isfinite(curves)
    if not is_drawn.all():
        curves = np.where(is_drawn, curves, np.nan)
    peaks = near
    if peaks is None:
        # A curve that was fitted to another is exact to fewer digits.
        peaks = _picked(across, first_largest(curves, axis=1, scale=1000))
    # A few labels get the room that they need on a phone. Many would stray too far from their curves.
    gap = np.clip(0.34 / max(curves.shape[-1] - 1, 1) - 0.022, 0.045, 0.095) + 0.022 * letters
    wanted = np.where(np.isnan(peaks), 0.5, peaks).clip(1 / 14, 13 / 14)
    places = _spread(wanted, gap, gap / 2, 1 - gap / 2)
    left = ((across[:, None] <= places[..., None]).sum(axis=-1) - 1).clip(0, across.shape[1] - 2)
    start, end, below, above = (_picked(each, left + shift) for each in (across, curves) for shift in (0, 1))
    passing = below + (above - below) * ((places - start) / np.maximum(end - start, 1e-12))[..., None]
    heights = passing.diagonal(axis1=1, axis2=2).clip(0, 1)
    return places, _beside(heights, passing) if near is None else heights


def away_from(across: Array, curve: Array, rival: Array, letters: int) -> tuple[Array, Array, Array]:
    """A place beside a curve where it is furthest from another, on its far side; NaN if the two coincide.

    The third result is true where a label of so many `letters` would cover a curve there.
    """
    apart = np.where(np.abs(across - 0.5) < 0.36, np.fmax(np.abs(curve - rival), 0), -1)
    at = first_largest(apart)[:, None]
    place, own, other = (_picked(values, at) for values in (across, curve, rival))
    side, spanned = np.where(exceeds(other, own), -1, 1), np.abs(across - place) < 0.012 * letters
    outermost = np.where(spanned, np.fmax(side * curve, -2), -2).max(axis=1, keepdims=True)
    height = (side * (outermost + 0.13)).clip(1 / 14, 0.95)
    covers = (spanned & (np.fmin(np.abs(curve - height), np.abs(rival - height)) < 0.08)).any(axis=1)
    is_hidden = ~(np.abs(own - other) >= 1 / 60)
    return place, np.where(is_hidden, np.nan, height), covers[:, None] & ~is_hidden


def emptier_corner(across: Array, heights: Array) -> Array:
    """The middle of a label at the top left or right, whichever the curves keep further from."""
    left, right = (
        np.where(own, np.fmax(heights, 0), 0).max(axis=1, keepdims=True)
        for own in (across < 0.35, across > 0.65)
    )
    return np.where(left < right - 0.05, 0.17, 0.83)


def stagger(across: Array) -> Array:
    """Upward shifts that part handles (last axis) which would cover each other. Both are shares of the
    plot.
    """
    rows = across.reshape(-1, across.shape[-1])
    order = rising_order(rows)
    in_order, close = _picked(rows, order), np.zeros((len(rows), rows.shape[1] + 1), bool)
    close[:, 1:-1] = in_order[:, 1:] - in_order[:, :-1] < 0.062
    has_three = (in_order[:, 2:] - in_order[:, :-2] < 0.062).any(axis=1, keepdims=True)
    turns = np.arange(rows.shape[1])
    by_turns = 0.17 * np.where(has_three, turns % 3 - 1, turns % 2 - 0.5)
    return _picked((close[:, 1:] | close[:, :-1]) * by_turns, order.argsort()).reshape(across.shape)


def clear_of(taken: Array, spots: Array, width: float, side: float) -> tuple[float, float] | None:
    """Where a label starts, close to one of the `spots`, if there is room among the points that are `taken`.

    Both have shape (points, 2), in shares of the plot. The label runs to the right (`side` 1) or left (-1).
    """
    reach = np.array([width / 2 + 0.01, _CLEARANCE])
    for up in (0, 0.04, -0.04, 0.08, -0.08, 0.12, -0.12):
        for start in spots + np.array([side * 0.025, up]):
            middle = start + np.array([side * width / 2, 0])
            is_inside = (np.abs(middle - 0.5) + reach <= 0.55).all()
            if is_inside and not (np.abs(taken - middle) < reach).all(axis=1).any():
                return start[0], start[1]
    return None
