"""From other ways of writing an item's boundaries to b and steps.

The values are plain numbers for one item, which a reader of many rows needs for speed, or arrays for a batch.
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from ..arrays import Array

Values = TypeVar("Values", float, Array)


def mean_and_steps(boundaries: Sequence[Values]) -> tuple[Values, list[Values]]:
    mean = sum(boundaries[1:], boundaries[0]) / len(boundaries)
    return mean, [boundary - mean for boundary in boundaries]


def boundaries_from(slope: Values, intercepts: Iterable[Values]) -> list[Values]:
    """Where slope · θ + intercept is 0. A flat line is given its negative intercept."""
    return [-intercept / (slope + (slope == 0)) for intercept in intercepts]
