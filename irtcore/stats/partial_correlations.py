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
