"""Axes: where a value lies, and which values get a tick."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from irtcore.arrays import Array, finite_array

from ..live.nodes import LiveNumber

POINTS = 81
_ROUND = (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10)
_BIG_STEPS = (1, 2, 4, 10)


class Axis(NamedTuple):
    low: float
    high: float
    ticks: tuple[float, ...]
    label: str = ""
    growth: LiveNumber | None = None
    """For an axis that is sized to its curves, how many times as long it is in each row as in row 0."""

    def _growth(self, ndim: int) -> LiveNumber:
        if isinstance(self.growth, np.ndarray):
            return self.growth.reshape(-1, *[1] * (max(ndim, 2) - 1))
        return 1.0 if self.growth is None else np.full([1] * max(ndim, 2), self.growth)

    def shrunk(self, arrays: list[Array]) -> list[Array]:
        """Live values (rows, points) as they lie on the axis of row 0."""
        return [each / self._growth(2) for each in arrays] if isinstance(self.growth, np.ndarray) else arrays

    def fraction(self, values: ArrayLike) -> Array:
        """How far along the axis live values lie."""
        values = np.asarray(values, dtype=float)
        if self.growth is not None:
            values = values / self._growth(values.ndim)
        return (values - self.low) / (self.high - self.low)

    def at(self, fractions: ArrayLike) -> Array:
        """The reverse of `fraction`."""
        fractions = np.asarray(fractions, dtype=float)
        values = self.low + fractions * (self.high - self.low)
        return values if self.growth is None else values * self._growth(fractions.ndim)

    def holding(self, other: "Axis") -> "Axis":
        """This axis, or one as long as the other if both are sized to their curves and that is longer."""
        if self.growth is None or other.growth is None or other.high <= self.high:
            return self
        return other._replace(growth=np.maximum(1, self.growth * self.high / other.high))

    @property
    def grid(self) -> Array:
        return _grid(self.low, self.high)


@lru_cache(64)
def _grid(low: float, high: float) -> Array:
    return finite_array("grid", np.linspace(low, high, POINTS))


PROBABILITY = Axis(0, 1, (0, 0.5, 1))


def centred(reach: float, label: str = "") -> Axis:
    return Axis(-reach, reach, tuple(reach * share for share in (-1, -0.5, 0, 0.5, 1)), label)


def theta_axis(*must_show: float) -> Axis:
    """−4 to 4, or as much wider as these values need, up to 12."""
    needed = max(map(abs, must_show), default=0)
    return centred(next((reach for reach in (4, 6, 8) if needed <= reach), 12), "θ")


def _rounded_up(needed: Array, steps: Sequence[float]) -> Array:
    units = 10.0 ** np.floor(np.log10(needed))
    listed = np.array(steps)
    tops = units * listed[listed.searchsorted(needed / units * 0.999)]
    return np.array(list(map(_tidy, tops.tolist())))


@lru_cache(256)
def _tidy(top: float) -> float:
    return float(f"{top:g}")


def _peaks(curve: Array) -> Array:
    """The highest finite value of each row, or 0."""
    curve = np.atleast_2d(curve)
    rows = curve.reshape(len(curve), -1)
    peaks = np.fmax.reduce(rows, axis=1, initial=0)
    return np.where(rows < np.inf, rows, 0).max(axis=1, initial=0) if np.inf in peaks else peaks


def from_zero(
    *curves: Array, at_least: float = 0.0, headroom: float = 1.25, steps: Sequence[float] = _ROUND
) -> Axis:
    """A round axis for live curves. It stays still during a drag, and takes a big step only if outgrown."""
    peaks = reduce(np.maximum, map(_peaks, curves))
    needed = np.maximum(headroom * peaks, max(at_least, 1e-6))
    top = _rounded_up(needed[:1], steps).item()
    outgrown = peaks * 0.999 > top
    growth = np.where(outgrown, _rounded_up(needed, _BIG_STEPS) / top, 1) if outgrown.any() else 1.0
    return Axis(0, top, (0, top / 2, top), growth=growth)


def around_zero(*curves: Array, at_least: float) -> Axis:
    """An axis like `from_zero`, for curves of either sign."""
    half = from_zero(*map(np.abs, curves), at_least=at_least, headroom=1, steps=_BIG_STEPS)
    return centred(half.high)._replace(growth=half.growth)


def information_axis(*curves: Array, at_least: float = 1.0) -> Axis:
    """An axis that changes in big steps, so that one release can be compared with the next."""
    return from_zero(*curves, at_least=at_least, headroom=1, steps=_BIG_STEPS)


def error_axis(*curves: Array) -> Axis:
    """A standard error has no upper end, so the axis shows where it is smallest."""
    return from_zero(*(3 * curve.min(axis=-1, keepdims=True).clip(max=30) for curve in curves))


def scores_axis(lowest: int, highest: int, label: str = "") -> Axis:
    middle = range(lowest + 1, highest) if highest - lowest <= 3 else [(lowest + highest) // 2]
    return Axis(lowest, highest, (lowest, *middle, highest), label)
