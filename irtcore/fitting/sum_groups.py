"""The E-step of models in which the sum is sufficient, with one row for all who have the same sum.

Persons of one population with the same items and the same sum have log-likelihoods that differ only by a
constant. So they share a posterior, which is also that of the mean of their answers.
"""

from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..scoring.likelihood import Expectation, Likelihoods, normalise
from .given_items import GivenItems


class _Part(NamedTuple):
    """The groups of one population."""

    groups: slice
    rows: Array
    """The categories that they chose, as rows of a table."""
    shares: Array
    """Of each group (columns) in each of those categories."""


class SumGroups(NamedTuple):
    parts: list[_Part]
    sizes: Array

    def expectation(self, log_p: Array, priors: Array) -> Expectation:
        """Its log-likelihoods are the totals of the groups."""
        weights = np.empty((len(self.sizes), log_p.shape[1]), order="F")
        for part, log_prior in zip(self.parts, np.log(priors), strict=True):
            weights[part.groups] = part.shares.T @ log_p.take(part.rows, axis=0) + log_prior
        log_likelihoods, counts = normalise(weights) * self.sizes, np.zeros(log_p.shape)
        weights *= self.sizes[:, None]
        for part in self.parts:
            counts[part.rows] += part.shares @ weights[part.groups]
        populations = np.add.reduceat(weights, [part.groups.start for part in self.parts])
        return Expectation(counts, populations, log_likelihoods)


def sum_groups(data: Likelihoods, given: GivenItems, members: Array) -> SumGroups | None:
    """None if there are so many groups that an E-step over the persons costs less."""
    if len(given.sets) * int(data.starts[-1]) > data.cost:
        return None
    # Within a set of items, the blanks take the same amount off every sum.
    sums = data.categories.sum(axis=1, dtype=np.int32)
    sums -= sums.min()
    cells = members.astype(np.int64) * len(given.sets) + given.places
    _, firsts, groups, sizes = np.unique_all(cells * (sums.max() + 1) + sums)
    if len(sizes) * int(data.starts[-1]) > data.cost:
        return None
    tallies, parts = data.tallies(groups), []
    for own in starmap(slice, pairwise([0, *np.bincount(members[firsts]).cumsum().tolist()])):
        rows = np.flatnonzero(tallies[:, own] @ sizes[own])
        parts.append(_Part(own, rows, tallies[rows, own] / sizes[own]))
    return SumGroups(parts, sizes)
