"""The loadings of one common factor, by minimum residuals (Harman & Jones, 1966)."""

import numpy as np

from ..arrays import Array

_MOST_STEPS, _TOLERANCE = 5000, 1e-9
_FEWEST_ITEMS = 3


def pointing_up(loadings: Array) -> Array:
    """Each column turned so that its sum is not below 0, since a factor has no direction of its own."""
    return loadings * np.where(loadings.sum(axis=0) < 0, -1, 1)


def one_factor_loadings(correlations: Array, persons: Array) -> Array:
    """The λ in [−1, 1] with the least Σ n_ij (r_ij − λ_i λ_j)², over the pairs that have a correlation.

    An item in no such pair gets NaN, and so do all if fewer than three are left.
    """
    is_known = ~np.isnan(correlations) & ~np.eye(len(correlations), dtype=bool)
    used, found = is_known.any(axis=1), np.full(len(correlations), np.nan)
    if used.sum() < _FEWEST_ITEMS:
        return found
    weights = (persons * is_known)[np.ix_(used, used)]
    weighted = weights * np.nan_to_num(correlations[np.ix_(used, used)])
    vector = np.linalg.eigh(weighted)[1][:, -1]
    loadings = vector / np.abs(vector).max() / 2
    for _ in range(_MOST_STEPS):
        best = (weighted @ loadings / np.maximum(weights @ loadings**2, 1e-300)).clip(-1, 1)
        # Each is the best if the others stay. As all move at once, whole steps would swing for ever.
        loadings = (loadings + best) / 2
        if np.abs(best - loadings).max() < _TOLERANCE:
            break
    found[used] = pointing_up(loadings)
    return found


def completed(correlations: Array, loadings: Array) -> Array:
    """The correlations, with what the factor implies for the pairs that have none."""
    filled = np.where(np.isnan(correlations), np.nan_to_num(np.outer(loadings, loadings)), correlations)
    np.fill_diagonal(filled, 1)
    return filled
