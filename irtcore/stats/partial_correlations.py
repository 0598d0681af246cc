"""The correlation of each two items at equal θ, which measures their local dependence."""

import numpy as np

from ..arrays import Array


def partial_correlations(correlations: Array, errors: Array) -> tuple[Array, Array]:
    """The correlations at equal θ, and their standard errors.

    A close pair pulls a fit towards itself, so the pair's loadings come from the other items alone.
    """
    c = correlations - np.diag(np.diag(correlations))
    values, vectors = np.linalg.eigh(c)
    w = vectors[:, -1] * np.sqrt(max(values[-1], 1e-9) * len(c) / (len(c) - 1))
    sums = c @ w
    # With one factor, own[i, j] = loading_i × Σ w_k loading_k, over the k that are neither i nor j.
    own = sums[:, None] - c * w
    among_others = w @ sums - 2 * ((w * sums)[:, None] + w * sums) + 2 * c * np.outer(w, w)
    second, fourth = ((w**n).sum() - (w**n)[:, None] - w**n for n in (2, 4))
    norm = np.maximum(among_others * second**2 / np.maximum(second**2 - fourth, 1e-12), 1e-12)
    explained = np.minimum(own**2 / norm, 0.9)
    odds = explained / (1 - explained)
    information = w**2 / np.maximum(1 - w**2, 0.1)
    others = np.maximum(information.sum() - information[:, None] - information, 1e-9)
    unique = np.sqrt((1 - explained) * (1 - explained.T))
    partial = (c - own * own.T / norm) / unique
    return partial.clip(-1, 1), errors / unique * (1 + (odds + odds.T) / others)


def partial_correlations_within(correlations: Array, loadings: Array, own: Array) -> Array:
    """The correlations at equal θ of the items at these places, whose loadings come from the others alone."""
    c = correlations - np.diag(np.diag(correlations))
    w = loadings.copy()
    w[own] = 0
    sums = c @ w
    # With one factor, each sum is its item's loading × Σ w_k loading_k, over the other items k.
    w_squared = w @ w
    norm = (w @ sums) * w_squared**2 / max(w_squared**2 - (w**4).sum(), 1e-12)
    along = (sums[own] / np.sqrt(max(norm, 1e-12))).clip(-0.95, 0.95)
    return (c[np.ix_(own, own)] - np.outer(along, along)) / np.sqrt(np.outer(1 - along**2, 1 - along**2))
