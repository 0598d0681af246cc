"""Infit and outfit, the weighted and the plain mean square of standardised residuals."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, ratio
from ..fitting.fit import Fit, scores_of
from ..progress import quietly
from .item_scores import ItemAtLevels, Levels, items_at


class MeanSquares(NamedTuple):
    """Infit and outfit of each item or each person. They are NaN where no answer counts."""

    infit: Array
    outfit: Array

    @classmethod
    def of(cls, sums: Array) -> "MeanSquares":
        """The mean squares that follow from the `sums` of `mean_square_terms` over some answers."""
        squares, variances, standardised, answers = sums
        return cls(ratio(squares, variances), ratio(standardised, answers))


def mean_square_terms(item: ItemAtLevels) -> Array:
    """What each answer at each θ adds to four sums, of shape (4, categories, θ)."""
    squares, variances = item.squares_and_variances
    return np.array(np.broadcast_arrays(squares, variances, squares / variances, 1.0))


def mean_squares(fit: Fit) -> MeanSquares:
    """Each item's infit and outfit at the persons' ML estimates, which extreme scores do not have."""
    estimates = scores_of(fit, "ml", quietly).theta[fit.responses.answered]
    has_one = ~np.isnan(estimates)
    (theta, levels), sums = Levels.of(estimates[has_one]), np.zeros((4, len(fit.bank)))
    # Those without an estimate go to one more level, and missing answers to a category before the first.
    cells, width = np.full(len(estimates), len(theta)), np.intp(len(theta) + 1)
    cells[has_one] = levels
    cells += width
    for i, item in enumerate(items_at(fit, theta) if len(theta) else ()):
        own = fit.estimator.answers.by_item[i] * width + cells
        counts = np.bincount(own, minlength=(len(item.p) + 1) * width).reshape(-1, width)[1:, :-1]
        sums[:, i] = mean_square_terms(item).reshape(4, -1) @ counts.ravel()
    return MeanSquares.of(sums)
