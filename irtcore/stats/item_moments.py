"""The mean and the variance of each item's category at each node of a fit's grid."""

import numpy as np

from ..arrays import Array
from ..fitting.grid import Grid


def _by_item(grid: Grid, table: Array) -> Array:
    return np.add.reduceat(table, grid.data.starts[:-1])


def item_moments(grid: Grid) -> tuple[Array, Array]:
    """Each item's mean category and its variance (rows), at each node."""
    k = grid.category_of_row[:, None]
    p = np.exp(grid.log_p)
    mean = _by_item(grid, k * p)
    return mean, np.maximum(_by_item(grid, k**2 * p) - mean**2, 1e-12)
