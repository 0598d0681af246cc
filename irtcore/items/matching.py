"""The item of another model that behaves most like a given one."""

import math
from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..quadrature import normal_density, normal_weights
from .curves import BaseItem
from .dichotomizations import DICHOTOMIZATIONS
from .grids import distinct_points
from .item import Item
from .models import MODELS, Model, model_named
from .newton import CountModel

_REACH = 5.6
_GRIDS = [np.linspace(-_REACH, _REACH, count) for count in (33, 65, 129)]
_STEEPEST_RISE = 0.25
"""The share of its height by which a curve may rise between two nodes."""
_AROUND_A_BEND = np.array([-12, -3.5, 0, 3.5, 12])
"""In logits, the edges of the panels on which a steep item is integrated."""
_IN_A_PANEL = 4
_VALUES_AT_ONCE = 200_000
_TRACE = 1e-8


def closest(item: BaseItem, model: str) -> Item:
    """The item of `model` with the least Kullback-Leibler divergence from `item`, over θ ~ N(0, 1).

    `model` names a model without asymptotes, or a dichotomization, whose slope is then free.
    The match is logistic with D = 1 and centred steps. A batch is matched all at once, and keeps its shape.

    >>> closest(make_item("pcm", steps=[-1.37, 0.14, 1.23]), "grm").locations.round(2)
    array([-1.51,  0.07,  1.48])
    """
    spec = _target(model)
    if item.n_categories > 2 and "steps" not in spec.parameters:
        raise InputError(f"A {model} item has 2 categories, and this item has {item.n_categories}.")
    if isinstance(item, Item) and item.ogive == "logistic":
        same = item.replace(a=item.slope, D=1)
        if spec.fits(same).all():
            return same.replace(dichotomization=spec.dichotomization).centred()
    best, free_slope = np.empty((math.prod(item.shape), item.n_categories)), "a" in spec.parameters
    for rows, nodes, weights, probabilities in _quadratures(item):
        # A category that nobody uses would push its boundaries to infinity, or onto each other.
        target = CountModel(spec.dichotomization, nodes, (probabilities + _TRACE) * weights)
        start = _warm_start(target, free_slope)
        size = _VALUES_AT_ONCE // nodes.shape[1] // item.n_categories**2
        for part in np.array_split(np.arange(len(rows)), math.ceil(len(rows) / max(size, 1))):
            best[rows[part]] = target.only(part).maximise(start[part], free_slope=free_slope)
    best = best.reshape(*item.shape, -1)
    # A flat match has no location, so it is given a slope too small to see.
    slope = np.where(np.abs(best[..., 0]) < 1e-9, 1e-9, best[..., 0])
    return Item.from_slope_intercept(
        slope,
        best[..., 1:],
        dichotomization=spec.dichotomization,
        labels=item.labels,
        lowest_score=item.lowest_score,
    )


def _probabilities(item: BaseItem, nodes: Array) -> Array:
    """P of shape (categories, rows, nodes), at nodes of shape (nodes, ...) that broadcast with the batch."""
    return item.categories(nodes).reshape(len(nodes), -1, item.n_categories).T


def _around_bends(item: BaseItem) -> tuple[Array, Array]:
    """Each row's nodes and weights, by Gauss's rule on panels that are narrow where its curves bend."""
    places, slopes, _ = np.broadcast_arrays(*item.bends(), np.empty((*item.shape, 1)))
    edges = places[..., None] + _AROUND_A_BEND / np.abs(slopes[..., None]).clip(1e-9)
    edges = edges.reshape(math.prod(item.shape), -1)
    edges = np.hstack([edges.clip(-_REACH, _REACH), np.tile(_GRIDS[0][::4], (len(edges), 1))])
    edges = distinct_points(edges, _REACH)[..., None]
    (points, shares), widths = np.polynomial.legendre.leggauss(_IN_A_PANEL), np.diff(edges, axis=1)
    nodes = edges[:, :-1] + widths * (points + 1) / 2
    weights = widths * shares / 2 * normal_density(nodes, 0)
    return nodes.reshape(len(edges), -1), weights.reshape(len(edges), -1)


def _quadratures(item: BaseItem) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Some rows of a batch, each row's nodes and their weights, and P of shape (categories, rows, nodes).

    Each row gets nodes that resolve its own curves, so that its match does not depend on the others.
    """
    left = np.arange(math.prod(item.shape))
    for grid in _GRIDS:
        probabilities = _probabilities(item, grid.reshape(-1, *[1] * len(item.shape)))[:, left]
        below = probabilities[:-1].cumsum(axis=0)
        rises = np.abs(np.diff(below)).max(axis=-1) - _STEEPEST_RISE * np.ptp(below, axis=-1)
        if (fits := (rises < 1e-4).all(axis=0)).any():
            yield left[fits], np.tile(grid, (fits.sum(), 1)), normal_weights(grid), probabilities[:, fits]
        if not len(left := left[~fits]):
            return
    nodes, weights = _around_bends(item)
    yield left, nodes[left], weights[left], _probabilities(item, nodes.T.reshape(-1, *item.shape))[:, left]


def _target(name: str) -> Model:
    if name in DICHOTOMIZATIONS:
        return Model(name, ("a", "b", "steps"), name)
    try:
        if (model := model_named(name)).can_be_matched:
            return model
        others = ", ".join(key for key, other in MODELS.items() if other.can_be_matched)
        raise InputError(f"The {name} model cannot be matched here. Choose from {others}.")
    except InputError as error:
        raise InputError(f"{error} A dichotomization will do too: {', '.join(DICHOTOMIZATIONS)}.") from None


def _warm_start(target: CountModel, free_slope: bool) -> Array:
    """Neighbours in a sweep are alike, so solve a few and interpolate where that does better."""
    cold = target.start(slope=1.0)
    if len(cold) < 16:
        return cold
    sample = np.linspace(0, len(cold) - 1, 12).astype(int)
    solved = target.only(sample).maximise(cold[sample], free_slope=free_slope)
    warm = np.column_stack([np.interp(np.arange(len(cold)), sample, column) for column in solved.T])
    better = target.log_likelihood(target.rule(warm)) > target.log_likelihood(target.rule(cold))
    return np.where(better[:, None], warm, cold)
