"""The eigenvalues that unrelated items would give (Horn, 1965)."""

import numpy as np

from ..arrays import Array, rows_of_each
from ..fitting.booklets import find_booklets
from .pairwise import PairSums

_DRAWS, _QUANTILE = 40, 0.95
_MOST_PRODUCTS = 100_000_000
"""Persons × items², up to which incomplete answers are drawn one by one."""


def _by_booklet(given: Array) -> list[tuple[Array, Array]]:
    """For each booklet: its items, and which of them each of its persons answered."""
    parts = (given[persons] for persons in rows_of_each(find_booklets(given.astype(np.int8) - 1)))
    return [(np.flatnonzero(own.any(axis=0)), own[:, own.any(axis=0)]) for own in parts]


def _drawn_by_person(booklets: list[tuple[Array, Array]], count: int, random: np.random.Generator) -> Array:
    """The correlations of a `count` of items."""
    sums = np.zeros((len(PairSums._fields), count, count))
    for items, given in booklets:
        values = np.zeros(given.shape)
        values[given] = random.standard_normal(np.count_nonzero(given))
        sums[:, items[:, None], items] += PairSums.of([(values, given)], len(items))
    return PairSums(*sums).correlations


def _drawn_at_once(count: int, persons: Array, random: np.random.Generator) -> Array:
    """Random covariances by Bartlett's decomposition, whose cost does not grow with the `count` of persons.

    A pair that fewer `persons` answered has its correlation widened to their standard error.
    """
    rows = np.arange(min(count - 1, len(persons)))
    root = np.triu(random.standard_normal((len(rows), len(persons))))
    root[rows, rows] = np.sqrt(random.chisquare(count - 1 - rows))
    root /= np.linalg.norm(root, axis=0)
    return root.T @ root * np.sqrt((count - 1) / np.maximum(persons - 1, 1))


def chance_eigenvalues(given: Array, persons: Array, is_known: Array) -> Array:
    """The 95th percentile of each eigenvalue, largest first, for normal answers wherever some were `given`.

    `persons` answered each pair of items, and `is_known` says which pairs have a correlation.
    """
    random, found = np.random.default_rng(0), []
    by_person = given.size * given.shape[1] <= _MOST_PRODUCTS and not given.all()
    booklets = _by_booklet(given) if by_person else []
    for _ in range(_DRAWS):
        if by_person:
            drawn = _drawn_by_person(booklets, len(persons), random)
        else:
            drawn = _drawn_at_once(len(given), persons, random)
        drawn = np.where(is_known, np.nan_to_num(drawn), 0)
        np.fill_diagonal(drawn, 1)
        found.append(np.linalg.eigvalsh(drawn)[::-1])
    return np.quantile(found, _QUANTILE, axis=0)
