"""Every person's likelihood over a grid of θ, as one matrix product for each block of persons."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..threads import in_threads
from .responses import NO_ANSWER

_VALUES_AT_ONCE = 150_000
PERSONS_IN_A_PART = 12_500


class Expectation(NamedTuple):
    """The E-step's result."""

    counts: Array
    """The expected number of persons at each node (columns) in each category of each item (rows)."""
    populations: Array
    """The expected number of persons at each node (columns) in each population (rows)."""
    log_likelihoods: Array
    """For each person."""

    @property
    def nodes(self) -> Array:
        """The expected number of persons at each node."""
        return self.populations.sum(axis=0)


class Likelihoods:
    """Tables here have one row for each category of each item, in order, and one column for each node."""

    def __init__(self, categories: Array, n_categories: Sequence[int]) -> None:
        self.categories = categories
        self.starts = np.cumsum([0, *n_categories])
        self.item_of_row = np.repeat(np.arange(len(n_categories)), n_categories)
        # An item that all answered needs no column for category 0, which halves the work for 0/1 items.
        self._implied = self.starts[:-1][categories.min(axis=0, initial=0) > NO_ANSWER]
        self._kept = np.setdiff1d(np.arange(self.starts[-1]), self._implied)
        owners = self.item_of_row[self._kept]
        self._indicators = np.empty((len(categories), len(owners) + 1), bool)
        wanted = (self._kept - self.starts[owners]).astype(np.int8)
        np.equal(categories.take(owners, axis=1), wanted, out=self._indicators[:, :-1])
        self._indicators[:, -1] = True  # For what all persons have in common.

    @property
    def parts(self) -> list[tuple[slice, "Likelihoods"]]:
        """Runs of persons that are each worth a thread: which they are, and their answers."""
        count, parts = max(1, -(-len(self.categories) // PERSONS_IN_A_PART)), []
        for start, end in pairwise(len(self.categories) * k // count for k in range(count + 1)):
            part, persons = copy(self), slice(start, end)
            part.categories, part._indicators = self.categories[persons], self._indicators[persons]
            parts.append((persons, part))
        return parts

    def rows_of(self, positions: Array, n_categories: int) -> Array:
        """The table rows of some items, of shape (categories, items)."""
        return self.starts[positions] + np.arange(n_categories)[:, None]

    def blocks(
        self, table: Array, order: Literal["C", "F"] = "C", plus: Array | float = 0.0
    ) -> Iterator[tuple[slice, Array, Array]]:
        """For each block of persons: which they are, their indicators, and the sum of their rows of
        `table` and of `plus`, in the table's precision.
        """
        baseline = np.zeros((len(self.starts) - 1, table.shape[1]), table.dtype)
        baseline[self.item_of_row[self._implied]] = table[self._implied]
        terms = np.vstack(
            [table[self._kept] - baseline[self.item_of_row[self._kept]], baseline.sum(axis=0) + plus]
        )
        size = max(64, _VALUES_AT_ONCE // max(terms.shape))
        for start in range(0, len(self.categories), size):
            persons = slice(start, start + size)
            indicators = self._indicators[persons].astype(table.dtype)
            sums = np.empty((len(indicators), table.shape[1]), table.dtype, order=order)
            yield persons, indicators, np.matmul(indicators, terms, out=sums)

    def posteriors(
        self, log_p: Array, priors: Array, members: Array
    ) -> Iterator[tuple[slice, Array, Array, Array]]:
        """For each block of persons: which they are, their indicators, posteriors and log-likelihoods.

        `priors` has a row of weights for each population, and `members` gives each person's row.
        """
        log_priors = np.log(priors).astype(log_p.dtype, order="F")
        # Subnormal numbers would slow the next product a hundredfold.
        floor = np.log(np.finfo(log_p.dtype).tiny) / 3
        # With each node's values side by side, sums over a few nodes are several times faster.
        for persons, indicators, weights in self.blocks(log_p, "F", log_priors[0] * (len(priors) == 1)):
            if len(priors) > 1:
                weights += log_priors[members[persons]]
            top = weights.max(axis=1, keepdims=True)
            weights -= top
            np.exp(weights.clip(floor, 0, out=weights), out=weights)
            totals = weights.sum(axis=1, keepdims=True)
            weights *= 1 / totals
            yield persons, indicators, weights, (top + np.log(totals, dtype=float))[:, 0]

    def expectation(
        self, log_p: Array, priors: Array, members: Array, times: Array | None = None
    ) -> Expectation:
        """With `times`, each row of answers stands for so many persons."""

        def of_part(part: tuple[slice, Likelihoods]) -> Expectation:
            persons, data = part
            return data._expectation(
                log_p, priors, members[persons], times if times is None else times[persons]
            )

        counts, populations, log_likelihoods = np.zeros(log_p.shape), np.zeros(priors.shape), []
        for found in in_threads(of_part, self.parts):
            counts += found.counts
            populations += found.populations
            log_likelihoods.append(found.log_likelihoods)
        return Expectation(counts, populations, np.concatenate(log_likelihoods))

    def _expectation(self, log_p: Array, priors: Array, members: Array, times: Array | None) -> Expectation:
        kept, populations = np.zeros((len(self._kept) + 1, log_p.shape[1])), np.zeros(priors.shape)
        log_likelihoods, cells = [], np.arange(priors.size).reshape(priors.shape)
        for persons, indicators, weights, own in self.posteriors(log_p, priors, members):
            if times is not None:
                weights *= times[persons, None]
            kept += indicators.T @ weights
            if len(priors) > 1:
                found = np.bincount(cells[members[persons]].ravel(), weights.ravel(), cells.size)
                populations += found[cells]
            log_likelihoods.append(own)
        counts = np.zeros(log_p.shape)
        counts[self._kept], nodes = kept[:-1], kept[-1:]
        others = np.add.reduceat(counts, self.starts[:-1])[self.item_of_row[self._implied]]
        counts[self._implied] = np.maximum(nodes - others, 0)
        return Expectation(counts, populations if len(priors) > 1 else nodes, np.concatenate(log_likelihoods))
