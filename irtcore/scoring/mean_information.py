"""Each item's mean information over ranges of θ."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..items.item import Item
from ..items.models import ModelItem
from .stacks import Stacked, cut_to_size

_DIGITS = 10
"""More than ties are told by, so a form does not hang on how its range is cut into stretches."""
_MOST_NODES = 128
_gauss_legendre = cache(np.polynomial.legendre.leggauss)


def _steepness(items: ModelItem) -> float:
    """The largest slope of the log odds of one category against another."""
    if not isinstance(items, Item):
        return float(np.ptp(items.slopes, axis=-1).max())
    steps = items.n_categories - 1 if items.rule.adds_logits else 1
    return float(np.abs(items.slope).max()) * steps * (1 if items.ogive == "logistic" else 2)


def _nodes(edges: Array, steepness: float) -> tuple[Array, Array]:
    """Gauss-Legendre points, and for each stretch between the edges their weights in its integral.

    A logistic curve has its poles π / slope from the real line, which tells how many points it needs.
    """
    halves = np.diff(edges) / 2
    gains = 2 * np.arcsinh(np.pi / np.maximum(steepness * halves, 1e-3)) / np.log(10)
    rules = [_gauss_legendre(min(int(_DIGITS / gain) + 2, _MOST_NODES)) for gain in gains]
    stretch = np.repeat(np.arange(len(halves)), [len(points) for points, _ in rules])
    points, weights = map(np.concatenate, zip(*rules, strict=True))
    return (
        edges[stretch] + halves[stretch] * (points + 1),
        (stretch == np.arange(len(halves))[:, None]) * weights * halves[stretch],
    )


def mean_information(bank: Stacked, low: ArrayLike, high: ArrayLike) -> Array:
    """The mean from each `low` to its `high`, of shape (ranges, items). A range may be a single θ."""
    low, high = np.broadcast_arrays(finite_array("theta", low).ravel(), finite_array("theta", high).ravel())
    is_point = high - low < 1e-9
    edges = np.union1d(low[~is_point], high[~is_point])
    # Each range has its share of the stretches that it spans.
    spans = (low[:, None] <= edges[:-1]) & (edges[1:] <= high[:, None])
    shares = spans / np.where(is_point, np.inf, high - low)[:, None]
    means = np.empty((len(low), len(bank.names)))
    for stack in bank.stacks:
        points, weights = _nodes(edges, _steepness(stack.items)) if len(edges) else (edges, np.zeros((0, 0)))
        theta = np.append(points, low[is_point])
        for positions, items in cut_to_size([stack], len(theta)):
            information = items.at(theta[:, None]).information
            own = shares @ (weights @ information[: len(points)])
            own[is_point] = information[len(points) :]
            means[:, positions] = own
    return means
