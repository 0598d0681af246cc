"""What a bank's curves say about the way in which some answers were read.

Categories here are items × persons, and `positions` gives each of those items' place in the bank.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, log_total
from ..quadrature import normal_weights
from .responses import NO_ANSWER
from .stacks import Stacked, cut_to_size, moved

_Z = np.linspace(-4, 4, 61)
_WIDER = 1.5
"""These persons need not come from the bank's population."""
_LEAST_LOG_CHANCE = np.log(1e-3)
"""Anybody may slip, also into an answer that the item cannot have."""


def _log_chances(bank: Stacked, positions: Sequence[int]) -> list[Array]:
    """Each item's log probabilities, of shape (categories, points)."""
    rows, found = np.full(len(bank.names), -1), dict[int, Array]()
    rows[list(positions)] = range(len(positions))
    for places, items in cut_to_size(moved(bank.stacks, rows), len(_Z)):
        log_p = items.at(bank.population.at(_WIDER * _Z)[:, None]).log_p
        found |= zip(places.tolist(), np.moveaxis(log_p, -1, 0), strict=True)
    return [found[row] for row in range(len(positions))]


def _log_joint(log_chances: Sequence[Array], categories: Array) -> Array:
    """The log probability of each person's answers and each θ.

    A category below `NO_ANSWER` is one that its item cannot have.
    """
    total = np.tile(np.log(normal_weights(_Z)), (categories.shape[1], 1))
    for log_p, row in zip(log_chances, categories, strict=True):
        table = np.vstack([log_p, np.full(len(_Z), -np.inf), np.zeros(len(_Z))])
        total += table.clip(_LEAST_LOG_CHANCE)[row]
    return total


def log_odds(bank: Stacked, positions: Sequence[int], one: Array, other: Array) -> float:
    """How much better one reading of the same cells fits the bank than another."""
    log_chances = _log_chances(bank, positions)
    first, second = (log_total(_log_joint(log_chances, each), 1).sum() for each in (one, other))
    return float(first - second)


def expected_count(
    bank: Stacked, positions: Sequence[int], categories: Array, wanted: Sequence[int]
) -> float:
    """How many answers would fall into each item's `wanted` category, among persons who answer like these."""
    log_chances = _log_chances(bank, positions)
    log_joint = _log_joint(log_chances, categories)
    posteriors = np.exp(log_joint - log_total(log_joint, 1)[:, None])
    chances = np.exp([log_p[k] for log_p, k in zip(log_chances, wanted, strict=True)])
    return float(((categories > NO_ANSWER) @ posteriors * chances).sum())
