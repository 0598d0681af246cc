"""The traits that the items measure: clusters of items, and how closely their traits go together."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..numerals import number
from ..progress import stage
from ..stats.item_clusters import ClusterCorrelations, main_axis, partition, principal_axes
from ..stats.marchenko_pastur import eigenvalues_beyond_chance
from ..stats.residual_correlations import ResidualCorrelations, residual_correlations
from ..ties import first_largest
from . import fits
from .evidence import Evidence, once
from .findings import Case, Finding, Remedy, Severity, critical_z

ONE_TRAIT = 0.7
"""Traits that correlate so much, once measurement error is allowed for, count as one."""
MAIN_SHARE = 0.8
"""If one trait holds so much of the items, or of the true sum's variance, the rest are minor extras."""
_RELATED = 0.4
"""A small cluster that correlates less than this with the main one is no extra, but another test."""
_FEWEST_ITEMS, _MOST_TRAITS = 3, 15


class Traits(NamedTuple):
    clusters: list[Array]
    """The positions of each trait's items, in the order of the test."""
    correlations: Array

    @property
    def are_several_scales(self) -> bool:
        """Whether they are more than one trait with minor extras, or with most of its variance in common."""
        if len(self.clusters) < 2:
            return False
        sizes, between = np.array(list(map(len, self.clusters))), np.abs(self.correlations)
        main, shared = int(sizes.argmax()), between[np.triu_indices(len(sizes), 1)].mean()
        is_general = shared * sizes.sum() ** 2 >= MAIN_SHARE * sizes @ between @ sizes
        return not (
            is_general or (sizes[main] >= MAIN_SHARE * sizes.sum() and between[main].min() >= _RELATED)
        )

    @property
    def span(self) -> str:
        """The range of their correlations, in words."""
        others = self.correlations[np.triu_indices(len(self.clusters), 1)]
        return " to ".join(dict.fromkeys([number(others.min()), number(others.max())]))


@once
def correlations(evidence: Evidence) -> ResidualCorrelations:
    progress = stage(evidence.progress, 0.74, 0.78, "Looking for several traits")
    return residual_correlations(fits.for_dimensionality(evidence).grid, progress)


def _dimensions(structure: ResidualCorrelations) -> int:
    of_some_size = int((np.linalg.eigvalsh(structure.residuals) > 0.15).sum())
    # A fit has taken some chance out of its residuals, and any clusters must pass further tests.
    more = min(int((eigenvalues_beyond_chance(structure.residuals, structure) > -0.3).sum()), of_some_size)
    return min(1 + more, len(structure.loadings) // _FEWEST_ITEMS, _MOST_TRAITS)


def _is_a_trait(judge: ClusterCorrelations, own: Array) -> bool:
    within, error = judge.within(own)
    return len(own) >= _FEWEST_ITEMS and within > max(0.04, critical_z(len(judge.loadings) ** 2) * error)


@once
def traits(evidence: Evidence) -> Traits:
    structure = correlations(evidence)
    everything = Traits([np.arange(len(structure.loadings))], np.ones((1, 1)))
    if (dimensions := _dimensions(structure)) < 2:
        return everything
    loadings = principal_axes(structure.correlations, dimensions)
    judge, clusters = ClusterCorrelations(structure, loadings), partition(loadings, dimensions)
    while True:
        scales = sorted((own for own in clusters if _is_a_trait(judge, own)), key=min)
        if len(scales) < 2:
            return everything
        if len(scales) < len(clusters):
            axes = np.array([main_axis(loadings[own]) for own in scales])
            nearest = first_largest(np.abs(loadings @ axes.T))
            for k, own in enumerate(scales):
                nearest[own] = k
            clusters = [np.flatnonzero(nearest == k) for k in range(len(scales))]
            continue
        between = np.eye(len(scales))
        for j, k in combinations(range(len(scales)), 2):
            between[j, k] = between[k, j] = judge.between(scales[j], scales[k])
        j, k = divmod(int(first_largest(np.triu(np.abs(between), 1).ravel())), len(scales))
        if abs(between[j, k]) < ONE_TRAIT:
            return Traits(scales, between)
        clusters = [np.union1d(scales[j], scales[k]), *(x for i, x in enumerate(scales) if i not in (j, k))]


def _titles(sets: Sequence[Sequence[str]]) -> list[str]:
    """The stems of the items' names, if they tell the scales apart."""
    every = [{name.rstrip("0123456789 _.-") for name in names} for names in sets]
    stems = [min(own) if len(own) == 1 else "" for own in every]
    are_telling = all(stems) and len(set(stems)) == len(stems) and max(map(len, stems)) <= 20
    return [f"scale {stem if are_telling else k}" for k, stem in enumerate(stems, 1)]


def traits_finding(evidence: Evidence, kind: str, title: str, meaning: str, severity: Severity) -> Finding:
    """A finding that lists the items of each trait, and offers to fit it."""
    sets = [[evidence.responses.items[i] for i in own] for own in traits(evidence).clusters]
    titled = dict(zip(_titles(sets), sets, strict=True))
    return Finding(
        kind,
        title,
        meaning,
        [Case("", f"{x[0].upper()}{x[1:]}: {', '.join(names)}") for x, names in titled.items()],
        f"clusters of {_FEWEST_ITEMS} or more items measure traits that correlate below {ONE_TRAIT}.",
        severity,
        [Remedy(f"Fit {x}", {"items": names}) for x, names in titled.items()],
        sets,
    )
