"""How well each person's answers fit: lz, infit and outfit."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, ratio
from ..fitting.fit import Fit
from .item_scores import ItemAtLevels, Levels, check_is_fit, items_at
from .mean_squares import MeanSquares, mean_square_terms

if TYPE_CHECKING:
    import pandas as pd


def _lz_terms(item: ItemAtLevels) -> Array:
    """What each answer at each θ adds to the centred log-likelihood, and to its variance."""
    centred = item.log_p - (item.p * item.log_p).sum(axis=0)
    return np.array(np.broadcast_arrays(centred, (item.p * centred**2).sum(axis=0)))


def _sums(fit: Fit, terms_of: Callable[[ItemAtLevels], Array]) -> Array:
    """Each person's sums (columns) of the terms of her answers, at her EAP score; 0 if she gave none."""
    answered = fit.responses.answered
    theta, levels = Levels.of(fit.eap.theta[answered])
    sums: Array = np.zeros(0)
    for item, answers in zip(items_at(fit, theta), fit.estimator.answers.by_item, strict=True):
        # A missing answer is −1, and so picks from a last category, which adds nothing.
        terms = np.pad(terms_of(item).transpose(1, 2, 0), [(0, 1), (0, 0), (0, 0)])
        own = terms.reshape(-1, terms.shape[2]).take(answers * np.intp(len(theta)) + levels, axis=0)
        sums = np.add(sums, own, out=own) if len(sums) else own
    found = np.zeros((sums.shape[1], len(answered)))
    found[:, answered] = sums.T
    return found


def lz_of(fit: Fit) -> Array:
    """The column `lz` of `person_fit`, as an array."""
    centred, variance = _sums(fit, _lz_terms)
    return ratio(centred, np.sqrt(variance))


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
    columns = {"lz": lz_of(fit)} | MeanSquares.of(_sums(fit, mean_square_terms))._asdict()
    return pd.DataFrame(columns, fit.responses.index)
