"""Whether the clusters of items are several scales, or one scale with extras."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..stats.alpha import spearman_brown
from ..stats.residual_correlations import ResidualCorrelations
from .clustering import Clusters, clusters_along, dimensions_of, is_a_trait, judge_of
from .evidence import Evidence, once
from .item_pairs import correlations, pairs_within
from .stems import by_stem
from .testlets import testlets
from .time_limit import unreached

MAIN_SHARE, _SHARE_OF_POLES = 0.8, 2 / 3
"""If what the clusters share is so much of the true sum's variance, they are one scale. Less will do for
clusters that are worded in opposite ways, since wording alone sets items apart."""
_LED = ((0.9, 0.5), (0.96, 0.4))
"""So they are if the largest one's trait explains such a share of it, and all correlate so much with that."""
_UNRELATED = 0.25
"""A cluster that correlates less than this with the largest is another test, whatever the others share."""
_FACETS, _PURE = 0.5, 0.9
"""Scales that correlate so much, and whose items lie less purely along them, may be facets of fewer."""
_SAME = 0.8
"""Scales that the names tell apart are joined only if they correlate so much."""
_ROUGH = 0.65
"""A score whose reliability is below this is not worth a scale that small."""
_LOOSER = 0.75
"""The items of a rough cluster also correlate less than this share of what the other clusters' items do."""
_USELESS = 0.35
"""A score whose reliability is below this is two thirds chance, and not worth a scale of any size."""
_MOST = 0.8
"""The share of some items that stands for all of them."""


class Traits(NamedTuple):
    clusters: Clusters
    """Together they hold all the items."""
    are_several_scales: bool = False
    weak: Array = np.zeros(0, int)
    """The positions of a few items that go together only loosely, and not with the rest."""


def accounted_for(evidence: Evidence) -> Array:
    """For each two items, whether a testlet or the time limit already explains their agreement."""
    return pairs_within([*testlets(evidence), unreached(evidence)], len(evidence.responses.items))


def _across_testlets(evidence: Evidence) -> ResidualCorrelations:
    """The items' correlations, as if nobody had answered both of a pair that is accounted for."""
    structure, is_known = correlations(evidence), accounted_for(evidence)
    return structure._replace(
        residuals=structure.residuals * ~is_known, errors=np.where(is_known, np.inf, structure.errors)
    )


def _are_poles(evidence: Evidence, clusters: Clusters) -> bool:
    """Whether, as the answers were given, some clusters run one way and the others the opposite way."""
    responses = evidence.responses
    is_down = (correlations(evidence).loadings < 0) ^ np.isin(responses.items, list(responses.turned))
    shares = np.array([is_down[own].mean() for own in clusters.members])
    is_pure = np.maximum(shares, 1 - shares) >= _MOST
    return bool(is_pure.all() and 1 - _MOST <= is_down.mean() <= _MOST)


def _are_several(evidence: Evidence, clusters: Clusters) -> bool:
    if len(sizes := clusters.sizes) < 2:
        return False
    between = np.abs(clusters.correlations)
    with_main, total = between[sizes.argmax()], sizes @ between @ sizes
    shared = between[np.triu_indices(len(sizes), 1)].mean() * sizes.sum() ** 2
    enough = _SHARE_OF_POLES if _are_poles(evidence, clusters) else MAIN_SHARE
    is_general = shared >= enough * total and with_main.min() >= _UNRELATED
    led = (with_main @ sizes) ** 2 / total
    return not (is_general or any(led >= share and with_main.min() >= r for share, r in _LED))


def _reliability(clusters: Clusters, own: Array) -> float:
    return spearman_brown(clusters.judge.within(own)[0], len(own))


def _is_weak(clusters: Clusters, own: Array) -> bool:
    """Whether a cluster is too loose for a score: useless beside a better one, or small and rough."""
    sizes, reliability = clusters.sizes, _reliability(clusters, own)
    if reliability < min(_USELESS, max(_reliability(clusters, x) for x in clusters.members)):
        return True
    if 4 * len(own) > sizes.sum() or 2 * len(own) > sizes.max():
        return False
    others = [x for x in clusters.members if x is not own]
    usual = np.average([clusters.judge.within(x)[0] for x in others], weights=list(map(len, others)))
    return bool(clusters.judge.within(own)[0] < _LOOSER * usual and reliability < _ROUGH)


def _sorted_out(evidence: Evidence, clusters: Clusters) -> Traits:
    """Weak clusters have no say in whether there are several scales, and join the others."""
    weak = [own for own in clusters.members if _is_weak(clusters, own)]
    sound = clusters.only([own for own in clusters.members if not any(own is x for x in weak)])
    positions = np.sort(np.concatenate([np.zeros(0, int), *weak]))
    return Traits(sound.taking_in(weak), _are_several(evidence, sound), positions)


def _backward(clusters: Clusters) -> int:
    return sum(int((clusters.judge.weights(own) < 0).sum()) for own in clusters.members)


def _by_the_answers(evidence: Evidence) -> Traits:
    structure = _across_testlets(evidence)
    dimensions = dimensions_of(structure, int(evidence.responses.answered.sum()))
    finest = _sorted_out(evidence, clusters_along(structure, dimensions))
    backward = _backward(finest.clusters)
    for fewer in range(dimensions, 1, -1):
        found = finest if fewer == dimensions else _sorted_out(evidence, clusters_along(structure, fewer))
        if not found.are_several_scales:
            break
        # Where the items all run one way, a join that turns some round has mixed two scales up.
        is_mixed_up = _backward(found.clusters) > backward and backward < len(structure.loadings) / 10
        closest = np.abs(np.triu(found.clusters.correlations, 1)).max()
        if not is_mixed_up and (closest < _FACETS or found.clusters.purity > _PURE):
            return found
    return finest


def by_the_names(evidence: Evidence) -> Clusters | None:
    """The clusters that the stems of the names propose, if most items are in one that is a trait."""
    items, structure = evidence.responses.items, _across_testlets(evidence)
    if len(groups := by_stem(items).values()) < 2:
        return None
    judge = judge_of(structure, min(len(groups), len(items) // 2))
    sound = [own for own in map(np.array, groups) if is_a_trait(judge, own, len(groups))]
    if len(sound) < 2 or sum(map(len, sound)) < _MOST * len(items):
        return None
    return Clusters(sound, judge).completed()


def _agree(named: Clusters, found: Clusters) -> bool:
    """Whether no group of names is spread evenly over the clusters that the answers show."""
    return all(max(np.isin(own, x).mean() for x in found.members) > 0.5 for own in named.members)


@once
def traits(evidence: Evidence) -> Traits:
    found, named = _by_the_answers(evidence), by_the_names(evidence)
    if named is None or (len(found.clusters.members) < 2 and not len(found.weak)):
        return found
    distinct = named.joined(_SAME, either_way=False)
    if _are_several(evidence, distinct):
        return Traits(distinct, are_several_scales=True)
    is_named = len(distinct.members) > 1 and _agree(named, found.clusters)
    return Traits(distinct) if found.are_several_scales and is_named else found
