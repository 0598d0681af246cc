"""The covariance of each item's coefficients when the whole information matrix would take too long.

In a long test, items bear on each other almost only through the scale that they share. So each item is
taken alone, except in the few directions that move many items at once: shifting or stretching the items of
a booklet, and the shared parameters. The information in those comes from the persons' gradients.
"""

import numpy as np

from ..arrays import Array
from ..items.newton import gradient_and_information
from ..progress import Progress
from ..scoring.responses import NO_ANSWER
from .blocks import Counted, Point, shared_directions
from .em import Estimator
from .grid import Grid
from .uncertainty import WORKING, complete_information, population_moves

_MOST_CLUSTERS, _PRODUCTS, _PERSONS = 60, 2e10, (2000, 20_000)
_FEW_COEFFICIENTS = 6
"""An item with more gets Fisher's information in place of the observed, which costs less."""


def _clusters(estimator: Estimator, sample: Array, members: Array) -> Array:
    """For each item, a number that it shares with the items that the same populations took."""
    belongs = (members == np.unique(members)[:, None]).astype(np.float32)
    taken = belongs @ (sample > NO_ANSWER) > 0.2 * belongs.sum(axis=1, keepdims=True)
    scales = estimator.design.item_scales
    clusters = np.unique(np.vstack([taken, scales]), axis=1, return_inverse=True)[1].ravel()
    return clusters if clusters.max() < _MOST_CLUSTERS else scales


def posterior_variances(estimator: Estimator, point: Point, parts: list[Counted]) -> Array:
    """About that of a person at each node, from the information in the items that such persons took."""
    slopes, information = np.gradient(point.log_p, point.nodes, axis=1), np.zeros(len(point.nodes))
    for block, part in zip(estimator.items, parts, strict=False):
        information += (part.counts * slopes[block.rows] ** 2).sum(axis=(0, 1))
    return 1 / (1 + information / parts[-1].counts.sum(axis=(1, 2)).clip(1e-6))


def information_alone(
    part: Counted, derivatives: Array, nodes: Array, variances: Array, expected: bool = False
) -> Array:
    """Each item's own block of the information: that if θ were seen, less what θ's error takes away.

    The `expected` information, unlike the observed, is positive however badly the item fits.
    """
    if derivatives.shape[1] <= _FEW_COEFFICIENTS and not expected:
        seen = complete_information(part, nodes)
    else:
        seen = gradient_and_information(part.counts, part.curves.log_p, derivatives)[1]
    seen += 0 if part.block.precision is None else part.block.precision
    rates = np.gradient(derivatives, nodes[1] - nodes[0], axis=-1) * np.sqrt(part.counts * variances)[:, None]
    rates = rates.transpose(2, 1, 0, 3).reshape(*part.coefficients.shape, -1)
    lost = rates @ rates.transpose(0, 2, 1)
    # The last term is of second order, and keeps this positive for a category that hardly anybody chose.
    own = part.block.ties.own
    return seen - lost + lost @ own @ np.linalg.solve(own.T @ (seen + lost) @ own, own.T @ lost)


def long_test_covariances(
    estimator: Estimator, point: Point, parts: list[Counted], progress: Progress
) -> list[Array]:
    """For each block of items, of shape (items, p, p)."""
    data, nodes, populations = estimator.data, point.nodes, estimator.populations
    local, n_shared = 1 + estimator.free_slopes, estimator.items[0].ties.shared.shape[1]
    rates = np.empty((local + n_shared, *point.log_p.shape), np.float32)
    grid = Grid(nodes, point.log_p, point.priors, estimator.design.members, data)
    grid = grid.sampled(int(np.clip(_PRODUCTS / rates.size, *_PERSONS)))
    sample, members = grid.data.categories, grid.members
    clusters = _clusters(estimator, sample, members)
    n_local, moves = local * (clusters.max() + 1), population_moves(estimator, point)
    size = n_local + n_shared + moves.shape[-1]
    # The places, among all the directions, of those that move each item.
    places = np.column_stack(
        [
            local * clusters[:, None] + np.arange(local),
            np.tile(n_local + np.arange(n_shared), (len(clusters), 1)),
        ]
    )
    variances, together, apart = posterior_variances(estimator, point, parts), *np.zeros((2, size, size))
    alone, directions = [], []
    for block, part in zip(estimator.items, parts, strict=False):
        derivatives, own, at = part.curves.derivatives(), block.ties.own, places[block.positions]
        information = information_alone(part, derivatives, nodes, variances)
        alone.append(own @ np.linalg.inv(own.T @ information @ own) @ own.T)
        scale = block.scale_directions(part.coefficients)[:local].transpose(1, 2, 0) * bool(own.size)
        directions.append(ways := np.concatenate([scale, shared_directions(block.ties, information)], axis=2))
        rates[:, block.rows] = np.einsum("kpin,ipw->wkin", derivatives, ways, optimize=True)
        np.add.at(apart, (at[:, :local, None], at[:, None, :local]), scale.mT @ information @ scale)
        if block.precision is not None:
            np.add.at(together, (at[:, :, None], at[:, None]), ways.mT @ block.precision @ ways)
    if populations.precision is not None:
        last = slice(n_local + n_shared, None)
        together[last, last] = (moves.mT @ populations.precision @ moves).sum(axis=0)

    by_population = parts[-1].curves.derivatives()[..., 0].transpose(2, 0, 1)
    in_cluster = (clusters[:, None] == np.arange(clusters.max() + 1)).astype(np.float32)
    for persons, weights in grid.posteriors():
        answers, own = sample[persons], members[persons]
        by_row = np.where(weights > 1e-9, weights, 0).astype(np.float32) @ rates.mT
        by_item = np.take_along_axis(by_row, (data.starts[:-1] + answers)[None], axis=2) * (
            answers > NO_ANSWER
        )
        gradients = np.hstack(
            [
                (by_item[:local] @ in_cluster).transpose(1, 2, 0).reshape(len(own), -1),
                by_item[local:].sum(axis=2).T,
                (weights[:, None] @ by_population[own] @ moves[own])[:, 0],
            ]
        )
        together += gradients.T @ gradients * (len(data.categories) / len(sample))
        progress(min(1, persons.stop / len(sample)), WORKING)

    gained = np.linalg.pinv(together, hermitian=True) - np.linalg.pinv(apart, hermitian=True)
    found = []
    for block, part, own, ways in zip(estimator.items, parts, alone, directions, strict=False):
        at = places[block.positions]
        ways[..., local:] += estimator.scale_moves(block, part.coefficients, point.coefficients)
        found.append(own + ways @ gained[at[:, :, None], at[:, None]] @ ways.mT)
    return found
