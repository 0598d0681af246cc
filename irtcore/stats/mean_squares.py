"""Infit and outfit, the weighted and the plain mean square of standardised residuals."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, ratio
from ..fitting.fit import Fit, scores_of
from ..progress import quietly
from ..scoring.responses import NO_ANSWER
from .item_scores import ItemAtLevels, Levels, items_at


class MeanSquares(NamedTuple):
    """Each has one value for each item or each person. It is NaN where no answer counts."""

    infit: Array
    outfit: Array

    @classmethod
    def of(cls, sums: Array) -> "MeanSquares":
        """From the `sums` of `mean_square_terms` over some answers."""
        squares, variances, standardised, answers = sums
        return cls(ratio(squares, variances), ratio(standardised, answers))


def mean_square_terms(item: ItemAtLevels) -> Array:
    """What each answer at each θ adds to four sums, of shape (4, categories, θ)."""
    squares, variances = item.squares_and_variances
    return np.array(np.broadcast_arrays(squares, variances, squares / variances, 1.0))


def mean_squares(fit: Fit) -> MeanSquares:
    """Of each item, at each person's ML estimate. Extreme scores have none, and so do not count."""
    estimates = scores_of(fit, "ml", quietly).theta[fit.responses.answered]
    has_one = ~np.isnan(estimates)
    (theta, levels), sums = Levels.of(estimates[has_one]), np.zeros((4, len(fit.bank)))
    for i, item in enumerate(items_at(fit, theta) if len(theta) else ()):
        answers = fit.estimator.data.categories[:, i][has_one].astype(int)
        counts = np.bincount((answers * len(theta) + levels)[answers > NO_ANSWER], minlength=item.p.size)
        sums[:, i] = mean_square_terms(item).reshape(4, -1) @ counts
    return MeanSquares.of(sums)
