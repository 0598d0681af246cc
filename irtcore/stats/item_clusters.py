"""Clusters of items by their principal axes, and the correlations within and between them."""

import numpy as np

from ..arrays import Array
from ..ties import first_largest
from .residual_correlations import ResidualCorrelations


def principal_axes(correlations: Array, dimensions: int) -> Array:
    """The items' loadings (rows) on so many principal axes."""
    reduced = correlations.copy()
    for _ in range(6):
        values, vectors = np.linalg.eigh(reduced)
        loadings = vectors[:, -dimensions:] * np.sqrt(values[-dimensions:].clip(0))
        np.fill_diagonal(reduced, (loadings**2).sum(axis=1).clip(max=0.95))
    return loadings


def main_axis(loadings: Array) -> Array:
    return np.linalg.svd(loadings, full_matrices=False)[2][0]


def partition(loadings: Array, count: int) -> list[Array]:
    """Clusters of items by the direction of their loadings, whichever way they point along it."""
    axes, left = [], loadings
    for _ in range(count):
        longest = left[place := first_largest(np.linalg.norm(left, axis=1))]
        axes.append(loadings[place])
        left = left - np.outer(left @ longest, longest) / max(longest @ longest, 1e-12)
    for _ in range(10):
        directions = np.array([axis / max(np.linalg.norm(axis), 1e-12) for axis in axes])
        nearest = first_largest(np.abs(loadings @ directions.T))
        clusters = [np.flatnonzero(nearest == k) for k in np.unique(nearest)]
        axes = [main_axis(loadings[own]) for own in clusters]
    return clusters


class ClusterCorrelations:
    """The correlations of clusters, each of which is given as the positions of its items."""

    def __init__(self, structure: ResidualCorrelations, loadings: Array) -> None:
        self.structure, self.loadings, self.correlations = structure, loadings, structure.correlations

    def weights(self, own: Array) -> Array:
        """Items that run backwards count with their sign, and those with hardly any loading not at all."""
        along = self.loadings[own] @ main_axis(self.loadings[own])
        # An axis may come out pointing either way, so most items set its direction, or else the first.
        along *= np.sign(np.sign(along).sum()) or np.sign(along[0])
        return np.sign(along) * (np.abs(along) > np.median(np.abs(along)) / 3)

    def _mean(self, first: Array, second: Array) -> tuple[float, float]:
        """The mean correlation of two clusters' items, and its standard error if all were independent."""
        weights, cells = np.outer(self.weights(first), self.weights(second)), np.ix_(first, second)
        errors = self.structure.errors[cells]
        used = (weights != 0) & np.isfinite(errors) & (first[:, None] != second)
        values, errors = (weights * self.correlations[cells])[used], errors[used]
        if first is second:
            # Without the closest pair, which may only repeat each other. Each pair is there twice.
            values, errors = np.sort(values)[:-2], errors * np.sqrt(2)
        if not len(values):
            return np.nan, np.inf
        return float(values.mean()), float(np.sqrt((errors**2).mean() / len(values)))

    def within(self, own: Array) -> tuple[float, float]:
        """The mean correlation within a cluster, and its standard error."""
        return self._mean(own, own)

    def between(self, first: Array, second: Array) -> float:
        """The correlation of their traits. It is taken for 1 if nobody answered items of both."""
        within = self._mean(first, first)[0] * self._mean(second, second)[0]
        return float(np.nan_to_num(self._mean(first, second)[0] / np.sqrt(within), nan=1).clip(-1, 1))
