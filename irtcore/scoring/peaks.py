"""The highest peak of each row's likelihood, or of the likelihood times Warm's weight.

A grid that follows the items brackets every peak, and a polynomial through the points around it locates
it. Where that is not accurate enough, or two peaks are nearly as high, the exact derivative decides.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, log_total
from .patterns import Answered, Block, Patterns
from .responses import NO_ANSWER
from .warm import departs, item_rates, pooled_rate

TIE = 1e-8
"""Peaks whose log heights are closer than this are equally high."""
_WIDEST_CELL, _CELLS_AROUND = 0.3, 22
_STENCIL = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4])[:, None]
_ACCURACY = 3e-4
_ROUNDING = 2e-14
_MOST_PANELS = 100
_ROUGHNESS = 0.05
"""How far off the departure of Warm's weight may be on the grid, between steep items."""


class Estimate(NamedTuple):
    """An estimate of θ for each row."""

    theta: Array
    se: Array
    tied: Array
    """The lowest and highest of several equally high peaks (last axis); NaN if there are not several."""


class Peaks(NamedTuple):
    theta: Array
    height: Array
    bend: Array


def search_grid(places: Array, slopes: Array) -> Array:
    """Points that are close where a steep curve bends, and ever wider apart, out to where all are straight.

    Each spacing is a power of 2, so the points of one level are among those of the next finer.
    """
    if not len(places):
        return np.arange(9.0)
    levels = np.floor(np.log2(_WIDEST_CELL / slopes))
    around, parts = np.arange(-_CELLS_AROUND, _CELLS_AROUND + 1), []
    top = max(levels.max() + 3, np.log2(max(np.ptp(places), 1e-9) / _CELLS_AROUND))
    for level in np.arange(levels.min(), top):
        cells = np.unique(np.round(places[levels <= level] / 2**level))
        parts.append((cells[:, None] + around).ravel() * 2**level)
    beyond = 2**level * _CELLS_AROUND * (1.5 ** np.arange(1, 7) - 1)
    return np.unique(np.concatenate([*parts, parts[-1][0] - beyond, parts[-1][-1] + beyond]))


def _brackets(values: Array, noise: Array) -> tuple[Array, Array, Array]:
    """Each rise that a fall follows, perhaps after a level stretch: its row, first point and last point."""
    steps, margin = np.diff(values), noise[..., 1:] + noise[..., :-1]
    rises, falls = steps > margin, steps < -margin
    width = steps.shape[1] - 1
    last_rises = np.flatnonzero(rises[:, :-1] > rises[:, 1:])
    first_falls = np.flatnonzero(falls[:, 1:] > falls[:, :-1])
    # The fall that follows a rise counts if it is in the same row, and no other rise comes before it.
    following = np.append(first_falls, values.size + width)[np.searchsorted(first_falls, last_rises)]
    paired = (following // width == last_rises // width) & (following < np.append(last_rises[1:], np.inf))
    return last_rises[paired] // width, last_rises[paired] % width, following[paired] % width + 2


def _interpolated(nodes: Array, values: Array) -> tuple[Peaks, Array]:
    """The peak of the polynomial through some points (first axis), and about how far off it may be."""
    terms = values.copy()
    for order in range(1, len(nodes)):
        terms[order:] = (terms[order:] - terms[order - 1 : -1]) / (nodes[order:] - nodes[:-order])
    theta = nodes[0]
    for _ in range(4):
        gaps, height, slope, half_bend = theta - nodes, terms[-1], 0.0, 0.0
        for gap, term in zip(gaps[-2::-1], terms[-2::-1], strict=True):
            height, slope, half_bend = height * gap + term, slope * gap + height, half_bend * gap + slope
        step = slope / (2 * half_bend)
        theta = theta - step
    # The last two terms move the peak by more than all those that were left out.
    last = np.abs((nodes[0] - nodes[1:-2]).prod(axis=0)) * (np.abs(terms[-2]) + np.abs(terms[-1] * gaps[-2]))
    bend = 2 * np.asarray(half_bend)
    return Peaks(theta, height, bend), np.abs(step) + last / np.abs(bend)


def _departure_rate(parts: Sequence[Answered], theta: Array) -> Array:
    """The rate at which the departure grows, at θ of shape (rows, points)."""
    if not any(departs(items) for items, _ in parts):
        return np.zeros(theta.shape)
    each = [(*item_rates(items, theta[..., None]), categories > NO_ANSWER) for items, categories in parts]
    log_information = np.concatenate([np.where(given, own, -np.inf) for own, _, given in each], axis=-1)
    rates = np.concatenate([own for _, own, _ in each], axis=-1)
    return pooled_rate(np.moveaxis(log_information, -1, 0), np.moveaxis(rates, -1, 0))


def _departure(parts: Sequence[Answered], start: Array, end: Array, unit: float) -> Array:
    """The departure from one θ to another in each row.

    The rule is symmetric, so peaks that mirror each other tie.
    """
    distance, total = np.nan_to_num(end - start)[:, None], np.zeros(len(start))
    if not distance.any() or not any(departs(items) for items, _ in parts):
        return total
    panels = int(min(np.abs(distance).max() / unit + 1, _MOST_PANELS))
    width, (nodes, weights) = distance / panels, np.polynomial.legendre.leggauss(6)
    for panel in range(panels):
        rates = _departure_rate(parts, start[:, None] + width * (panel + (nodes + 1) / 2))
        total += (rates * width) @ weights / 2
    return total


def _exactly(
    parts: Sequence[Answered], theta: Array, unit: float, weighted: bool
) -> tuple[Array, Array, Array]:
    """Height, slope and the rounding in that slope, at θ of shape (rows, points).

    The height lacks the departure of Warm's weight, which takes an integral.
    """
    nudge = 1e-3 * unit
    points = theta + nudge * np.array([0, -1, 1] if weighted else [0])[:, None, None]
    height, slope, size = np.zeros((3, *theta.shape))
    information = []
    for items, categories in parts:
        curves = items.at(points[..., None])
        chosen = categories == np.arange(items.n_categories)[:, None, None, None]
        rates = np.where(chosen, curves.log_derivatives[:, 0], 0).sum(axis=0)
        height += np.where(chosen, curves.log_p[:, 0], 0).sum(axis=(0, -1))
        slope += rates.sum(axis=-1)
        size += np.abs(rates).sum(axis=-1)
        if weighted:
            information.append(np.where(chosen.any(axis=0), curves.log_information, -np.inf))
    if weighted:
        here, before, after = log_total(np.concatenate(information, axis=-1), -1) / 2
        height, slope = height + here, slope + (after - before) / (2 * nudge)
        slope += _departure_rate(parts, theta)
    return height, slope, size * 1e-12


def _pull(parts: Sequence[Answered], theta: Array) -> Array:
    """Which way the chance of any other answer falls. Its log holds where the likelihood rounds to 1."""
    logs, rates = [], []
    for items, categories in parts:
        curves = items.at(theta[..., None])
        others = categories != np.arange(items.n_categories)[:, None, None, None]
        logs += list(np.where(others & (categories > NO_ANSWER), curves.log_p, -np.inf))
        rates += list(curves.log_derivatives)
    log_p = np.concatenate(logs, axis=-1)
    return -(np.exp(log_p - log_p.max(axis=-1, keepdims=True)) * np.concatenate(rates, axis=-1)).sum(axis=-1)


def _polished(parts: Sequence[Answered], low: Array, high: Array, unit: float, weighted: bool) -> Peaks:
    """One Newton step from the middle of a stretch, unless the curve is level there."""
    theta, step = (low + high) / 2, 0.02 * unit
    height, slope, noise = _exactly(parts, theta[:, None] + [0, -step, step], unit, weighted)
    fall = slope[:, 1] - slope[:, 2]
    bend = np.where(fall > noise[:, 0] + 1e-280, -fall / (2 * step), 0)
    shift = np.where(bend < 0, -slope[:, 0] / bend, 0).clip(low - theta, high - theta)
    departed = _departure_rate(parts, theta[:, None])[:, 0] if weighted else 0
    return Peaks(theta + shift, height[:, 0] + (slope[:, 0] / 2 - departed) * shift, bend)


def _searched(
    parts: Sequence[Answered], low: Array, high: Array, unit: float, weighted: bool
) -> tuple[Peaks, Peaks]:
    """Close in on where the rise ends and where the fall starts. Between steep items these lie apart.

    If the curve dips between them they are two peaks. Otherwise the second has no height.
    """
    cuts = int(np.clip(20_000 // sum(part.categories.size for part in parts), 2, 16))
    fractions, middle = np.arange(1, cuts) / cuts, (low + high)[:, None] / 2
    width = high - low
    for _ in range(int(np.log(max(width.max() / (1e-3 * min(unit, 1)), 1)) / np.log(cuts)) + 1):
        inwards = width[:, None] * fractions
        points = np.column_stack([low[:, None] + inwards, high[:, None] - inwards])
        height, slope, noise = _exactly(parts, points, unit, weighted)
        if not weighted and (certain := height > -1e-280).any():
            slope = np.where(certain, _pull(parts, points), slope)
        # Where no information is left, the peak lies further in.
        slope = np.where(np.isnan(slope), middle - points, slope)
        width = width / cuts
        low = low + width * (slope > noise)[:, : cuts - 1].cumprod(axis=1).sum(axis=1)
        high = high - width * (slope < -noise)[:, cuts - 1 :].cumprod(axis=1).sum(axis=1)
    middle_peak = _polished(parts, low, high, unit, weighted)
    nothing = Peaks(*np.full((3, len(low)), np.nan))
    if (high - low < 3 * width).all():
        return middle_peak, nothing
    left, right = (_polished(parts, start, start + width, unit, weighted) for start in (low, high - width))
    sides = (
        side.height + (_departure(parts, middle_peak.theta, side.theta, unit) if weighted else 0)
        for side in (left, right)
    )
    dips = (high - low >= 3 * width) & (np.fmax(*sides) > middle_peak.height + TIE)
    return Peaks(*np.where(dips, left, middle_peak)), Peaks(*np.where(dips, right, nothing))


def _contenders(rows: Array, height: Array, margin: Array | float, count: int) -> tuple[Array, Array]:
    """Whether each peak is within `margin` of the highest in its row, and whether another is too."""
    best = np.full(count, -np.inf)
    np.fmax.at(best, rows, height)
    close = height >= best[rows] - margin
    return close, close & (np.bincount(rows[close], minlength=count)[rows] > 1)


@np.errstate(all="ignore")  # Curves may be infinite or level. What that spoils is searched exactly.
def highest_peaks(patterns: Patterns, grid: Array, block: Block, *, weighted: bool) -> Estimate:
    """The highest peak of each row of a block, or NaN where it is as high at an end of the grid."""
    values, is_departed = block.log_likelihood, weighted and np.any(block.departure)
    if weighted:
        values = values + (block.log_information / 2 + block.departure)
    noise = np.atleast_2d(1e-11 + _ROUNDING * block.magnitude)
    rows, first, last = _brackets(values, noise)
    noise = np.broadcast_to(noise, values.shape)
    top = np.where(values[rows, first + 1] >= values[rows, last - 1], first + 1, last - 1)
    stencil = (top + _STENCIL).clip(0, len(grid) - 1)
    (theta, height, bend), error = _interpolated(grid[stencil], values[rows, stencil])
    low, high = grid[first], grid[last]
    error += 10 * noise[rows, top] / np.abs(bend * (high - low))
    sure = (error < _ACCURACY) & (bend < 0) & (low < theta) & (theta < high) & (last - first < 4)

    # A peak rises above the grid by no more than its sides fall.
    on_grid = values[rows, top]
    headroom = 1e-3 + np.where(sure, 0, 2 * on_grid - values[rows, first] - values[rows, last])
    headroom += _ROUGHNESS * is_departed
    height = np.where(sure, height, on_grid)
    close, rivalled = _contenders(rows, height, headroom, len(values))
    peaks = np.array([theta, np.where(close, height, np.nan), bend])
    if (unsure := close & (rivalled | ~sure)).any():
        parts, unit = patterns.answered(block.rows.start + rows[unsure]), 1 / patterns.slopes.max()
        peaks[:, unsure], second = _searched(parts, low[unsure], high[unsure], unit, weighted)
        if is_departed:
            # A row's peaks are all measured from its first.
            leading = np.flatnonzero(unsure)[np.searchsorted(rows[unsure], rows[unsure])]
            start, there = peaks[0, leading], np.asarray(block.departure)[rows[leading], top[leading]]
            peaks[1, unsure] += there + _departure(parts, start, peaks[0, unsure], unit)
            second.height[:] += there + _departure(parts, start, second.theta, unit)
        rows, peaks = np.append(rows, rows[unsure]), np.hstack([peaks, np.array(second)])

    theta, height, bend = peaks
    ends = (values[:, [0, -1]] + noise[:, [0, -1]]).max(axis=1)
    height = np.where(height > ends[rows] + TIE / 10, height, np.nan)
    best, tied = _contenders(rows, height, TIE, len(values))
    found, alone = np.full((4, len(values)), np.nan), best & ~tied
    found[:2, rows[alone]] = theta[alone], np.abs(bend[alone]) ** -0.5
    np.fmin.at(found[2], rows[tied], theta[tied])
    np.fmax.at(found[3], rows[tied], theta[tied])
    return Estimate(found[0], found[1], found[2:].T)
