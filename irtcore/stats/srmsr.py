"""The standardised root mean square residual."""

from collections.abc import Sequence

import numpy as np

from ..arrays import ratio, rows_of_each
from ..fitting.fit import Fit
from .item_scores import check_is_fit, score_curves, score_pairs
from .pairwise import PairSums


def srmsr_of(fit: Fit, by_population: Sequence[PairSums] | None = None) -> float:
    """The SRMSR, with the model's correlation of a pair in the mixture of populations that answered it."""
    members, categories = fit.grid.members, fit.grid.data.categories
    pairs = by_population or (score_pairs(fit, categories[rows]) for rows in rows_of_each(members))
    means, squares = score_curves(fit)
    observed, expected = np.zeros((2, 4, len(means), len(means)))
    for own, weights in zip(pairs, fit.grid.priors, strict=True):
        observed += own
        moments = 1.0, (means @ weights)[:, None], (squares @ weights)[:, None], means * weights @ means.T
        expected += [own.persons * moment for moment in moments]
    residuals = PairSums(*observed).correlations - PairSums(*expected).correlations
    persons = np.triu(observed[0], 1) * ~np.isnan(residuals)
    return float(np.sqrt(ratio(np.nansum(persons * residuals**2), persons.sum())))


def srmsr(fit: Fit) -> float:
    """The SRMSR of `model_fit` by itself, which has no limit on the length of the test.

    It is √(mean (r − ρ)²) over the pairs of items, where r is their observed correlation and ρ the model's.
    Each pair counts by the number of persons who answered both items.

    Maydeu-Olivares, A. (2013). Goodness-of-fit assessment of item response theory models.
    Measurement, 11, 71–101.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> round(stats.srmsr(calibrate(simulate_responses(bank, 500, seed=1), "2pl")), 2)
    0.02
    """
    check_is_fit(fit, "srmsr")
    return srmsr_of(fit)
