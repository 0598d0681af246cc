"""The clusters of items that each measure a trait beyond chance, and how closely those traits go together."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..numerals import number
from ..stats.item_clusters import ClusterCorrelations, main_axis, partition, principal_axes
from ..stats.marchenko_pastur import eigenvalues_beyond_chance
from ..stats.residual_correlations import ResidualCorrelations
from ..ties import first_largest
from .findings import critical_z

ONE_TRAIT = 0.7
"""Traits that correlate so much, once measurement error is allowed for, count as one."""
FEWEST_ITEMS = 3
_OVERFIT = 4
"""With as many items as persons, a fit's own noise lifts an eigenvalue by up to so much."""


class Clusters(NamedTuple):
    members: list[Array]
    """The positions of each trait's items, in the order of the test."""
    judge: ClusterCorrelations

    @property
    def sizes(self) -> Array:
        return np.array(list(map(len, self.members)))

    @property
    def correlations(self) -> Array:
        """The correlations of the clusters' traits."""
        between = np.eye(len(self.members))
        for j, k in combinations(range(len(between)), 2):
            between[j, k] = between[k, j] = self.judge.between(self.members[j], self.members[k])
        return between

    @property
    def span(self) -> str:
        """The range of their correlations, in words."""
        others = self.correlations[np.triu_indices(len(self.members), 1)]
        return " to ".join(dict.fromkeys([number(others.min()), number(others.max())]))

    @property
    def purity(self) -> float:
        """The share of the items' common variance that lies along the axes of their own clusters."""
        loadings = self.judge.loadings
        along = sum(((loadings[own] @ main_axis(loadings[own])) ** 2).sum() for own in self.members)
        return float(along / (loadings**2).sum())

    def only(self, members: Sequence[Array]) -> "Clusters":
        return Clusters(sorted(members, key=min), self.judge)

    def joined(self, limit: float, *, either_way: bool = True) -> "Clusters":
        """The clusters with the closest two made one, again and again, until no two reach the `limit`."""
        between = np.triu(np.abs(self.correlations) if either_way else self.correlations, 1)
        j, k = divmod(int(first_largest(between.ravel())), len(between))
        if between[j, k] < limit:
            return self
        others = [own for i, own in enumerate(self.members) if i not in (j, k)]
        both = np.union1d(self.members[j], self.members[k])
        return self.only([both, *others]).joined(limit, either_way=either_way)

    def taking_in(self, extras: Sequence[Array]) -> "Clusters":
        """The clusters with each of these sets of items put, whole, into the one that is closest to it."""
        members, closeness = list(self.members), np.abs(self.judge.correlations)
        for own in extras:
            k = int(first_largest([closeness[np.ix_(own, x)].mean() for x in self.members]))
            members[k] = np.union1d(members[k], own)
        return self.only(members)

    def completed(self) -> "Clusters":
        """The clusters with each item that is in none put into the one that it points along."""
        loadings = self.judge.loadings
        nearest = first_largest(np.abs(loadings @ np.array([main_axis(loadings[x]) for x in self.members]).T))
        for k, own in enumerate(self.members):
            nearest[own] = k
        return self.only([np.flatnonzero(nearest == k) for k in range(len(self.members))])


def dimensions_of(structure: ResidualCorrelations, persons: int) -> int:
    """How many axes are worth a look. Any clusters along them must pass further tests."""
    of_some_size = int((np.linalg.eigvalsh(structure.residuals) > 0.15).sum())
    # A fit takes some chance out of its residuals, and one to few persons puts its own errors into them.
    margin = _OVERFIT * structure.answered / persons - 0.3
    more = min(int((eigenvalues_beyond_chance(structure.residuals, structure) > margin).sum()), of_some_size)
    return max(min(1 + more, len(structure.loadings) // FEWEST_ITEMS), 1)


def is_a_trait(judge: ClusterCorrelations, own: Array, comparisons: int) -> bool:
    within, error = judge.within(own)
    return len(own) >= FEWEST_ITEMS and within > max(0.04, critical_z(comparisons) * error)


def judge_of(structure: ResidualCorrelations, dimensions: int) -> ClusterCorrelations:
    return ClusterCorrelations(structure, principal_axes(structure.correlations, dimensions))


def clusters_along(structure: ResidualCorrelations, dimensions: int) -> Clusters:
    """The traits that so many principal axes show. All the items are one cluster if they show none."""
    judge, items = judge_of(structure, dimensions), len(structure.loadings)
    found = Clusters(partition(judge.loadings, dimensions), judge)
    while len(sound := [own for own in found.members if is_a_trait(judge, own, items**2)]) > 1:
        if len(sound) < len(found.members):
            found = found.only(sound).completed()
        elif len((found := found.only(sound).joined(ONE_TRAIT)).members) == len(sound):
            return found
    return found.only([np.arange(items)])
