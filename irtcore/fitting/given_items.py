"""The different sets of items that persons answered. A design of booklets has far fewer than persons."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..scoring.responses import NO_ANSWER

_MOST_TO_SORT = 50_000
"""Sorting more persons would take longer than it saves, if their blanks turn out to be scattered."""


class GivenItems(NamedTuple):
    sets: Array
    """Whether each set (rows) holds each item. Among very many persons, a set may stand more than once."""
    places: Array
    """Each person's row."""

    @classmethod
    def of(cls, categories: Array) -> "GivenItems":
        if categories.min() > NO_ANSWER:
            return cls(np.ones((1, categories.shape[1]), bool), np.zeros(len(categories), int))
        given = categories > NO_ANSWER
        if len(given) > _MOST_TO_SORT:
            return cls(given, np.arange(len(given)))
        packed = np.ascontiguousarray(np.packbits(given, axis=1))
        _, firsts, places = np.unique(packed.view(f"S{packed.shape[1]}")[:, 0], True, True)
        return cls(given[firsts], places)

    def among(self, persons: Array) -> tuple[Array, Array]:
        """The rows that some of these `persons` have, and how many have each."""
        times = np.bincount(self.places[persons])
        rows = np.flatnonzero(times)
        return rows, times[rows]

    def rates(self, parts: list[Array]) -> Array:
        """For each part of the persons (rows), the share who answered each item."""
        counts = [np.einsum("s,si->i", times, self.sets[rows]) for rows, times in map(self.among, parts)]
        return np.array(counts) / [[len(part)] for part in parts]
