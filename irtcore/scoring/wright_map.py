"""Where a bank's items stand on a Wright map."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..items.item import Item
from ..items.locations import locations
from ..items.models import ModelItem
from .bank import Bank
from .cache import cached


class Places(NamedTuple):
    """One entry for each mark on the map, in the order of the items and then of their thresholds."""

    position: Array
    """That of its item in the bank."""
    threshold: Array
    """Its number, from 1; or 0 where the mark stands for the whole item."""
    theta: Array


def _of_batch(items: ModelItem) -> Array:
    """A column for the item's location, and one for each threshold. Those that are not shown hold NaN."""
    if not isinstance(items, Item) or items.n_categories == 2:
        return locations(items)[:, None]
    thresholds = items.thresholds("cumulative")
    has_none = np.isnan(thresholds).all(axis=-1)
    return np.column_stack([np.where(has_none, locations(items), np.nan), thresholds])


def _places(bank: Bank) -> Places:
    parts = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    for positions, items in bank.batches(48):
        thetas = _of_batch(items)
        rows, columns = np.nonzero(~np.isnan(thetas))
        parts.append((positions[rows], columns, thetas[rows, columns]))
    position, threshold, theta = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((threshold, position))
    return Places(position[order], threshold[order], theta[order])


def item_places(bank: Bank) -> Places:
    """A rated item stands at each of its Thurstone thresholds, and any other at its location.

    Those thresholds are in order under every model, and mean the same in both families.
    """
    return cached(bank, "Wright map", lambda: _places(bank))
