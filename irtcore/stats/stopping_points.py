"""Where in a test each person stopped answering."""

import numpy as np

from ..arrays import Array

_WORKED_THROUGH = 0.75
"""The share of the items before her stop that a person must have answered, or she was given only some."""


def stopping_points(answered: Array) -> Array:
    """How many persons worked through 0, 1, 2 … items and left the rest of `answered` blank."""
    reached = answered.shape[1] - answered[:, ::-1].argmax(axis=1)
    counts = answered.sum(axis=1) >= _WORKED_THROUGH * reached
    return np.bincount(reached[counts], minlength=answered.shape[1] + 1)
