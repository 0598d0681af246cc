"""What a plot is made of. Marks are in data coordinates, and know nothing of how they are drawn.

Every array is live: it has shape (rows, points), or (rows, 1) for a mark at one spot. A single row stands for
all. A mark with a `name` is data, so it also goes into tables, exports and what a screen reader hears.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from irtcore.arrays import Array

from ..live.nodes import LiveText
from .styles import Style

Anchor = Literal["start", "middle", "end"]


@dataclass(frozen=True, eq=False)
class Mark:
    x: Array
    y: Array
    colour: str
    name: str

    @property
    def held(self) -> tuple[Array, Array]:
        """Its points in the scene as it is held."""
        x, y = self.x[0], self.y[0]
        if x.shape != y.shape:
            x, y = np.broadcast_arrays(x, y)
        return x, y

    @property
    def data(self) -> tuple[Array, Array]:
        """The points that it stands for, as it is held. For most marks they are those that are drawn."""
        return self.held


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve, in which NaN lifts the pen."""

    style: Style


@dataclass(frozen=True, eq=False)
class BarTops(Line):
    """The outline of bars that touch, with two corners for each."""

    places: Array
    """The x that each bar stands for."""

    @property
    def data(self) -> tuple[Array, Array]:
        return self.places, self.y[0, ::2]


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """The inside of an outline."""


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Observed values, each with an upright interval if there is one."""

    interval: tuple[Array, Array] | None


@dataclass(frozen=True, eq=False)
class People(Mark):
    """Dots that stand for persons. Its x and y are seats that never move, of which a run is taken."""

    first: Array
    count: Array
    room: tuple[float, float]
    """The width and the height of a seat."""
    is_counted: bool
    """Those who are not are hollow."""

    @property
    def held(self) -> tuple[Array, Array]:
        taken = slice(self.first.item(0), self.first.item(0) + self.count.item(0))
        return self.x[0, taken], self.y[0, taken]


@dataclass(frozen=True, eq=False)
class Spot(Mark):
    """A mark at one place, whose size is in pixels."""

    of: Array | None = field(default=None, kw_only=True)
    """The heights of the curve that it belongs to, and is hidden with."""

    @property
    def has_a_place(self) -> bool:
        """Whether it is anywhere in the scene as it is held."""
        return bool(np.isfinite(np.array(self.held)).all())


@dataclass(frozen=True, eq=False)
class Dot(Spot):
    """One spot on a curve."""


@dataclass(frozen=True, eq=False)
class Label(Spot):
    text: LiveText
    shift: tuple[float, float]
    """The shift to the right and down, in letter heights."""
    anchor: Anchor
    is_light: bool


@dataclass(frozen=True, eq=False)
class BarHeight(Label):
    """The number on top of a bar. Only its y is data: its x is where the bar is drawn."""


@dataclass(frozen=True, eq=False)
class Handle(Spot):
    """A boxed label. Only its x is data: its y is where there is room."""

    text: LiveText
    is_chosen: bool
    slider: str
    """The slider that dragging it moves, if any."""
    action: str | None
    """What a click on it does."""
