"""A plot: marks in data coordinates, drawn as SVG that fills whatever space it is given.

Live numbers have shape (rows, 1), and live curves (rows, points).
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from irtcore.arrays import Array

from ..live.nodes import Node, el, held, walk, wire
from ..widgets.controls import action, button, setting
from ..widgets.terms import explained
from ..widgets.words import number
from .axes import Axis
from .labels import beside, spread

_UNITS = 4800
_PEN_UP = -9999


class Curve(NamedTuple):
    name: str
    x: Array
    y: Array
    colour: str

    @property
    def held_points(self) -> tuple[Array, Array]:
        x, y = np.broadcast_arrays(np.atleast_2d(self.x)[0], np.atleast_2d(self.y)[0])
        return x, y

    def summary(self) -> str:
        x, y = self.held_points
        x, y = x[np.isfinite(y)], y[np.isfinite(y)]
        if not len(y):
            return f"{self.name} is not drawn."
        top = y.argmax()
        if y[top] > max(y[0], y[-1]) + 0.005:
            return f"{self.name} peaks at {number(y[top])} near {number(x[top], 1)}."
        return f"{self.name} runs from {number(y[0])} to {number(y[-1])}."


def _packed(fractions: Array) -> Array:
    """Whole units, as second differences: smooth curves become small numbers that compress well."""
    scaled = np.rint(np.atleast_2d(fractions).clip(-2, 3) * _UNITS)
    units = np.fmax(scaled, _PEN_UP).astype(np.int32, order="C")
    if (units == units[0]).all():
        units = units[:1]
    for _ in range(2):
        units[:, 1:] -= units[:, :-1].copy()
    return units


def _percent(fractions: Array) -> Any:
    return wire(np.round(100 * np.atleast_1d(fractions), 2), "%")


class Plot:
    def __init__(
        self,
        name: str,
        title: str,
        x: Axis,
        y: Axis,
        *,
        value: Any = None,
        x_ticks: bool = True,
        classes: str = "",
    ) -> None:
        """`name` is unique on the page. `value` is a live text that follows the title."""
        self.name, self.title, self.value, self.x, self.y = name, title, value, x, y
        self.x_ticks, self.classes = x_ticks, classes
        self.curves: list[Curve] = []
        self.points: list[tuple[str, float]] = []
        """Named places on the x axis, for the summary, the table and exports."""
        self.whose = ""
        """The heading of its column, for when it is seen or heard alone."""
        self.enlarged = False
        self._paths: list[Node] = []
        self._marks: list[Node] = []
        self._cover: Node = None
        self._dragged: dict[str, Any] = {}

    def path(self, x: Any, y: Any, classes: Any, *, behind: bool = False) -> None:
        """Join points. NaN lifts the pen."""
        shape = {"x": _packed(self.x.fraction(x)), "y": _packed(1 - self.y.fraction(y))}
        self._paths.insert(
            0 if behind else len(self._paths), el("path", classes=classes, d=shape, data_curve="")
        )

    def curve(self, name: str, x: Array, y: Array, colour: str = "ink", style: str = "main") -> None:
        """A path that also goes into the summary, the table, exports and pinned ghosts."""
        self.curves.append(Curve(name, x, y, colour))
        self.path(x, y, f"{style} {colour}")

    def observed(self, name: str, x: Array, y: Array, colour: str, interval: Sequence[Array] = ()) -> None:
        """Data points, each with an upright interval if one is given."""
        self.curves.append(Curve(f"{name}, observed", x, y, colour))
        for (low, high), style in [*[(interval, "whisker")] * bool(interval), ((y, y), "points")]:
            self.path(
                x.repeat(3),
                np.column_stack([low, high, np.full(len(x), np.nan)]).ravel(),
                f"{style} {colour}",
            )

    def line(self, x0: Any, y0: Any, x1: Any, y1: Any, classes: Any = "guide") -> None:
        x, y = (np.stack(np.broadcast_arrays(*map(np.ravel, ends)), -1) for ends in [(x0, x1), (y0, y1)])
        self.path(x, y, classes)

    def upright(self, x: Any, classes: Any = "guide") -> None:
        self.line(x, self.y.low, x, self.y.high, classes)

    def level(self, y: Any, classes: Any = "guide") -> None:
        self.line(self.x.low, y, self.x.high, y, classes)

    def area(self, x: Array, low: Any, high: Any, colour: str = "ink") -> None:
        low, high = np.broadcast_arrays(np.atleast_2d(low), np.atleast_2d(high))
        self.path(np.append(x, x[::-1]), np.hstack([low, high[:, ::-1]]), f"shade {colour}", behind=True)

    def cursor(self, x: Array, slider: str = "theta") -> None:
        """An upright line that follows a slider, and sets it from a press anywhere on the plot."""
        self.upright(x, "cursor")
        self._dragged = {"data_drag": slider, "data_from": self.x.low, "data_span": self.x.high - self.x.low}

    def mark(self, x: Any, y: Any, *children: Node, **props: Any) -> None:
        """Put shapes, sized in pixels, at a point. They vanish while it is off the plot."""
        across, up = self.x.fraction(x), self.y.fraction(y)
        inside = (np.abs(across - 0.5) <= 0.501) & (np.abs(up - 0.5) <= 0.501)
        across, down = (_percent(np.fmin(np.fmax(share, 0), 1)) for share in (across, 1 - up))
        shown = np.where(inside, "inline", "none")
        self._marks.append(el("svg.mark", *children, x=across, y=down, display=shown, **props))

    def dot(self, x: Any, y: Any, colour: str = "ink") -> None:
        self.mark(x, y, el("circle.dot", r="0.36em"), classes=colour)

    def text(
        self,
        x: Any,
        y: Any,
        text: Any,
        *,
        dx: float = 0,
        dy: float = 0,
        anchor: str = "middle",
        classes: Any = "",
    ) -> None:
        """`dx` and `dy` shift the text right and down, in letter heights."""
        self.mark(x, y, el("text", text, x=f"{dx}em", y=f"{dy}em", textAnchor=anchor), classes=classes)

    def badge(
        self, x: Any, y: Any, text: Any, colour: str = "ink", *, drag: str = "", does: str | None = None
    ) -> None:
        """A label on a curve. With `drag`, it is a handle for that slider."""
        width = 0.75 + 0.6 * len(str(held(text)))
        shape = el(
            "rect",
            x=f"{-width / 2}em",
            y="-0.675em",
            width=f"{width}em",
            height="1.35em",
            rx="0.675em" if drag else "0.25em",
        )
        dragged = {"data_drag": drag, "data_span": self.x.high - self.x.low} if drag else {}
        label = el("text", text, textAnchor="middle")
        self.mark(x, y, shape, label, classes=f"badge {colour}", data_action=does, **dragged)

    def label_curves(self, texts: Sequence[Any], y: Array, colours: Sequence[str], at: Any = None) -> None:
        """Put a badge on each of the curves `y` (rows, points, curves): near `at`, or else by its peak."""
        grid, width = self.x.grid, self.x.high - self.x.low
        y = np.where(np.isinf(y), np.nan, y)
        at_peaks = at is None
        at = (
            grid[np.nan_to_num(y).argmax(axis=1)]
            if at is None
            else np.nan_to_num(np.reshape(at, (-1, len(texts))))
        )
        gap = width * (0.045 + 0.022 * max(len(str(text)) for text in texts))
        x = spread(
            at.clip(self.x.low + width / 14, self.x.high - width / 14),
            gap,
            self.x.low + gap / 2,
            self.x.high - gap / 2,
        )
        index = self.x.fraction(x) * (len(grid) - 1)
        left = index.astype(int).clip(0, len(grid) - 2)
        below, above = (np.take_along_axis(y, (left + shift)[..., None], 1) for shift in (0, 1))
        passing = self.y.fraction(below + (above - below) * (index - left)[..., None])
        heights = np.diagonal(passing, axis1=1, axis2=2).clip(0, 1)
        heights = self.y.low + (self.y.high - self.y.low) * (
            beside(heights, passing) if at_peaks else heights
        )
        for k, (text, colour) in enumerate(zip(texts, colours, strict=True)):
            self.badge(x[:, k], heights[:, k], text, colour)

    def name_curve(self, text: str, y: Array, rival: Array) -> None:
        """Write beside a curve where it is furthest from another, on the side away from that one.

        A curve that lies hidden under the other gets no name.
        """
        y, rival = np.broadcast_arrays(y, rival)
        inner = slice(len(self.x.grid) // 7, -len(self.x.grid) // 7)
        at = np.nan_to_num(np.abs(y - rival))[:, inner].argmax(axis=1)[:, None] + inner.start
        own, other = np.take_along_axis(y, at, 1), np.take_along_axis(rival, at, 1)
        height = self.y.high - self.y.low
        level = (own + np.where(own < other, -0.13, 0.13) * height).clip(
            self.y.low + height / 14, self.y.high
        )
        overlaid = np.abs(own - other) < height / 60
        self.text(self.x.grid[at], np.where(overlaid, np.nan, level), text, classes="light")

    def cover(self, when: Array, *children: Node) -> None:
        """Explain in place why the curves cannot be drawn, in the rows where that is so."""
        if when.any():
            self._cover = el("div.cover", *children, hidden=~when)

    def _axes(self) -> list[Node]:
        def written(tick: float) -> str:
            return f"{tick:g}".replace("-", "−")

        nodes = []
        for tick in self.y.ticks:
            y = _percent(1 - self.y.fraction(tick))
            nodes += [
                el("line", x1=0, x2="100%", y1=y, y2=y),
                el("text", written(tick), x="-0.5em", y=y, textAnchor="end"),
            ]
        if self.x_ticks:
            texts = [(tick, written(tick)) for tick in self.x.ticks]
            texts.append((sum(self.x.ticks[-2:]) / 2, el("tspan", self.x.label)))
            nodes += [
                el("text", text, x=_percent(self.x.fraction(at)), y="100%", dy="1em", textAnchor="middle")
                for at, text in texts
            ]
        return nodes

    def node(self) -> Node:
        name = self.title if self.whose in self.title else f"{self.whose}, {self.title}"
        table = button(
            "▦", action("table", self.name), aria_label=f"Table of {name}", title="Show as a table"
        )
        zoom = setting(zoom="" if self.enlarged else self.name)
        tools = el(
            "span.tools",
            table,
            button("Show all", zoom, aria_keyshortcuts="z Escape", classes="always")
            if self.enlarged
            else button("⤢", zoom, aria_label=f"Enlarge {name}", title="Enlarge"),
        )
        places = (f"{label} is at {number(x)}." for label, x in self.points[:40])
        drawing = el(
            "svg.drawing",
            el("rect.ground", width="100%", height="100%"),
            el("g.axes", *self._axes()),
            el("svg.paths", *self._paths, viewBox=f"0 0 {_UNITS} {_UNITS}", preserveAspectRatio="none"),
            el("g.marks", *self._marks),
            role="img",
            aria_label=" ".join([f"{name}.", *(curve.summary() for curve in self.curves), *places]),
            **self._dragged,
        )
        caption = el(
            "span.title", *explained(name if self.enlarged else self.title), el("span.value", self.value)
        )
        return el(
            "figure.plot",
            el("figcaption", caption, tools),
            el("div.area", drawing, self._cover),
            key=self.name,
            id=f"plot-{self.name}",
            classes=f"{self.classes} {'ticked' if self.x_ticks else ''}",
        )


def column(whose: str, *nodes: Node) -> Node:
    """One of two columns that are there to be compared."""
    for plot in walk(list(nodes)):
        plot.whose = whose
    return el("div.column", *nodes)
