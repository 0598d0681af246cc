"""Stands in for scipy.spatial.distance."""

from typing import Literal

import numpy as np

from irtcore.arrays import Array

_AT_ONCE = 30_000
"""Differences. So many stay in the processor's cache."""


def cdist(first: Array, second: Array, metric: Literal["chebyshev"]) -> Array:
    if metric != "chebyshev":
        raise NotImplementedError(metric)
    distances, rows = np.empty((len(first), len(second))), max(1, _AT_ONCE // max(second.size, 1))
    for start in range(0, len(first), rows):
        differences = first[start : start + rows, None] - second
        np.abs(differences, out=differences).max(axis=-1, out=distances[start : start + rows])
    return distances
