"""A curve that someone has sketched on a plot, and how far it strays from the true one.

A sketch has one size, however long the hand has wandered: its heights at evenly spaced places, each as two
digits from 00 at the plot's foot to 99 at its top, or as -- where nothing is drawn. assets/sketching.js
writes the same.
"""

import re
from typing import NamedTuple

import numpy as np

from irtcore.arrays import Array
from irtcore.ties import first_largest

from .marks import Line
from .styles import Style

PLACES = 25
LEAST_DRAWN = 19
"""Three quarters of the way across."""
TOLERANCE = 0.08
"""As a share of the plot's height, on a plot that is 4 wide and 3 high."""
_TOP, _WIDTH = 99, 4 / 3
_ACROSS = np.linspace(0, 1, PLACES)
_FINE = np.linspace(0, 1, 20 * (PLACES - 1) + 1)
_SKETCH = re.compile(rf"(?:[0-9]{{2}}|--){{{PLACES}}}")


def heights_in(text: str) -> Array | None:
    """A sketch's heights as shares of the plot, or None if it is no finished sketch.

    NaN marks what is not drawn.
    """
    if not _SKETCH.fullmatch(text) or PLACES - text.count("--") < LEAST_DRAWN:
        return None
    return np.array([np.nan if pair == "--" else int(pair) / _TOP for pair in re.findall("..", text)])


class Sheet(NamedTuple):
    """The part of a plot's coordinates that a sketch fills."""

    plot: str
    left: float
    right: float
    foot: float
    top: float

    def values(self, heights: Array) -> Array:
        return self.foot + heights * (self.top - self.foot)

    def line(self, heights: Array, colour: str, style: Style) -> Line:
        x = self.left + _ACROSS * (self.right - self.left)
        return Line(x[None], self.values(heights)[None], colour, "", style)

    def heights_of(self, curve: Line) -> Array:
        """Much finer than a sketch. What leaves the plot counts as on its edge."""
        x, y = curve.data
        order = np.argsort(x, kind="stable")
        across = (x[order] - self.left) / (self.right - self.left)
        values = np.interp(_FINE, across, y[order], left=np.nan, right=np.nan)
        return ((values - self.foot) / (self.top - self.foot)).clip(0, 1)


def as_sketch(fine: Array) -> str:
    return "".join("--" if np.isnan(x) else f"{round(x * _TOP):02}" for x in fine[::20])


def _distances(heights: Array, fine: Array) -> Array:
    """The distances from a curve at each place of a sketch to the nearest point of another."""
    gaps = np.hypot(_WIDTH * (_ACROSS[:, None] - _FINE), heights[:, None] - fine)
    return np.fmin.reduce(gaps, axis=1)


def fault_of(heights: Array, truth: Array) -> str:
    """Where a sketch strays most, in words, or nothing if it keeps close.

    The distance is Hausdorff's, so a steep stretch may be a little to one side, but a peak may not be missed.
    """
    drawn, right = ~np.isnan(heights), truth[::20]
    joined = np.interp(_FINE, _ACROSS[drawn], heights[drawn])
    distances = np.nan_to_num(np.maximum(_distances(heights, truth), _distances(right, joined)))
    if distances.max() <= TOLERANCE:
        return ""
    worst = first_largest(distances)
    where = ("on the left", "in the middle", "on the right")[3 * worst // PLACES]
    return f"too {'high' if heights[worst] > right[worst] else 'low'} {where}"
