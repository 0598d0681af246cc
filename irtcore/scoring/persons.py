"""Estimates of θ from log-likelihoods over a grid (the last axis)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..items.curves import BaseItem
from ..items.features import peak
from ..quadrature import normal_weights
from .posteriors import pattern_log_likelihood

SEARCH_GRID = np.linspace(-12, 12, 481)
METHODS = ("eap", "ml", "wle")


class Estimate(NamedTuple):
    theta: Array
    se: Array


def expected_a_posteriori(grid: Array, log_likelihood: Array, variance: float = 1.0) -> Estimate:
    """The posterior mean and standard deviation, for θ ~ N(0, variance)."""
    with np.errstate(invalid="ignore"):  # An impossible pattern has no posterior.
        weights = np.exp(log_likelihood - log_likelihood.max(axis=-1, keepdims=True))
        moments = weights @ (normal_weights(grid, variance) * grid ** np.arange(3)[:, None]).T
        mean, square = moments[..., 1] / moments[..., 0], moments[..., 2] / moments[..., 0]
    return Estimate(mean, np.sqrt(np.maximum(square - mean**2, 0)))


def maximum_likelihood(grid: Array, log_likelihood: Array) -> Estimate:
    """The peak and its curvature; NaN where the likelihood keeps rising, as for an extreme pattern."""
    theta, _, bend = peak(grid, log_likelihood)
    return Estimate(theta, 1 / np.sqrt(-bend))


def weighted_likelihood(grid: Array, log_likelihood: Array, information: Array) -> Estimate:
    """The peak of likelihood × √information: Warm's (1989) estimate, in the form that mirt uses."""
    with np.errstate(divide="ignore"):
        return maximum_likelihood(grid, log_likelihood + np.log(information) / 2)


def pattern_estimates(items: Iterable[BaseItem], pattern: Sequence[int]) -> dict[str, Estimate]:
    """All three estimates for one pattern. Items may be batches of shape (..., 1)."""
    listed = list(items)
    log_likelihood = pattern_log_likelihood(listed, pattern, SEARCH_GRID)
    information = sum((item.information(SEARCH_GRID) for item in listed), np.zeros(1))
    return {
        "eap": expected_a_posteriori(SEARCH_GRID, log_likelihood),
        "ml": maximum_likelihood(SEARCH_GRID, log_likelihood),
        "wle": weighted_likelihood(SEARCH_GRID, log_likelihood, information),
    }
