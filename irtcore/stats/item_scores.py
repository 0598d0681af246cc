"""A fit's items as scores, which is how the statistics of fit see them.

A category's score is its number, from 0. Under the nominal model, an option has the score that its key gives.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, distinct
from ..errors import InputError
from ..fitting.fit import Fit
from .pairwise import PairSums

_IN_A_UNIT = 1000
"""θ is rounded to so many levels in a unit, and the persons at one level are evaluated once."""


def check_is_fit(fit: Fit, taker: str) -> None:
    if not isinstance(fit, Fit):
        raise InputError(f"{taker} takes what calibrate gives, not a {type(fit).__name__}.")


def scores_by_item(fit: Fit) -> list[Array]:
    """For each item, the score of each of its categories."""
    return np.split(fit.estimator.answers.ranks, fit.grid.data.starts[1:-1])


def scores_in(fit: Fit, categories: Array) -> Array:
    """The scores of some persons' `categories`. That of a missing answer means nothing."""
    ranks, data = fit.estimator.answers.ranks, fit.grid.data
    if (ranks == fit.grid.category_of_row).all():
        return categories.astype(float)
    return ranks.astype(float).take(data.starts[:-1] + categories)


def score_pairs(fit: Fit, categories: Array) -> PairSums:
    """The sums over pairs of items of the scores of some persons' `categories`."""
    return PairSums.of_answers(categories, lambda rows: scores_in(fit, categories[rows]))


def score_curves(fit: Fit) -> tuple[Array, Array]:
    """The mean and the mean square of each item's score (rows) at each node of the fit's grid."""
    p, scores, starts = np.exp(fit.grid.log_p), fit.estimator.answers.ranks[:, None], fit.grid.data.starts
    return np.add.reduceat(scores * p, starts[:-1]), np.add.reduceat(scores**2 * p, starts[:-1])


class Levels(NamedTuple):
    theta: Array
    places: Array
    """For each person, a place in `theta`."""

    @classmethod
    def of(cls, estimates: Array) -> "Levels":
        values, places = distinct(np.rint(estimates * _IN_A_UNIT))
        return cls(values / _IN_A_UNIT, places)


class ItemAtLevels(NamedTuple):
    """An item at each of some θ. Tables have a row for each category and a column for each θ."""

    log_p: Array
    p: Array
    scores: Array

    @property
    def expected(self) -> Array:
        return self.scores @ self.p

    @property
    def squares_and_variances(self) -> tuple[Array, Array]:
        """The table of squared residuals, and their mean at each θ."""
        squares = (self.scores[:, None] - self.expected) ** 2
        return squares, (self.p * squares).sum(axis=0).clip(1e-12)


def items_at(fit: Fit, theta: Array) -> Iterator[ItemAtLevels]:
    """Each of the fit's items in turn."""
    for item, scores in zip(fit.scored_bank.values(), scores_by_item(fit), strict=True):
        log_p = item.at(theta).log_p.clip(-700)
        yield ItemAtLevels(log_p, np.exp(log_p), scores)
