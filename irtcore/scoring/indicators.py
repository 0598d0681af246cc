"""Answers as matrices of zeros and ones, each with columns only for the items that its persons took."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, rows_of_each
from .responses import NO_ANSWER

VALUES_AT_ONCE = 150_000
_CELLS_OF_A_MATRIX = 5000
"""Handling one more matrix takes as long as multiplying so many cells."""
_STRAY = 0.02
"""An item that fewer of a booklet's persons answered is not in it."""


class Indicators(NamedTuple):
    """Some persons' answers, as the rows of a table of steps that add up to each person's total.

    An item's first row counts for whoever answered it. Each further row is the step from there to another
    category, and counts for whoever chose that. So an item that all answered needs one column less.
    """

    persons: Array | slice
    """The persons in rising order. A slice means all."""
    common: Array
    """The rows that count for all these persons."""
    rows: Array
    """The rows that count for some."""
    values: Array
    """A column for each of `rows`, and a last one of ones for what all have in common."""

    def within(self, run: slice) -> "Indicators":
        """The indicators of a run of persons, who are numbered from its start."""
        if isinstance(self.persons, slice):
            return self._replace(values=self.values[run])
        own = slice(*self.persons.searchsorted([run.start, run.stop]))
        return self._replace(persons=self.persons[own] - run.start, values=self.values[own])

    def totals(
        self, steps: Array, plus: Array | float, order: Literal["C", "F"]
    ) -> Iterator[tuple[Array | slice, Array, Array]]:
        """For each block of these persons: which they are, their values, and `plus` plus their `steps`.

        The next block overwrites the values.
        """
        terms = np.empty((self.values.shape[1], steps.shape[1]), steps.dtype)
        terms[:-1], terms[-1] = steps[self.rows], steps[self.common].sum(axis=0) + plus
        size = max(64, VALUES_AT_ONCE // max(terms.shape))
        # Fresh memory for each block would take as long as the product.
        room = np.empty(self.values[:size].shape, steps.dtype)
        for start in range(0, len(self.values), size):
            block, values = slice(start, start + size), room[: len(self.values) - start]
            values[:] = self.values[block]
            sums = np.empty((len(values), steps.shape[1]), steps.dtype, order=order)
            persons = block if isinstance(self.persons, slice) else self.persons[block]
            yield persons, values, np.matmul(values, terms, out=sums)


def _of_persons(categories: Array, starts: Array, persons: Array | slice) -> Indicators:
    own, items = categories[persons], np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    common = starts[:-1][own.min(axis=0, initial=0) > NO_ANSWER]
    is_needed = (own.max(axis=0, initial=NO_ANSWER) > NO_ANSWER)[items]
    is_needed[common] = False
    rows = np.flatnonzero(is_needed)
    wanted, answers = (rows - starts[items[rows]]).astype(np.int8), own.take(items[rows], axis=1)
    values = np.ones((len(own), len(rows) + 1), bool)
    if not wanted.all():  # Any answer counts for an item's first row.
        np.minimum(answers, np.where(wanted, np.iinfo(np.int8).max, wanted), out=answers)
    np.equal(answers, wanted, out=values[:, :-1])
    return Indicators(persons, common, rows, values)


def _without_strays(categories: Array, booklets: Array) -> list[Array]:
    """The persons of each booklet, and last all those who also answered an item outside their own."""
    kept, strays = [], []
    for persons in rows_of_each(booklets):
        given = categories[persons] > NO_ANSWER
        counts = given.sum(axis=0, dtype=np.int32)
        is_stray = given[:, (counts > 0) & (counts < _STRAY * len(persons))].any(axis=1)
        kept.append(persons[~is_stray])
        strays.append(persons[is_stray])
    return [persons for persons in [*kept, np.sort(np.concatenate(strays))] if len(persons)]


def cost_of(matrices: list[Indicators]) -> int:
    return sum(own.values.size + _CELLS_OF_A_MATRIX for own in matrices)


def indicators_of(categories: Array, starts: Array, booklets: Array | None) -> list[Indicators]:
    """One matrix for each of the `booklets`, or one for all persons if that costs less."""
    is_missed = categories.min(axis=0, initial=0) == NO_ANSWER
    if booklets is not None and booklets.any() and is_missed.any():
        apart = [_of_persons(categories, starts, own) for own in _without_strays(categories, booklets)]
        cells_as_one = len(categories) * (starts[-1] - (~is_missed).sum())
        if cost_of(apart) < cells_as_one:
            return apart
    return [_of_persons(categories, starts, slice(None))]
