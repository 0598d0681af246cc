"""The hidden response of a graded item: θ plus noise, which gives an answer by where it falls among the cuts.

In units of θ the noise has the spread 1 / |D a|, and the cuts lie at b + F_k. The share c of people give the
highest answer whatever their response, and the share 1 − d the lowest, so the density holds d − c.
"""

import numpy as np

from ..arrays import Array
from .item import Item
from .ogives import OGIVES

_NOISE = np.sinh(np.linspace(-3, 3, 61))
"""In logits, with most points near the middle."""


def density(item: Item, theta: Array, response: Array) -> Array:
    """The density of the hidden response of the people at θ."""
    steepness = np.abs(item.slope)
    return (
        (item.d - item.c) * steepness * np.exp(OGIVES[item.ogive].logs(steepness * (response - theta)).slope)
    )


def likely_responses(item: Item, theta: Array) -> Array:
    """Rising values (last axis) that span all but a trace of the density, however steep the item."""
    return theta + _NOISE / np.maximum(np.abs(item.slope), 0.3)


def stretch(item: Item, category: int) -> tuple[Array, Array]:
    """The lowest and the highest hidden response that give an answer. A negative slope turns them round."""
    end = np.where(item.slope < 0, -np.inf, np.inf)
    cuts = [-end, *np.moveaxis(item.locations, -1, 0), end]
    return np.minimum(cuts[category], cuts[category + 1]), np.maximum(cuts[category], cuts[category + 1])
