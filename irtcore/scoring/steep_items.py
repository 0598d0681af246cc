"""The values of θ through which a whole test's curves must pass."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Array
from ..items.grids import refined, too_coarse
from .bank import Bank

_MOST_FOLLOWED = 24
"""Among more steep items than this, no single one makes a peak that matters."""


def points_for(grid: Array, banks: Iterable[Bank]) -> Array:
    """An even grid, with more points where items are too steep for it."""
    steep = [
        items.take(np.array([[row]]))
        for bank in banks
        for _, items in bank.stacks
        for row in np.flatnonzero(too_coarse(grid, [items]))[:_MOST_FOLLOWED]
    ]
    return refined(grid, steep[:_MOST_FOLLOWED], np.array([[bool(steep)]]))[0]
