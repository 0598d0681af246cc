"""Which way each item runs within its scale, and the rest scores that follow from that."""

import numpy as np

from ..arrays import Array
from ..numerals import number
from ..scoring.responses import Responses
from ..stats.item_rest import Rests
from .dimensionality import traits
from .evidence import Evidence, Stage, once
from .findings import Case, critical_z, worst_first
from .item_pairs import correlations
from .stray_code import without_stray_codes

_BACKWARDS = -0.1
_AS_STRONG = 1 / 3
"""A lone item that has less than this share of the usual correlation is weak, and reversing is no cure."""
RUNS_BACKWARDS = f"its correlation with the rest score is below {number(_BACKWARDS, 1)}."


def _goes_with_the_rest(responses: Responses, weights: Array, cluster: Array, z: float) -> bool:
    """Whether a cluster's sum rises with that of the other items beyond chance, as `weights` directs them."""
    is_inside = np.isin(np.arange(len(weights)), cluster)
    sums = np.array([Rests(responses, weights * part).without(None) for part in (is_inside, ~is_inside)])
    sums = sums[:, ~np.isnan(sums).any(axis=0)]
    if not sums.size:
        return False
    products = (sums - sums.mean(axis=1, keepdims=True)).prod(axis=0)
    return bool(products.sum() > z * np.linalg.norm(products))


def _clearly_backward(responses: Responses, weights: Array, z: float) -> list[tuple[float, str]]:
    """The items with a negative weight whose correlation with the rest bears that out, each with it."""
    rests, places = Rests(responses, weights), np.flatnonzero(weights)
    r, persons = np.transpose([rests.correlation(i) for i in places.tolist()])
    is_sure = (weights[places] < 0) & (-r * np.sqrt(persons) > z)
    is_clear = is_sure & (r < min(_BACKWARDS, -_AS_STRONG * np.median(np.abs(r))))
    # Where several items are plainly worded the other way round, a weak one may be so too.
    is_found = is_sure if is_clear.sum() > 1 else is_clear
    return [(r[k], responses.items[int(places[k])]) for k in np.flatnonzero(is_found)]


def _scales(evidence: Evidence) -> list[Array]:
    """The positions of the items that are held against each other."""
    found = traits(evidence)
    is_split = found.are_several_scales and not evidence.as_one
    return found.clusters.members if is_split else [np.arange(len(evidence.responses.items))]


@once
def backward_items(evidence: Evidence) -> list[Case]:
    """The items that run against most of their scale, the worst first."""
    responses, between, scales = (
        without_stray_codes(evidence),
        correlations(evidence).correlations,
        _scales(evidence),
    )
    is_joined = traits(evidence).are_several_scales and evidence.as_one
    joined = traits(evidence).clusters.members if is_joined else []
    found, z = [], critical_z(len(between))
    for scale in scales:
        signs = np.where(np.linalg.eigh(between[np.ix_(scale, scale)])[1][:, -1] < 0, -1, 1)
        weights = np.zeros(len(between))
        weights[scale] = signs * (np.sign(signs.sum()) or signs[0])
        for own in joined:
            # A trait that has nothing to do with the others would point either way by chance.
            if weights[own].sum() < 0 and not _goes_with_the_rest(responses, weights, own, z):
                weights[own] *= -1
        if (weights < 0).any():
            found += _clearly_backward(responses, weights, z)
    rest = "the rest of its scale" if len(scales) > 1 else "the other items"
    return worst_first([(-r, Case(name, f"correlates {number(r)} with {rest}")) for r, name in found])


def weights_of(evidence: Evidence) -> Array:
    """Each item's weight in a rest score: −1 if it runs backwards, or 0 if it then has a key, and else 1."""
    responses = evidence.responses
    is_backward = np.isin(responses.items, [case.name for case in backward_items(evidence)])
    return np.where(is_backward, np.where(np.isin(responses.items, list(responses.chosen)), 0, -1), 1)


@once
def rest_scores(evidence: Evidence) -> list[Rests]:
    """For each item, the rest scores of its scale, in which each item counts in its right direction."""
    responses, places = evidence.responses, np.arange(len(evidence.responses.items))
    if not evidence.reaches(Stage.STRUCTURE):
        return [Rests(responses)] * len(places)
    weights, scales = weights_of(evidence), _scales(evidence)
    of_scales = [Rests(responses, weights * np.isin(places, own)) for own in scales]
    return [next(x for x, own in zip(of_scales, scales, strict=True) if i in own) for i in places]
