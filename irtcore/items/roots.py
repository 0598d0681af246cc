"""Find where many curves cross zero, all at once."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array

_REACH = np.array([0.3, 1, 2, 4, 8, 16, 32])


def unit_of_theta(slope: Array) -> Array:
    """The stretch of θ over which a curve of this slope moves by one logit; 1 for a flat curve."""
    return 1 / np.where(np.abs(slope) < 1e-100, 1, np.abs(slope))


def crossing_near(curves: Callable[[Array], Array], starts: Array, slope: Array) -> Array:
    """Return, for each of m curves, the zero nearest its start, or NaN. The shape is (*batch, m).

    `starts` has shape (m, *batch); `curves` adds an axis of length m to its argument.
    """
    reach = _REACH.reshape(-1, *[1] * (starts.ndim - 1)) * unit_of_theta(slope)
    between = (starts[1:] + starts[:-1]) / 2
    grid = np.sort(np.concatenate([starts.min(0) - reach, starts, between, starts.max(0) + reach]), axis=0)
    values = curves(grid)
    grid = np.broadcast_to(grid[..., None], values.shape)
    usable = np.isfinite(values)
    changes = ((values[1:] > 0) != (values[:-1] > 0)) & usable[1:] & usable[:-1]
    distance = np.abs((grid[1:] + grid[:-1]) / 2 - np.moveaxis(starts, 0, -1))
    nearest = np.where(changes, distance, np.inf).argmin(axis=0)[None]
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
        y = np.where(active, np.diagonal(curves(np.moveaxis(x, -1, 0)), axis1=0, axis2=-1), 0)
        flipped = (y > 0) != (y1 > 0)
        x0, y0, x1, y1 = np.where(flipped, x1, x0), np.where(flipped, y1, y0 / 2), x, y
    return np.where(found, x1, np.nan)
