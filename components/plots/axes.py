"""Axes: where a value lies, and which values get a tick."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from irtcore.arrays import Array

POINTS = 97
_ROUND = (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10)


class Axis(NamedTuple):
    low: float
    high: float
    ticks: tuple[float, ...]
    label: str = ""

    def fraction(self, values: Any) -> Array:
        return (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)

    @property
    def grid(self) -> Array:
        return np.linspace(self.low, self.high, POINTS)


PROBABILITY = Axis(0, 1, (0, 0.5, 1))


def centred(reach: float, label: str = "") -> Axis:
    return Axis(-reach, reach, tuple(reach * share for share in (-1, -0.5, 0, 0.5, 1)), label)


def theta_axis(*must_show: float) -> Axis:
    """−4 to 4, or as much wider as these values need, up to 12."""
    needed = max(map(abs, must_show), default=0)
    return centred(next((reach for reach in (4, 6, 8) if needed <= reach), 12), "θ")


def from_zero(
    *curves: Array, at_least: float = 0.0, headroom: float = 1.25, steps: Sequence[float] = _ROUND
) -> Axis:
    """A round axis that holds row 0 of these curves, so that it stays still during a drag."""
    peaks = [np.max(curve[0], initial=0, where=np.isfinite(curve[0])) for curve in map(np.atleast_2d, curves)]
    needed = max(at_least, headroom * max(peaks), 1e-6)
    unit = 10.0 ** math.floor(math.log10(needed))
    top = float(f"{next(unit * step for step in steps if unit * step >= needed * 0.999):g}")
    return Axis(0, top, (0, top / 2, top))


def information_axis(*curves: Array, at_least: float = 1.0) -> Axis:
    """It changes in big steps and only when outgrown, so that one release can be compared with the next."""
    return from_zero(*curves, at_least=at_least, headroom=1, steps=(1, 2, 4, 10))


def scores_axis(lowest: int, highest: int, label: str = "") -> Axis:
    middle = range(lowest + 1, highest) if highest - lowest <= 3 else [(lowest + highest) // 2]
    return Axis(lowest, highest, (lowest, *middle, highest), label)
