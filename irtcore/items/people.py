"""An item's chances as a crowd of whole people, and the share of them that a boundary counts."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..ties import CLOSE, falling_order
from .dichotomizations import Dichotomization

CROWD = 100


def head_counts(chances: Array, people: int = CROWD) -> Array:
    """How many of the people give each answer (last axis), rounded by largest remainder so that they add up.

    >>> head_counts(np.array([0.021, 0.211, 0.451, 0.317])).tolist()
    [2, 21, 45, 32]
    """
    exact = people * chances
    whole = np.floor(exact + CLOSE)
    ranks = falling_order(exact - whole).argsort()
    return (whole + (ranks < people - whole.sum(axis=-1, keepdims=True))).astype(int)


class Division(NamedTuple):
    """The people whom a boundary counts."""

    above: Array
    counted: Array
    left_out: Array


def divided(counts: Array, rule: type[Dichotomization], boundary: int) -> Division:
    """How a rule divides the people who gave each answer (last axis) at a boundary, from 1 up."""
    below, above = (counts[..., side].sum(axis=-1) for side in rule.sides(boundary, counts.shape[-1]))
    return Division(above, below + above, counts.sum(axis=-1) - below - above)
