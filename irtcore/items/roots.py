"""Find where many curves cross zero, all at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..ties import first_smallest

_REACH = np.array([0.3, 1, 2, 4, 8, 16, 32])
_FARTHEST = 1e12


def unit_of_theta(slope: Array) -> Array:
    """The stretch of θ over which a curve of this slope moves by one logit; 1 for a flat curve."""
    return 1 / np.where(np.abs(slope) < 1e-100, 1, np.abs(slope))


def _each_at_its_own(curves: Callable[[Array], Array], theta: Array) -> Array:
    return np.diagonal(curves(np.moveaxis(theta, -1, 0)), axis1=0, axis2=-1)


def _nearest_turns(curves: Callable[[Array], Array], grid: Array, values: Array) -> Array | None:
    """Where curves that seem to turn back short of zero come nearest to it. They may cross twice there."""
    side = np.sign(values[0])
    with np.errstate(invalid="ignore"):
        heights = values * side
        before, here, after = heights[:-2], heights[1:-1], heights[2:]
        turning = (here <= np.minimum(before, after)) & (here < np.maximum(before, after) - 1e-6)
        # A curve that only levels off towards an end of the grid has no turn.
        turning &= (heights > 0).all(axis=0) & (np.abs(here - heights[[0, -1], None]).min(axis=0) > 1e-6)
    if not turning.any():
        return None
    index = first_smallest(np.where(turning, here, np.inf), axis=0)[None]
    points = np.broadcast_to(grid[..., None], values.shape)
    low, high = (
        np.take_along_axis(points, (index + shift).clip(0, len(grid) - 1), 0)[0] for shift in (-1, 3)
    )
    for _ in range(12):
        middle, step = (low + high) / 2, (high - low) / 20
        left, right = (side * _each_at_its_own(curves, middle + x) for x in (-step, step))
        low, high = np.where(left < right, low, middle - step), np.where(left < right, middle + step, high)
    return (low + high) / 2


def crossing_near(curves: Callable[[Array], Array], starts: Array, slope: Array) -> Array:
    """Return, for each of m curves, the zero nearest its start, or NaN. The shape is (*batch, m).

    `starts` has shape (m, *batch); `curves` adds an axis of length m to its argument.
    """
    reach = _REACH.reshape(-1, *[1] * (starts.ndim - 1)) * unit_of_theta(slope)
    between = (starts[1:] + starts[:-1]) / 2
    grid = np.sort(np.concatenate([starts.min(0) - reach, starts, between, starts.max(0) + reach]), axis=0)
    values = curves(grid)
    if (turns := _nearest_turns(curves, grid, values)) is not None:
        grid = np.sort(np.concatenate([grid, np.moveaxis(turns, -1, 0)]), axis=0)
        values = curves(grid)
    grid = np.broadcast_to(grid[..., None], values.shape)
    usable = np.isfinite(values)
    changes = ((values[1:] > 0) != (values[:-1] > 0)) & usable[1:] & usable[:-1]
    distance = np.abs((grid[1:] + grid[:-1]) / 2 - np.moveaxis(starts, 0, -1))
    nearest = first_smallest(np.where(changes, distance, np.inf), axis=0)[None]
    found = changes.any(axis=0)
    x0, x1, y0, y1 = (
        np.take_along_axis(source, nearest + shift, 0)[0] for source in (grid, values) for shift in (0, 1)
    )
    y0, y1 = np.where(found, y0, 1), np.where(found, y1, 0)

    # The Illinois method: log odds are nearly straight, so it needs few steps.
    for _ in range(100):
        active = (np.abs(y1) > 1e-13) & (np.abs(x1 - x0) > 1e-13 * (1 + np.abs(x1)))
        if not active.any():
            break
        x = x1 - np.divide(y1 * (x1 - x0), y1 - y0, out=np.zeros_like(x1), where=active)
        y = np.where(active, _each_at_its_own(curves, x), 0)
        flipped = (y > 0) != (y1 > 0)
        x0, y0, x1, y1 = np.where(flipped, x1, x0), np.where(flipped, y1, y0 / 2), x, y
    return np.where(found, x1, np.nan)


class Term(NamedTuple):
    """weight · exp(offset + rate · θ)"""

    weight: Array | float
    offset: Array | float
    rate: Array | float


def exponential_zeros(terms: Sequence[Term]) -> Array:
    """Every θ at which a sum of terms changes sign (last axis), from low to high and then NaN."""
    parts = np.array(np.broadcast_arrays(*(part for term in terms for part in term)), dtype=float)
    batch, parts = parts.shape[1:], parts.reshape(len(terms), 3, -1).swapaxes(0, 1)
    weights, logs, rates = np.take_along_axis(parts, parts[2:].argsort(axis=1), 1)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        signs, logs = np.sign(weights), logs + np.log(np.abs(weights))
        for i in range(len(terms) - 1):
            same, pair = np.flatnonzero((rates[i] == rates[i + 1]) & (signs[i] != 0)), slice(i, i + 2)
            top = logs[pair, same].max(axis=0)
            total = (signs[pair, same] * np.exp(logs[pair, same] - top)).sum(axis=0)
            total[np.abs(total) < 1e-10] = 0
            signs[i + 1, same], logs[i + 1, same] = np.sign(total), top + np.log(np.abs(total))
            signs[i, same], logs[i, same] = 0, -np.inf
        used = signs.any(axis=1)
        zeros = _zeros(signs[used], logs[used], rates[used])
    padding = np.full((len(terms) - 1 - len(zeros), zeros.shape[1]), np.nan)
    return np.vstack([zeros, padding]).T.reshape(*batch, -1)


def _zeros(signs: Array, logs: Array, rates: Array) -> Array:
    """Rolle: divided by its first term, the sum is monotone between the zeros of a shorter sum."""
    if len(signs) < 2:
        return np.empty((0, signs.shape[1]))
    rates = rates - rates[0]
    turns = _zeros(signs[1:], logs[1:] + np.log(rates[1:]), rates[1:])
    end = np.full((1, signs.shape[1]), _FARTHEST)
    edges = np.vstack([-end, np.fmin(turns, end), end])
    halves = np.stack([np.where(signs == sign, logs, -np.inf) for sign in (1, -1)])
    balance, _ = _balance(halves[:, :, None], rates[:, None], edges)
    sides = np.where(np.abs(balance) > 1e-12, np.sign(balance), 0)
    for i in range(1, len(sides)):  # A point where it touches zero belongs to the side before it.
        sides[i] = np.where(sides[i] == 0, sides[i - 1], sides[i])
    place, which = np.nonzero(sides[1:] * sides[:-1] < 0)
    low, high, rising = edges[place, which], edges[place + 1, which], sides[place, which] < 0
    halves, rates, x = halves[..., which], rates[:, which], np.clip(0, low, high)
    for _ in range(100):
        balance, slope = _balance(halves, rates, x)
        settled = (np.abs(balance) < 1e-13) | (np.abs(balance / slope) < 1e-11 * (1 + np.abs(x)))
        if settled.all():
            break
        past = (balance > 0) == rising
        low, high, newton = np.where(past, low, x), np.where(past, x, high), x - balance / slope
        halfway = np.sinh((np.arcsinh(low) + np.arcsinh(high)) / 2)
        x = np.where(settled, x, np.where((low < newton) & (newton < high), newton, halfway))
    zeros = np.full(sides[1:].shape, np.nan)
    zeros[place, which] = x
    return np.sort(zeros, axis=0)


def _balance(halves: Array, rates: Array, theta: Array) -> tuple[Array, Array]:
    """The log of the positive terms over the negative ones, which is nearly straight, and its slope."""
    exponents = halves + rates * theta
    top = exponents.max(axis=1)
    sizes = np.exp(exponents - top[:, None])
    total = sizes.sum(axis=1)
    logs, slopes = top + np.log(total), (sizes * rates).sum(axis=1) / total
    return logs[0] - logs[1], slopes[0] - slopes[1]
