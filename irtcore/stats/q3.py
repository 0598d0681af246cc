"""Yen's Q3, the correlation of two items' residuals."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..fitting.fit import Fit
from .item_scores import Levels, check_is_fit, items_at, scores_in
from .pairwise import PairSums
from .tables import frame_of

if TYPE_CHECKING:
    import pandas as pd


def q3_matrix(fit: Fit) -> Array:
    """The values of `q3`, as an array."""
    theta, levels = Levels.of(fit.eap.theta[fit.responses.answered])
    expected = np.column_stack([item.expected for item in items_at(fit, theta)])
    categories = fit.estimator.data.categories
    return PairSums.of_answers(
        categories, lambda rows: scores_in(fit, categories[rows]) - expected.take(levels[rows], axis=0)
    ).correlations


def q3(fit: Fit) -> "pd.DataFrame":
    """Yen's Q3 for each pair of items, as a table of items by items.

    Q3 is the correlation of x_i − E x_i with x_j − E x_j, both expected at the person's EAP score.
    It is from the persons who answered both items, and NaN if fewer than three did. Among k independent
    items it is a little below 0 on average, down to about −1 / (k − 1).

    Yen, W. M. (1984). Effects of local item dependence on the fit and equating performance of the
    three-parameter logistic model. Applied Psychological Measurement, 8, 125–145.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> fit = calibrate(simulate_responses(bank, 500, seed=1), "2pl")
    >>> round(float(stats.q3(fit).loc["q0", "q1"]), 1)
    -0.2
    """
    check_is_fit(fit, "q3")
    return frame_of(dict(zip(fit.bank.names, q3_matrix(fit), strict=True)), fit.bank.names)
