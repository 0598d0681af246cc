"""Covariances and correlations of items, each from the persons who answered both."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, ratio
from ..scoring.responses import NO_ANSWER, Responses

_VALUES_AT_ONCE = 500_000
_ROUNDING = 1e-10
"""A variance that is no larger a share of the mean square is one of 0."""


class PairSums(NamedTuple):
    """Each is items × items, and a sum over the persons who answered both."""

    persons: Array
    sums: Array
    squares: Array
    """These two are of the row's item."""
    products: Array

    @classmethod
    def of(cls, blocks: Iterable[tuple[Array, Array]], items: int) -> "PairSums":
        """From `blocks` of persons × `items`: their values, and whether each was given."""
        persons, sums, squares, products = np.zeros((4, items, items))
        for values, given in blocks:
            if given.all():
                persons += len(values)
                sums += values.sum(axis=0)[:, None]
                squares += np.einsum("ni,ni->i", values, values)[:, None]
            else:
                values, counted = np.where(given, values, 0.0), given.astype(float)
                persons += counted.T @ counted
                sums += values.T @ counted
                squares += (values**2).T @ counted
            products += values.T @ values
        return cls(persons, sums, squares, products)

    @property
    def _centred_products(self) -> Array:
        return self.products - ratio(self.sums * self.sums.T, self.persons)

    @property
    def covariances(self) -> Array:
        """NaN where fewer than two persons answered both items."""
        return ratio(self._centred_products, self.persons - 1)

    @property
    def correlations(self) -> Array:
        """NaN where an item does not vary, and for fewer than three persons, who could only give ±1."""
        spread = self.squares - ratio(self.sums**2, self.persons)
        spread = np.where((spread > _ROUNDING * self.squares) & (self.persons > 2), spread, np.nan)
        return (self._centred_products / np.sqrt(spread * spread.T)).clip(-1, 1)


def blocks_of(answers: Array) -> Iterator[slice]:
    """Runs of the rows of `answers` that take little memory as floats."""
    size = max(1, _VALUES_AT_ONCE // answers.shape[1])
    return (slice(start, start + size) for start in range(0, len(answers), size))


def pair_sums(responses: Responses) -> PairSums:
    """Of the codes, counted from the lowest so that large ones lose no digits."""
    codes, answers = np.subtract(responses.codes, responses.codes[0], dtype=float), responses.answers
    blocks = ((codes[answers[rows]], answers[rows] > NO_ANSWER) for rows in blocks_of(answers))
    return PairSums.of(blocks, len(responses.items))
