"""Choices, orders and roundings that do not hang on the last digits of a processor's arithmetic.

Numbers that are equal in theory, such as the chances of two mirrored patterns, come out a little apart,
and which is the larger differs between processors. Here they tie, and the earlier one comes first.

Two values tie if they are within `CLOSE` times the larger of their own size and `scale`. The usual scale
of 1 suits differences of ordinary numbers, which may be all noise. A scale of 0 tells tiny values apart.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array

CLOSE = 1e-9
Numbers = TypeVar("Numbers", float, Array)


def exceeds(first: ArrayLike, second: ArrayLike, *, scale: float = 1.0) -> Array:
    """Whether the first is larger than the second by more than a tie. With NaN it is not."""
    first, second = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    size = np.maximum(np.minimum(np.abs(first), np.abs(second)), scale)
    with np.errstate(invalid="ignore"):
        return first - second > CLOSE * size


def first_largest(values: ArrayLike, axis: int = -1, *, scale: float = 1.0) -> Array:
    """The place of the first value that ties with the largest. NaN counts as the smallest.

    >>> int(first_largest([0.1, 0.3, 0.1 + 0.2]))
    1
    """
    values = np.asarray(values, dtype=float)
    top = np.fmax.reduce(values, axis=axis, keepdims=True)
    with np.errstate(invalid="ignore"):
        least = np.fmin(top, top - CLOSE * np.maximum(np.abs(top), scale))
    return (values >= least).argmax(axis=axis)


def first_smallest(values: ArrayLike, axis: int = -1, *, scale: float = 1.0) -> Array:
    """The place of the first value that ties with the smallest. NaN counts as the largest."""
    return first_largest(-np.asarray(values, dtype=float), axis, scale=scale)


def rising_order(values: ArrayLike, *, scale: float = 1.0) -> Array:
    """The places along the last axis from the smallest value up. Ties keep their order, and NaN is last.

    >>> rising_order([0.1 + 0.2, 0.3, 0.1]).tolist()
    [2, 0, 1]
    """
    values = np.asarray(values, dtype=float)
    order = values.argsort(kind="stable")
    ranked = np.take_along_axis(values, order, -1)
    ranks = np.zeros(values.shape, np.intp)
    rises = exceeds(ranked[..., 1:], ranked[..., :-1], scale=scale) | np.isnan(ranked[..., 1:])
    np.put_along_axis(ranks, order[..., 1:], rises.cumsum(axis=-1), -1)
    return ranks.argsort(kind="stable")


def falling_order(values: ArrayLike, *, scale: float = 1.0) -> Array:
    """The places along the last axis from the largest value down. Ties keep their order, and NaN is last."""
    return rising_order(-np.asarray(values, dtype=float), scale=scale)


def off_halves(values: Numbers, digits: int) -> Numbers:
    """Moved outwards by a millionth of their last digit, so that a half such as 0.125 always rounds up."""
    return values + ((values > 0) - 0.5) * 2e-6 * 10.0**-digits


def rounded(values: ArrayLike, digits: int = 0) -> Array:
    """The values as people round them: what ties with a half goes away from 0.

    >>> rounded([0.125, 0.12499999999999997, -0.125], 2).tolist()
    [0.13, 0.13, -0.13]
    """
    return np.round(off_halves(np.asarray(values, dtype=float), digits), digits) + 0.0
