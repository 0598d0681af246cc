"""The E-step of models in which the sum is sufficient, with one row for all who have the same sum.

Persons of one population with the same items and the same sum have log-likelihoods that differ only by a
constant. So they share a posterior, which is also that of the mean of their answers.
"""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from ..arrays import Array, distinct
from ..scoring.indicators import VALUES_AT_ONCE
from ..scoring.likelihood import Expectation, Likelihoods, normalise
from .given_items import GivenItems


class _Part(NamedTuple):
    """The groups of one population."""

    groups: slice
    rows: Array
    """The categories that they chose, as rows of a table."""
    shares: Array
    """The share of each group (columns) in each of those categories."""


class SumGroups(NamedTuple):
    parts: list[_Part]
    sizes: Array
    tallies: Array
    """How many persons of each group (columns) chose each category of each item (rows)."""
    places: Array
    """Each person's group."""
    examples: Array
    """One person of each group."""

    def _log_weights(self, log_p: Array, priors: Array) -> Array:
        weights = np.empty((len(self.sizes), log_p.shape[1]), order="F")
        for part, log_prior in zip(self.parts, np.log(priors), strict=True):
            weights[part.groups] = part.shares.T @ log_p.take(part.rows, axis=0) + log_prior
        return weights

    def posteriors(self, log_p: Array, priors: Array) -> Iterator[tuple[slice, Array]]:
        """For each block of groups in turn: which they are, and their weights on the nodes."""
        normalise(weights := self._log_weights(log_p, priors))
        size = max(1, VALUES_AT_ONCE // len(log_p))
        for start in range(0, len(weights), size):
            yield slice(start, start + size), weights[start : start + size]

    def expectation(self, log_p: Array, priors: Array) -> Expectation:
        """The E-step, whose log-likelihoods are the totals of the groups."""
        weights = self._log_weights(log_p, priors)
        log_likelihoods, counts = normalise(weights) * self.sizes, np.zeros(log_p.shape)
        weights *= self.sizes[:, None]
        for part in self.parts:
            counts[part.rows] += part.shares @ weights[part.groups]
        populations = np.add.reduceat(weights, [part.groups.start for part in self.parts])
        return Expectation(counts, populations, log_likelihoods)


def sum_groups(data: Likelihoods, given: GivenItems, members: Array) -> SumGroups | None:
    """The groups, or None if they are so many that an E-step over the persons costs less."""
    if len(given.sets) * int(data.starts[-1]) > data.cost:
        return None
    # Within a set of items, the blanks take the same amount off every sum.
    sums = data.categories.sum(axis=1, dtype=np.int32)
    sums -= sums.min()
    cells = members.astype(np.int64) * len(given.sets) + given.places
    _, groups = distinct(cells * (sums.max() + 1) + sums)
    sizes = np.bincount(groups)
    if len(sizes) * int(data.starts[-1]) > data.cost:
        return None
    tallies, examples, parts = data.tallies(groups), np.empty_like(sizes), []
    examples[groups] = np.arange(len(groups))
    for own in starmap(slice, pairwise([0, *np.bincount(members[examples]).cumsum().tolist()])):
        rows = np.flatnonzero(tallies[:, own] @ sizes[own])
        parts.append(_Part(own, rows, tallies[rows, own] / sizes[own]))
    return SumGroups(parts, sizes, tallies, groups, examples)
