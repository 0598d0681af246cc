"""Every person's likelihood over a grid of θ, as one matrix product for each block of persons."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, cast

import numpy as np

from ..arrays import Array, rows_of_each
from ..threads import in_threads
from .indicators import VALUES_AT_ONCE, cost_of, indicators_of
from .responses import NO_ANSWER

PERSONS_IN_A_PART = 12_500
_FULLEST = 32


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


def normalise(weights: Array) -> Array:
    """Turn rows of log weights into posteriors in place, and give the log of each row's total."""
    top = weights.max(axis=1, keepdims=True)
    weights -= top
    # Subnormal numbers would slow the next product a hundredfold.
    np.exp(weights.clip(math.log(np.finfo(weights.dtype).tiny) / 3, 0, out=weights), out=weights)
    totals = weights.sum(axis=1, keepdims=True)
    weights *= 1 / totals
    return (top + np.log(totals, dtype=float))[:, 0]


def _only_one(numbers: Array) -> int | None:
    return None if np.count_nonzero(numbers - numbers[0]) else int(numbers[0])


class Likelihoods:
    """The likelihoods of many persons' answers over a grid of θ.

    Tables here have one row for each category of each item, in order, and one column for each node.

    `booklets` numbers the persons who took about the same items, so that no time goes into the others.
    """

    def __init__(self, categories: Array, n_categories: Sequence[int], booklets: Array | None = None) -> None:
        self.categories, self.booklets = categories, booklets
        self.starts = np.cumsum([0, *n_categories])
        self.item_of_row = np.repeat(np.arange(len(n_categories)), n_categories)
        self._indicators = indicators_of(categories, self.starts, booklets)

    def only(self, persons: Array | slice) -> "Likelihoods":
        booklets = None if self.booklets is None else self.booklets[persons]
        return Likelihoods(self.categories[persons], np.diff(self.starts).tolist(), booklets)

    @property
    def parts(self) -> list[tuple[slice, "Likelihoods"]]:
        """Runs of persons that are each worth a thread: which they are, and their answers."""
        count, parts = -(-len(self.categories) // PERSONS_IN_A_PART), []
        if count < 2:
            return [(slice(0, len(self.categories)), self)]
        for start, end in pairwise(len(self.categories) * k // count for k in range(count + 1)):
            part, persons = copy(self), slice(start, end)
            part.categories = self.categories[persons]
            part.booklets = None if self.booklets is None else self.booklets[persons]
            inside = (own.within(persons) for own in self._indicators)
            part._indicators = [own for own in inside if len(own.values)]
            parts.append((persons, part))
        return parts

    @cached_property
    def fullest(self) -> Array:
        """Which items (columns) were answered by a few persons who have the most answers of their booklet."""
        if self.categories.min(initial=0) > NO_ANSWER:
            return np.ones((1, self.categories.shape[1]), bool)
        counts = (self.categories > NO_ANSWER).sum(axis=1, dtype=np.int32)
        booklets = rows_of_each(np.zeros_like(counts) if self.booklets is None else self.booklets)
        most = 1 + _FULLEST // len(booklets)
        chosen = [own[np.argsort(-counts[own], kind="stable")[:most]] for own in booklets]
        return self.categories[np.concatenate(chosen)] > NO_ANSWER

    @property
    def cost(self) -> int:
        """How long a pass over all persons takes, as the cells of one matrix that would take as long."""
        return cost_of(self._indicators)

    def tallies(self, groups: Array) -> Array:
        """How many persons of each of the `groups` (columns) chose each category of each item (rows)."""
        counts = np.zeros((self.starts[-1], groups.max() + 1))
        for booklet in self._indicators:
            own = groups[booklet.persons]
            # In blocks, since the sum makes a copy that is four times as large.
            for order in np.array_split(
                own.argsort(), min(len(own), 1 + booklet.values.size // VALUES_AT_ONCE)
            ):
                firsts = np.flatnonzero(np.diff(own[order], prepend=-1))
                found = np.add.reduceat(booklet.values[order], firsts, dtype=np.int32).T
                counts[booklet.rows[:, None], own[order[firsts]]] += found[:-1]
                counts[booklet.common[:, None], own[order[firsts]]] += found[-1]
        return self._by_category(counts)

    def _by_category(self, counts: Array) -> Array:
        """Put right, in place, counts in which an item's first row has all who answered it."""
        firsts, sizes = self.starts[:-1], np.diff(self.starts)
        for category in range(1, sizes.max()):
            counts[firsts[sizes > category]] -= counts[firsts[sizes > category] + category]
        return counts.clip(0, out=counts)

    def rows_of(self, positions: Array, n_categories: int) -> Array:
        """The table rows of some items, of shape (categories, items)."""
        return self.starts[positions] + np.arange(n_categories)[:, None]

    def _steps(self, table: Array) -> Array:
        """The table as `Indicators` read it."""
        firsts = table[self.starts[:-1]]
        steps = table - firsts[self.item_of_row]
        steps[self.starts[:-1]] = firsts
        return steps

    def blocks(
        self, table: Array, order: Literal["C", "F"] = "C", plus: Array | float = 0.0
    ) -> Iterator[tuple[slice, Array, Array]]:
        """For each block of persons: which they are, their categories, and the sum of their rows of
        `table` and of `plus`, in the table's precision.
        """
        steps, first = self._steps(table), self._indicators[0]
        if isinstance(first.persons, slice):
            for persons, _, sums in first.totals(steps, plus, order):
                yield cast(slice, persons), self.categories[persons], sums
            return
        size = max(64, VALUES_AT_ONCE // max(table.shape[1], self.categories.shape[1]))
        for start in range(0, len(self.categories), size):
            run = slice(start, start + size)
            sums = np.empty((len(self.categories[run]), table.shape[1]), table.dtype, order=order)
            for booklet in self._indicators:
                for persons, _, found in booklet.within(run).totals(steps, plus, order):
                    sums[persons] = found
            yield run, self.categories[run], sums

    def posteriors(
        self, log_p: Array, priors: Array, members: Array
    ) -> Iterator[tuple[slice, Array, Array, Array]]:
        """For each block of persons: which they are, their categories, posteriors and log-likelihoods.

        `priors` has a row of weights for each population, and `members` gives each person's row.
        """
        log_priors = np.log(priors).astype(log_p.dtype, order="F")
        # With each node's values side by side, sums over a few nodes are several times faster.
        for persons, categories, weights in self.blocks(log_p, "F", log_priors[0] * (len(priors) == 1)):
            if len(priors) > 1:
                weights += log_priors[members[persons]]
            yield persons, categories, weights, normalise(weights)

    def expectation(
        self, log_p: Array, priors: Array, members: Array, times: Array | None = None
    ) -> Expectation:
        """The E-step. With `times`, each row of answers stands for so many persons."""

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
        steps, log_priors = self._steps(log_p), np.log(priors).astype(log_p.dtype, order="F")
        counts, populations = np.zeros(log_p.shape), np.zeros(priors.shape)
        log_likelihoods, cells = np.empty(len(self.categories)), np.arange(priors.size).reshape(priors.shape)
        for booklet in self._indicators:
            # The prior of persons from one population is one more thing that they have in common.
            only = _only_one(members[booklet.persons]) if len(priors) > 1 else 0
            shared = 0 if only is None else log_priors[only]
            found = np.zeros((len(booklet.rows) + 1, log_p.shape[1]))
            for persons, values, weights in booklet.totals(steps, shared, "F"):
                if only is None:
                    weights += log_priors[members[persons]]
                log_likelihoods[persons] = normalise(weights)
                if times is not None:
                    weights *= times[persons, None]
                found += values.T @ weights
                if only is None:
                    populations += np.bincount(cells[members[persons]].ravel(), weights.ravel(), cells.size)[
                        cells
                    ]
            counts[booklet.rows] += found[:-1]
            counts[booklet.common] += found[-1]
            if only is not None:
                populations[only] += found[-1]
        return Expectation(self._by_category(counts), populations, log_likelihoods)
