"""The scales of a test: which items each has, and what it is called."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..stats.item_clusters import partition
from ..ties import first_largest
from .clustering import FEWEST_ITEMS, Clusters, judge_of
from .dimensionality import by_the_names, traits
from .evidence import Evidence
from .item_pairs import correlations
from .stems import stem

_LONGEST_NAME = 20
_MOST = 0.6
"""A stem names a scale that has more than this share of its items."""


def named(items: Sequence[str], members: Sequence[Array]) -> dict[str, list[str]]:
    """The sets of items, each under the stems that it has to itself, or else all under numbers."""
    sets, everywhere = [[items[i] for i in own] for own in members], Counter(map(stem, items))
    titles = []
    for names in sets:
        counts = Counter(filter(None, map(stem, names)))
        own = {x: count for x, count in counts.items() if count > max(_MOST * everywhere[x], 1)}
        titles.append(" + ".join(own) if sum(own.values()) > _MOST * len(names) else "")
    are_telling = all(titles) and max(map(len, titles)) <= _LONGEST_NAME
    return dict(zip(titles if are_telling else map(str, range(1, len(sets) + 1)), sets, strict=True))


def _filled_up(clusters: Clusters, count: int) -> list[Array]:
    """That `count` of clusters, each with enough items. A short one takes those that suit it best."""
    closeness, members = np.abs(clusters.judge.correlations), [own.tolist() for own in clusters.members]
    members += [[] for _ in range(count - len(members))]
    while len(short := min(members, key=len)) < FEWEST_ITEMS:
        spare = [(i, own) for own in members if len(own) > FEWEST_ITEMS for i in own]
        suits = [
            closeness[i, short].sum() / max(len(short), 1) - closeness[i, own].mean() for i, own in spare
        ]
        i, own = spare[first_largest(suits)]
        own.remove(i)
        short.append(i)
    return sorted((np.sort(own) for own in members), key=min)


def _so_many(evidence: Evidence, count: int) -> list[Array]:
    for proposed in (by_the_names(evidence), traits(evidence).clusters):
        if proposed and len(proposed.members) == count:
            return proposed.members
    judge = judge_of(correlations(evidence), count)
    return _filled_up(Clusters(partition(judge.loadings, count), judge), count)


def find_scales(evidence: Evidence, count: int | None = None) -> dict[str, list[str]]:
    """The items of each scale by its name: of as many scales as the answers show, or of `count`."""
    items = evidence.responses.items
    if count is not None:
        return named(items, _so_many(evidence, count))
    found = traits(evidence)
    return named(items, found.clusters.members if found.are_several_scales else [np.arange(len(items))])
