"""Where on θ an item works, and how steep it is, in terms that suit every model."""

import numpy as np

from ..arrays import Array
from ..ties import first_largest
from .item import Item
from .models import ModelItem
from .ogives import OGIVES

EMPTY_BELOW = 12
"""So many logits between the first two steps leave fewer than 1 in 100,000 in the lowest category."""


def has_empty_bottom(items: ModelItem) -> Array:
    """Whether each item's first step lies so far out that it only stands for a category nobody chose."""
    if not isinstance(items, Item) or items.n_categories < 3:
        return np.zeros(items.shape, bool)
    logits = -items.intercepts
    first, others = logits[..., 0], logits[..., 1:]
    is_apart = (others.min(axis=-1) - first > EMPTY_BELOW) & (np.abs(others).max(axis=-1) < -first / 2)
    return is_apart & items.rule.adds_logits


def without_bottom(item: Item) -> Item:
    """The same item without its lowest category. The others keep their scores."""
    return item.replace(
        steps=item.steps[1:], labels=item.labels[1:], lowest_score=item.lowest_score + 1
    ).centred()


def locations(items: ModelItem) -> Array:
    """Where on θ each item of a batch works: the mean of its boundaries, or else its peak of information."""
    if isinstance(items, Item):
        places, empty = items.locations, has_empty_bottom(items)
        return (places.sum(axis=-1) - empty * places[..., 0]) / (places.shape[-1] - empty)
    grid = np.linspace(-6, 6, 61)
    return grid[first_largest(items.information(grid[:, None]), 0, scale=0)]


def logistic_slope(items: Item) -> Array:
    """The slope in the metric of a right-or-wrong logistic item."""
    steps = items.n_categories - 1 if items.rule.adds_logits else 1
    return items.slope * np.sqrt(steps) * OGIVES[items.ogive].in_logits
