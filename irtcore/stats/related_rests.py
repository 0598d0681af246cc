"""Rest scores that do not depend on the items' keys, or on the directions of their codes."""

import numpy as np

from ..arrays import Array

ENOUGH_PERSONS = 10_000
"""So many persons are enough for a search that passes over them many times."""


def deviations_of(values: Array, given: Array) -> Array:
    """Persons × items, from each item's mean and in its standard deviations; 0 where not `given`."""
    count = np.maximum(given.sum(axis=0), 1)
    centred = (values - (values * given).sum(axis=0) / count) * given
    return centred / np.maximum(np.sqrt((centred**2).sum(axis=0) / count), 1e-9)


def related_rests(deviations: Array, given: Array) -> Array:
    """For each person and item, a rest score in which the other items count as they correlate with it.

    It needs neither one trait nor items that all run one way. It is NaN for someone without other answers.
    """
    rests = np.empty(deviations.shape)
    # Each half of the persons takes its weights from the other half, or noise would seem to correlate.
    is_first = np.random.default_rng(0).random(len(rests)) < 0.5
    for own in (is_first, ~is_first):
        others = deviations[~own]
        products = others.T @ others
        lengths = np.sqrt(np.maximum(np.diag(products), 1e-9))
        correlations = (products - np.diag(np.diag(products))) / np.outer(lengths, lengths)
        weights = given[own] @ np.abs(correlations)
        rests[own] = deviations[own] @ correlations / np.where(weights > 0, weights, np.nan)
    return rests
