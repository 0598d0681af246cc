"""The margins that M2 and C2 test in one population: each category's share, and each pair's mean product."""

from functools import cached_property

import numpy as np

from ..arrays import Array
from ..fitting.fit import Fit
from ..scoring.responses import NO_ANSWER
from .item_scores import score_curves, score_pairs

_VALUES_AT_ONCE = 4_000_000


class Margins:
    """First come the categories above 0 of the items that somebody answered, and then such pairs."""

    def __init__(self, fit: Fit, population: int, persons: Array) -> None:
        grid = fit.grid
        self.fit, self.weights, self.categories = (
            fit,
            grid.priors[population],
            grid.data.categories.take(persons, axis=0),
        )
        self._members, self.pairs = persons, score_pairs(fit, self.categories)
        is_answered = self.pairs.persons.diagonal() > 0
        self.rows = np.flatnonzero((grid.category_of_row > 0) & is_answered[grid.data.item_of_row])
        """Of the grid's table."""
        self.owners = grid.data.item_of_row[self.rows]
        self.first, self.second = np.nonzero(np.triu(self.pairs.persons, 1))
        self.items = np.hstack([[self.owners] * 2, [self.first, self.second]])
        """The two items of each margin. A category has its own item twice."""
        self.persons = self.pairs.persons[tuple(self.items)]

    def __len__(self) -> int:
        return len(self.persons)

    @cached_property
    def patterns(self) -> tuple[Array, Array]:
        """The different sets of items that were answered, and by how many persons."""
        answered = self.pairs.persons.diagonal()
        if np.isin(answered, [0, len(self.categories)]).all():
            return answered[None] > 0, np.array([len(self.categories)])
        given = self.categories > NO_ANSWER
        packed = np.ascontiguousarray(np.packbits(given, axis=1))
        _, places, times = np.unique(
            packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True
        )
        return given[places], times

    @cached_property
    def _scores(self) -> tuple[Array, Array]:
        """Each item's mean and variance at each node."""
        means, squares = score_curves(self.fit)
        return means, (squares - means**2).clip(0)

    @cached_property
    def curves(self) -> Array:
        """What each margin (rows) is at each node."""
        means, _ = self._scores
        return np.vstack([np.exp(self.fit.grid.log_p[self.rows]), means[self.first] * means[self.second]])

    def residuals(self) -> Array:
        """Observed less expected."""
        wanted = zip(self.owners, self.fit.grid.category_of_row[self.rows].tolist(), strict=True)
        by_item = self.fit.estimator.answers.by_item.take(self._members, axis=1)
        counts = [np.count_nonzero(by_item[i] == k) for i, k in wanted]
        sums = np.append(counts, self.pairs.products[self.first, self.second])
        return sums / self.persons - self.curves @ self.weights

    def of_item(self, item: int) -> tuple[Array, Array, Array]:
        """The places of an item's own margins and of its pairs, and the mean scores of its partners there."""
        pairs = np.flatnonzero((self.first == item) | (self.second == item))
        partners = self.first[pairs] + self.second[pairs] - item
        return np.flatnonzero(self.owners == item), len(self.rows) + pairs, self._scores[0][partners]

    def _covariances_of_one_person(self) -> Array:
        """The covariances of one person's margins.

        At a given θ, two margins covary only through an item that they share. The rest comes from θ.
        """
        (means, variances), weights = self._scores, self.weights
        centred = (self.curves - (self.curves @ weights)[:, None]) * np.sqrt(weights)
        found = centred @ centred.T
        for item in np.unique(self.owners).tolist():
            own, pairs, partners = self.of_item(item)
            p, scores = self.curves[own], self.fit.estimator.answers.ranks[self.rows[own], None]
            across = p * (scores - means[item]) * weights @ partners.T
            found[own[:, None], own] += np.diag(p @ weights) - p * weights @ p.T
            found[own[:, None], pairs] += across
            found[pairs[:, None], own] += across.T
            found[pairs[:, None], pairs] += partners * (variances[item] * weights) @ partners.T
        pairs = np.arange(len(self.rows), len(self))
        found[pairs, pairs] += variances[self.first] * variances[self.second] @ weights
        return found

    def covariances(self) -> Array:
        """The covariances of the observed margins under the model.

        Two covary as far as the same persons gave both.
        """
        found, (patterns, times) = self._covariances_of_one_person(), self.patterns
        if len(times) == 1:
            found /= times[0]
            return found
        # Single precision is exact for whole numbers up to 16 million.
        shared, size = np.zeros(found.shape, np.float32), max(1, _VALUES_AT_ONCE // len(self))
        for start in range(0, len(times), size):
            given, own = patterns[start : start + size], times[start : start + size, None]
            gave = (given[:, self.items[0]] & given[:, self.items[1]]).astype(np.float32)
            shared += gave.T @ (gave * own.astype(np.float32) if own.max() > 1 else gave)
        found *= shared
        found /= self.persons
        found /= self.persons[:, None]
        return found
