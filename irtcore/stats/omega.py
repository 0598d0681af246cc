"""McDonald's omega."""

import numpy as np

from ..arrays import ratio
from ..scoring.responses import Responses
from .one_factor import completed, one_factor_loadings
from .pairwise import pair_sums


def omega(responses: Responses) -> float:
    """McDonald's omega total, from one common factor of the items' Pearson correlations.

    With the loadings λ, omega = 1 − Σ (1 − λ²) / Σ r, where Σ r adds up the whole matrix of correlations.
    No item is reversed for it. It is NaN for fewer than three items that vary.

    McDonald, R. P. (1999). Test theory: A unified treatment. Erlbaum.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> round(stats.omega(simulate_responses(bank, 500, seed=1)), 2)
    0.69
    """
    pairs = pair_sums(responses)
    correlations = pairs.correlations
    loadings = one_factor_loadings(correlations, pairs.persons)
    used = ~np.isnan(loadings)
    total = completed(correlations, loadings)[np.ix_(used, used)].sum()
    return float(1 - ratio((1 - loadings[used] ** 2).sum(), total.round(12)))
