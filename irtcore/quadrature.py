"""Averages over a normal θ, as weights on a grid."""

import numpy as np

from .arrays import Array


def normal_weights(grid: Array, variance: float = 1.0) -> Array:
    """Weights that sum to 1 on an evenly spaced grid, for θ ~ N(0, variance)."""
    weights = np.exp(-(grid**2) / (2 * variance))
    return weights / weights.sum()


def normal_density(theta: Array, mean: Array | float) -> Array:
    """The density of θ ~ N(mean, 1)."""
    return np.exp(-((theta - mean) ** 2) / 2) / np.sqrt(2 * np.pi)
