"""What local dependence adds to the reliability of a sum."""

import numpy as np

from ..arrays import Array
from .residual_correlations import ResidualCorrelations


def overstated_reliability(structure: ResidualCorrelations, is_dependent: Array) -> float:
    """The reliability that all pairs of items imply, less that which the independent pairs imply.

    A reliability takes all that items share for the trait. Each pair counts as often as it was answered.
    """
    signs = np.where(structure.loadings < 0, -1, 1)
    seen = structure.pairs * structure.correlations * np.outer(signs, signs)
    implied = structure.pairs * np.abs(np.outer(structure.loadings, structure.loadings))
    is_pair = ~np.eye(len(signs), dtype=bool)
    every, independent = (
        seen[own].sum() / max(implied[own].sum(), 1e-12) for own in (is_pair, is_pair & ~is_dependent)
    )
    return float((every - independent) * implied.sum() / (seen[is_pair].sum() + np.trace(structure.pairs)))
