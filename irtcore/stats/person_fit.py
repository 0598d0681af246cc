"""How well each person's answers fit: lz, infit and outfit."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, ratio
from ..fitting.fit import Fit
from .item_scores import ItemAtLevels, Levels, check_is_fit, items_at
from .mean_squares import MeanSquares, mean_square_terms
from .tables import Columns

if TYPE_CHECKING:
    import pandas as pd


def _lz_terms(item: ItemAtLevels) -> Array:
    """What each answer at each θ adds to the centred log-likelihood, and to its variance."""
    centred = item.log_p - (item.p * item.log_p).sum(axis=0)
    return np.array(np.broadcast_arrays(centred, (item.p * centred**2).sum(axis=0)))


def person_fit_columns(fit: Fit) -> Columns:
    """The columns of `person_fit`, as arrays."""
    answered = fit.responses.answered
    theta, levels = Levels.of(fit.eap.theta[answered])
    sums = np.zeros((len(levels), 6))
    for item, answers in zip(items_at(fit, theta), fit.estimator.data.categories.T, strict=True):
        # A missing answer is −1, and so picks from the last category, which adds nothing.
        terms = np.zeros((len(item.p) + 1, len(theta), 6))
        terms[:-1] = np.concatenate([_lz_terms(item), mean_square_terms(item)]).transpose(1, 2, 0)
        sums += terms.reshape(-1, 6).take(answers.astype(int) * len(theta) + levels, axis=0)
    found = np.full((3, len(answered)), np.nan)
    found[:, answered] = ratio(sums[:, 0], np.sqrt(sums[:, 1])), *MeanSquares.of(sums.T[2:])
    return dict(zip(("lz", "infit", "outfit"), found, strict=True))


def person_fit(fit: Fit) -> "pd.DataFrame":
    """A row of `lz`, `infit` and `outfit` for each person, from the items answered and at the EAP score.

    With l for the log-likelihood of the answers, lz = (l − E l) / √var l, which is below 0 for unlikely ones.
    With x for a score, infit = Σ (x − E x)² / Σ var x, and outfit is the mean of (x − E x)² / var x.
    All are NaN for a person without answers.

    Drasgow, F., Levine, M. V., & Williams, E. A. (1985). Appropriateness measurement with polychotomous item
    response models and standardized indices. British Journal of Mathematical and Statistical Psychology,
    38, 67–86.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> fit = calibrate(simulate_responses(bank, 500, seed=1), "2pl")
    >>> stats.person_fit(fit).shape
    (500, 3)
    """
    import pandas as pd  # Slow to import, and only tables need it.

    check_is_fit(fit, "person_fit")
    return pd.DataFrame(person_fit_columns(fit), fit.responses.index)
