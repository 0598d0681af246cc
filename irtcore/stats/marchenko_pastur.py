"""How far the eigenvalues of correlations lie beyond those of random answers."""

import numpy as np

from ..arrays import Array
from .residual_correlations import ResidualCorrelations


def eigenvalues_beyond_chance(correlations: Array, sample: ResidualCorrelations) -> Array:
    """The eigenvalues of the correlations in the standard errors of the `sample`, less the largest by chance.

    For p items and n persons, chance eigenvalues end at 2 √p + p / √n (Marchenko and Pastur).
    """
    z = (correlations - np.diag(np.diag(correlations))) / sample.errors
    partners = np.isfinite(sample.errors).sum(axis=1).max() - 1
    # The last term comes from three items that one person answered, which a random draw seldom gives.
    linked = min(partners, sample.answered) if sample.is_thin.any() else partners
    return np.linalg.eigvalsh(z) - (2 * np.sqrt(partners) + linked / np.sqrt(sample.persons))
