"""The normal population of θ that averages and posteriors refer to."""

import numpy as np
from scipy.special import ndtr

from .arrays import Array


def normal_weights(grid: Array, variance: float = 1.0) -> Array:
    """Weights that sum to 1 on an evenly spaced grid, for θ ~ N(0, variance)."""
    weights = np.exp(-(grid**2) / (2 * variance))
    return weights / weights.sum()


def shares_between(edges: Array) -> Array:
    """The share of θ ~ N(0, 1) between each edge and the next."""
    return np.diff(ndtr(edges))
