"""Covariances and correlations of items, each from the persons who answered both."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..arrays import Array, ratio
from ..remembering import remembered
from ..scoring.responses import NO_ANSWER, Responses
from ..threads import by_block

_ROUNDING = 1e-10
"""A variance that is no larger a share of the mean square is one of 0."""


class PairSums(NamedTuple):
    """Tables of items × items, each a sum over the persons who answered both."""

    persons: Array
    sums: Array
    squares: Array
    """These two are of the row's item."""
    products: Array

    @classmethod
    def of(cls, blocks: Iterable[tuple[Array, Array]], items: int) -> "PairSums":
        """The sums from `blocks` of persons × `items`: their values, and whether each was given."""
        persons, sums, squares, products = np.zeros((4, items, items))
        for values, given in blocks:
            if given.all():
                persons += len(values)
                sums += (np.ones(len(values)) @ values)[:, None]
                squares += (crossed := values.T @ values).diagonal()[:, None]
            else:
                values, counted = np.where(given, values, 0.0), given.astype(float)
                crossed = values.T @ values
                persons += counted.T @ counted
                sums += values.T @ counted
                squares += (values**2).T @ counted
            products += crossed
        return cls(persons, sums, squares, products)

    @classmethod
    def of_answers(cls, answers: Array, values: Callable[[slice], Array]) -> "PairSums":
        """The sums of the `values` that each run of rows of `answers` stands for, where one was given."""

        def of_block(rows: slice) -> Array:
            return np.array(cls.of([(values(rows), answers[rows] > NO_ANSWER)], answers.shape[1]))

        return cls(*reduce(np.add, by_block(of_block, answers)))

    @property
    def _centred_products(self) -> Array:
        return self.products - ratio(self.sums * self.sums.T, self.persons)

    @property
    def covariances(self) -> Array:
        """The covariances, which are NaN where fewer than two persons answered both items."""
        return ratio(self._centred_products, self.persons - 1)

    @property
    def correlations(self) -> Array:
        """The correlations.

        They are NaN where an item does not vary, or where under three persons could only give ±1.
        """
        spread = self.squares - ratio(self.sums**2, self.persons)
        spread = np.where((spread > _ROUNDING * self.squares) & (self.persons > 2), spread, np.nan)
        return (self._centred_products / np.sqrt(spread * spread.T)).clip(-1, 1)


@remembered
def pair_sums(responses: Responses) -> PairSums:
    """The pairwise sums of the codes, counted from the lowest so that large ones lose no digits."""
    codes, answers = np.subtract(responses.codes, responses.codes[0], dtype=float), responses.answers
    return PairSums.of_answers(answers, lambda rows: codes.take(answers[rows]))
