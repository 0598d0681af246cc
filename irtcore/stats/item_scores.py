"""A fit's items as scores, which is how the statistics of fit see them.

A category's score is its number, from 0. Under the nominal model, an option has the score that its key gives.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..fitting.fit import Fit
from ..scoring.responses import NO_ANSWER
from .pairwise import PairSums, blocks_of

_DECIMALS = 3
"""Of θ. Persons who then have the same θ are evaluated once."""


def check_is_fit(fit: Fit, taker: str) -> None:
    if not isinstance(fit, Fit):
        raise InputError(f"{taker} takes what calibrate gives, not a {type(fit).__name__}.")


def scores_by_item(fit: Fit) -> list[Array]:
    """For each item, the score of each of its categories."""
    return np.split(fit.estimator.answers.ranks, fit.grid.data.starts[1:-1])


def score_blocks(fit: Fit, categories: Array) -> Iterator[tuple[slice, Array, Array]]:
    """For each block of some persons' `categories`: which rows it has, their scores, and which were given."""
    scores, starts = fit.estimator.answers.ranks.astype(float), fit.grid.data.starts[:-1]
    for rows in blocks_of(categories):
        yield rows, scores[starts + categories[rows]], categories[rows] > NO_ANSWER


def score_pairs(fit: Fit, categories: Array) -> PairSums:
    """Of the scores of some persons' `categories`."""
    return PairSums.of((block[1:] for block in score_blocks(fit, categories)), len(fit.bank))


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
        return cls(*np.unique(estimates.round(_DECIMALS), return_inverse=True))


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
