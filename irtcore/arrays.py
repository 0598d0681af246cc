"""Checked, read-only parameter arrays."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Array = NDArray[Any]
Parameter = float | Array
"""One number, or one for each item of a batch."""


def finite_array(name: str, value: ArrayLike) -> Array:
    """Return a read-only copy of `value`, which must hold finite numbers."""
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be numeric, not {value!r}.") from None
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, not {array[~np.isfinite(array)][0]}.")
    array.flags.writeable = False
    return array


def parameter(name: str, value: ArrayLike) -> Parameter:
    """An array as `finite_array` gives it, except that a single number comes back as a float."""
    array = finite_array(name, value)
    return array if array.ndim else float(array)


_broadcast_shapes = lru_cache(256)(np.broadcast_shapes)


def common_shape(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return _broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise InputError(f"These shapes do not broadcast together: {listed}.") from None


def last_axis_first(values: Array, ndim: int) -> Array:
    """Move the last axis to the front, so that the rest broadcasts against `ndim` dimensions.

    Formulas keep categories on the first axis, where NumPy sums over a few of them fastest.
    """
    padded = values.reshape((1,) * (ndim + 1 - values.ndim) + values.shape)
    return np.ascontiguousarray(padded.transpose(-1, *range(padded.ndim - 1)))


def first_axis_last(values: Array) -> Array:
    """np.moveaxis(values, 0, -1), whose checks take longer than a small item's curves."""
    return values.transpose(*range(1, values.ndim), 0)


def running_total(values: Array) -> Array:
    """Return 0, v₁, v₁ + v₂, … along the first axis (np.cumsum is several times slower there)."""
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    for k, value in enumerate(values):
        np.add(totals[k], value, out=totals[k + 1, ...])
    return totals


def log_sum(first: ArrayLike, second: ArrayLike) -> Array:
    """np.logaddexp, from the ufuncs that NumPy vectorises."""
    high, low = np.maximum(first, second), np.minimum(first, second)
    return high + np.log1p(np.exp(low - np.where(high > -np.inf, high, 0)))


def log_total(values: Array, axis: int) -> Array:
    """log Σ exp(values) along an axis."""
    top = values.max(axis=axis, keepdims=True)
    top = np.where(top > -np.inf, top, 0)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(values - top).sum(axis=axis)) + top.squeeze(axis)


def some_rows(count: int, most: int) -> Array | slice:
    """All rows, or a fixed random choice of them. Taking every k-th could miss booklets dealt in turn."""
    return slice(None) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, False))


def ratio(top: ArrayLike, bottom: ArrayLike) -> Array:
    """top / bottom, and NaN where the bottom is not above 0."""
    bottom = np.asarray(bottom)
    return np.asarray(top) / np.where(bottom > 0, bottom, np.nan)


def distinct(numbers: Array) -> tuple[Array, Array]:
    """The different values of some whole numbers in rising order, and each number's place among them."""
    if not len(numbers) or float(numbers.max()) - float(lowest := numbers.min()) > len(numbers):
        return np.unique_inverse(numbers)
    # Counting takes a tenth of the time of sorting.
    cells = (numbers - lowest).astype(np.intp)
    is_used = np.bincount(cells) > 0
    return np.flatnonzero(is_used) + lowest, (is_used.cumsum() - 1).take(cells)


def rows_of_each(members: Array, count: int = 0) -> list[Array]:
    """The persons who have each number, for at least `count` numbers."""
    ends = np.bincount(members, minlength=count).cumsum().tolist()
    # NumPy sorts small types by their digits, which is several times faster.
    order = members.astype(np.min_scalar_type(len(ends))).argsort(kind="stable")
    return [order[start:end] for start, end in pairwise([0, *(ends or [0])])]
