"""Is it one trait? Clusters of items, and how closely their traits go together."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from ..arrays import Array
from ..numerals import number
from ..ties import first_largest
from .findings import Case, Finding, Remedy, Weight, critical_z
from .residuals import Structure

ONE_TRAIT = 0.7
"""Traits that correlate so much, once measurement error is allowed for, count as one."""
MAIN_SHARE = 0.8
"""If one trait holds so much of the items, or of the true sum's variance, the rest are minor extras."""
_RELATED = 0.4
"""A small cluster that correlates less than this with the main one is no extra, but another test."""
_FEWEST_ITEMS, _MOST_TRAITS = 3, 15


def _beyond_chance(correlations: Array, structure: Structure, margin: float) -> int:
    """For p items and n persons, chance eigenvalues end at 2 √p + p / √n (Marchenko and Pastur)."""
    z = (correlations - np.diag(np.diag(correlations))) / structure.errors
    partners = np.isfinite(structure.errors).sum(axis=1).max() - 1
    # The last term comes from three items that one person answered, which a random draw seldom gives.
    linked = min(partners, structure.answered) if structure.is_thin.any() else partners
    edge = 2 * np.sqrt(partners) + linked / np.sqrt(structure.persons)
    return int((np.linalg.eigvalsh(z) > edge + margin).sum())


def _dimensions(structure: Structure) -> int:
    of_some_size = int((np.linalg.eigvalsh(structure.residuals) > 0.15).sum())
    # A fit has taken some chance out of its residuals, and any clusters must pass further tests.
    more = min(_beyond_chance(structure.residuals, structure, -0.3), of_some_size)
    return min(1 + more, len(structure.loadings) // _FEWEST_ITEMS, _MOST_TRAITS)


def unrelated(structure: Structure) -> list[Finding]:
    if _beyond_chance(structure.correlations, structure, 1):
        return []
    return [
        Finding(
            "unrelated",
            "The items show nothing in common",
            "The answers to one item say no more about the others than chance would. There may be too few"
            " persons. Otherwise, check that the columns are the items, that options were scored by the right"
            " key, and that each row is one person.",
            [Case("", f"A typical pair of items was answered by {structure.persons:,.0f} persons")],
            "the items' correlations, taken together, are no larger than those of random answers.",
            Weight.BLOCKS,
        )
    ]


def _loadings(correlations: Array, dimensions: int) -> Array:
    """Principal axes."""
    reduced = correlations.copy()
    for _ in range(6):
        values, vectors = np.linalg.eigh(reduced)
        loadings = vectors[:, -dimensions:] * np.sqrt(values[-dimensions:].clip(0))
        np.fill_diagonal(reduced, (loadings**2).sum(axis=1).clip(max=0.95))
    return loadings


def _main_axis(loadings: Array) -> Array:
    return np.linalg.svd(loadings, full_matrices=False)[2][0]


def _partition(loadings: Array, count: int) -> list[Array]:
    """Items by the direction of their loadings, whichever way they point along it."""
    axes, left = [], loadings
    for _ in range(count):
        longest = left[place := first_largest(np.linalg.norm(left, axis=1))]
        axes.append(loadings[place])
        left = left - np.outer(left @ longest, longest) / max(longest @ longest, 1e-12)
    for _ in range(10):
        directions = np.array([axis / max(np.linalg.norm(axis), 1e-12) for axis in axes])
        nearest = first_largest(np.abs(loadings @ directions.T))
        clusters = [np.flatnonzero(nearest == k) for k in np.unique(nearest)]
        axes = [_main_axis(loadings[own]) for own in clusters]
    return clusters


class _Clusters:
    def __init__(self, structure: Structure, loadings: Array) -> None:
        self.structure, self.loadings, self.correlations = structure, loadings, structure.correlations

    def _weights(self, own: Array) -> Array:
        """Items that run backwards count with their sign, and those with hardly any loading not at all."""
        along = self.loadings[own] @ _main_axis(self.loadings[own])
        # An axis may come out pointing either way, so most items set its direction, or else the first.
        along *= np.sign(np.sign(along).sum()) or np.sign(along[0])
        return np.sign(along) * (np.abs(along) > np.median(np.abs(along)) / 3)

    def _mean(self, first: Array, second: Array) -> tuple[float, float]:
        """Of the correlations between or within clusters, and its standard error if they were independent."""
        weights, cells = np.outer(self._weights(first), self._weights(second)), np.ix_(first, second)
        errors = self.structure.errors[cells]
        used = (weights != 0) & np.isfinite(errors) & (first[:, None] != second)
        values, errors = (weights * self.correlations[cells])[used], errors[used]
        if first is second:
            # Without the closest pair, which may only repeat each other. Each pair is there twice.
            values, errors = np.sort(values)[:-2], errors * np.sqrt(2)
        if not len(values):
            return np.nan, np.inf
        return float(values.mean()), float(np.sqrt((errors**2).mean() / len(values)))

    def is_a_trait(self, own: Array) -> bool:
        within, error = self._mean(own, own)
        return len(own) >= _FEWEST_ITEMS and within > max(0.04, critical_z(len(self.loadings) ** 2) * error)

    def between(self, first: Array, second: Array) -> float:
        """The correlation of their traits. It is taken for 1 if nobody answered items of both."""
        within = self._mean(first, first)[0] * self._mean(second, second)[0]
        return float(np.nan_to_num(self._mean(first, second)[0] / np.sqrt(within), nan=1).clip(-1, 1))


def scales_of(structure: Structure) -> tuple[list[Array], Array]:
    """The items of each trait, in the order of the test, and the correlations of the traits."""
    everything = [np.arange(len(structure.loadings))], np.ones((1, 1))
    if (dimensions := _dimensions(structure)) < 2:
        return everything
    loadings = _loadings(structure.correlations, dimensions)
    judge, clusters = _Clusters(structure, loadings), _partition(loadings, dimensions)
    while True:
        scales = sorted((own for own in clusters if judge.is_a_trait(own)), key=min)
        if len(scales) < 2:
            return everything
        if len(scales) < len(clusters):
            axes = np.array([_main_axis(loadings[own]) for own in scales])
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
            return scales, between
        clusters = [np.union1d(scales[j], scales[k]), *(x for i, x in enumerate(scales) if i not in (j, k))]


def _titles(sets: Sequence[Sequence[str]]) -> list[str]:
    """The stems of the items' names, if they tell the scales apart."""
    every = [{name.rstrip("0123456789 _.-") for name in names} for names in sets]
    stems = [min(own) if len(own) == 1 else "" for own in every]
    are_telling = all(stems) and len(set(stems)) == len(stems) and max(map(len, stems)) <= 20
    return [f"scale {stem if are_telling else k}" for k, stem in enumerate(stems, 1)]


def _is_one_trait(sizes: Array, between: Array) -> bool:
    """With minor extras, or in clusters that have most of their variance in common."""
    main, shared = int(sizes.argmax()), between[np.triu_indices(len(sizes), 1)].mean()
    is_general = shared * sizes.sum() ** 2 >= MAIN_SHARE * sizes @ between @ sizes
    return bool(is_general or (sizes[main] >= MAIN_SHARE * sizes.sum() and between[main].min() >= _RELATED))


def trait_findings(
    items: Sequence[str], scales: Sequence[Array], between: Array, as_one: bool
) -> list[Finding]:
    if len(scales) < 2:
        return []
    sets, others = [[items[i] for i in own] for own in scales], between[np.triu_indices(len(scales), 1)]
    titled = dict(zip(_titles(sets), sets, strict=True))
    span = " to ".join(dict.fromkeys([number(others.min()), number(others.max())]))
    found = Finding(
        "traits",
        f"These items measure {len(sets)} traits, not one",
        f"The traits correlate {span}, so no one score, reliability or model holds for all the items. Fit"
        " each scale by itself. If the scales differ only in how they are worded or laid out, the cause may"
        " instead be careless answers or the format.",
        [Case("", f"{x[0].upper()}{x[1:]}: {', '.join(names)}") for x, names in titled.items()],
        f"clusters of {_FEWEST_ITEMS} or more items measure traits that correlate below {ONE_TRAIT}.",
        Weight.FAULT if as_one else Weight.BLOCKS,
        [Remedy(f"Fit {x}", {"items": names}) for x, names in titled.items()],
        sets,
    )
    if not _is_one_trait(np.array(list(map(len, sets))), np.abs(between)):
        return [found]
    meaning = (
        f"One strong trait runs through the test, but it has clusters whose own traits correlate {span}. They"
        " may share a text or a topic. One score will do, though its reliability is somewhat overstated."
    )
    return [
        replace(found, kind="clusters", title="The items form clusters", meaning=meaning, weight=Weight.NOTE)
    ]
