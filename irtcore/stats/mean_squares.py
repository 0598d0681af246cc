"""Infit and outfit, the weighted and the plain mean square of an item's standardised residuals."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..fitting.calibration import Fit, scores_of
from ..progress import quietly
from ..scoring.responses import NO_ANSWER

_DECIMALS = 3
"""Of θ. Persons who then have the same θ are evaluated once."""


class MeanSquares(NamedTuple):
    """Each has one value for each item. It is NaN if only persons with extreme scores answered."""

    infit: Array
    outfit: Array


def mean_squares(fit: Fit) -> MeanSquares:
    """Residuals are taken at each person's ML estimate, so extreme scores, which have none, do not count."""
    estimates = scores_of(fit, "ml", quietly).theta[fit.responses.answered]
    has_one = ~np.isnan(estimates)
    theta, levels = np.unique(estimates[has_one].round(_DECIMALS), return_inverse=True)
    found = np.full((2, len(fit.bank)), np.nan)
    for i, item in enumerate(fit.scored_bank.values()):
        answers, k = fit.estimator.data.categories[:, i][has_one], np.arange(item.n_categories)
        if (given := answers > NO_ANSWER).any():
            counts = np.bincount((levels * len(k) + answers)[given], minlength=len(theta) * len(k))
            counts, p = counts.reshape(len(theta), len(k)), item.categories(theta)
            squares = (k - p @ k[:, None]) ** 2
            observed, variances = (counts * squares).sum(axis=1), (p * squares).sum(axis=1).clip(1e-12)
            persons = counts.sum(axis=1)
            found[:, i] = observed.sum() / (persons @ variances), (observed / variances).sum() / persons.sum()
    return MeanSquares(*found)
