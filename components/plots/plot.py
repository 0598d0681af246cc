"""A plot: two axes and a list of marks, with short ways of adding them."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from irtcore.arrays import Array

from ..live.nodes import Element, LiveText, Node, Widget, each, el, held_text, widgets_in
from ..live.wording import is_content
from ..widgets.words import numbers
from . import labels
from .axes import Axis
from .marks import Anchor, Area, BarHeight, BarTops, Dot, Handle, Label, Line, Mark, People, Points
from .styles import Style


def _rows(values: ArrayLike) -> Array:
    rows = np.asarray(values, dtype=float)
    return rows if rows.ndim > 1 else rows.reshape(1, -1)


def _spot(value: ArrayLike) -> Array:
    return np.asarray(value, dtype=float).reshape(-1, 1)


def _ends(start: ArrayLike, end: ArrayLike) -> Array:
    start, end = _spot(start), _spot(end)
    both = np.empty((max(len(start), len(end)), 2))
    both[:, :1], both[:, 1:] = start, end
    return both


def _text(text: LiveText | int) -> LiveText:
    return text if isinstance(text, np.ndarray) else str(text)


@dataclass(eq=False)
class Plot(Widget):
    name: str
    """Unique on the page."""
    title: str
    x: Axis
    y: Axis
    _: KW_ONLY
    value: LiveText = ""
    """Follows the title."""
    x_ticks: bool = True
    classes: str = ""
    whose: str = ""
    """The heading of its column, for when it is seen or heard alone."""
    foot: Element | None = None
    """Words that stand in for its x axis on the page, where they can wrap."""
    marks: list[Mark] = field(default_factory=list)
    """The marks from back to front."""
    ink: list[Mark] = field(default_factory=list)
    """What the presenter has drawn. It lies above all marks and is no data."""
    cursor_slider: str = ""
    """The slider that a press anywhere on the plot sets."""
    excuse: Element | None = None
    """Why the curves cannot be drawn. It is hidden in the rows where they can."""
    is_blank: bool = False
    """Its curves are hidden for people to predict."""

    @property
    def full_title(self) -> str:
        title = self.title if self.whose in self.title else f"{self.whose}, {self.title}"
        return title.strip()

    @property
    def heading(self) -> str:
        """All that stands above it, as it is held."""
        return f"{self.full_title}{' ' * self.title.endswith(' ')}{held_text(self.value)}"

    @property
    def is_covered(self) -> bool:
        """Whether its excuse stands in for all its marks, as it is held."""
        return self.excuse is not None and is_content(self.excuse)

    @property
    def curves(self) -> list[Line]:
        return [mark for mark in self.marks if isinstance(mark, Line) and mark.name and mark.style != "ghost"]

    def curve(
        self,
        name: str,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = "ink",
        style: Style = "main",
        *,
        behind: bool = False,
    ) -> None:
        self.marks.insert(0 if behind else len(self.marks), Line(_rows(x), _rows(y), colour, name, style))

    def observed(self, name: str, x: Array, y: Array, colour: str, interval: Sequence[Array] = ()) -> None:
        ends = (_rows(interval[0]), _rows(interval[1])) if interval else None
        self.marks.append(Points(_rows(x), _rows(y), colour, f"{name}, observed", ends))

    def line(
        self,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        colour: str = "faint",
        style: Style = "guide",
    ) -> None:
        """A straight line that only guides the eye."""
        self.curve("", _ends(x0, x1), _ends(y0, y1), colour, style)

    def upright(self, x: ArrayLike, colour: str = "faint", style: Style = "guide") -> None:
        self.curve("", _ends(x, x), self.y.at([[0, 1]]), colour, style)

    def level(self, y: ArrayLike, colour: str = "faint", style: Style = "guide") -> None:
        self.line(self.x.low, y, self.x.high, y, colour, style)

    def area(self, x: Array, low: Array, high: Array, colour: str = "ink") -> None:
        x, (low, high) = _rows(x), np.broadcast_arrays(_rows(low), _rows(high))
        self.marks.insert(0, Area(np.hstack([x, x[:, ::-1]]), np.hstack([low, high[:, ::-1]]), colour, ""))

    def bar(self, name: str, x: float, height: Array, colour: str, text: Array | None = None) -> None:
        """One of a few bars that stand 1 apart, with its height or a `text` written on it."""
        self.area(x + np.array([-0.3, 0.3]), np.zeros(2), height, colour)
        self.line(x - 0.3, height, x + 0.3, height, colour, "main")
        text = numbers(height) if text is None else text
        top = BarHeight(_spot(x), _spot(height), "ink", name, text, (0, -0.8), "middle", False)
        self.marks.append(top)

    def ranked_bars(self, name: str, ranks: Array, last: int, heights: Array, colour: str) -> None:
        """A bar from each of the `ranks` up to the next. The final one reaches to the rank `last`."""
        x, y = np.append(ranks, last + 1).repeat(2)[1:-1] - 0.5, _rows(heights).repeat(2, axis=1)
        self.area(x, np.zeros(1), y, colour)
        self.marks.append(BarTops(_rows(x), y, colour, name, "thin", ranks.astype(float)))

    def people(
        self,
        name: str,
        x: Array,
        y: Array,
        first: ArrayLike,
        count: ArrayLike,
        room: tuple[float, float],
        colour: str,
        *,
        is_counted: bool,
    ) -> None:
        """Draw `count` persons on the seats at x and y, from the seat `first` on."""
        first, count = (np.reshape(each, (-1, 1)) for each in (first, count))
        colour = colour if is_counted else "faint"
        self.marks.append(People(_rows(x), _rows(y), colour, name, first, count, room, is_counted))

    def cursor(self, x: Array, slider: str = "theta") -> None:
        """An upright line that follows a slider, and sets it from a press anywhere on the plot."""
        self.upright(x, "ink", "cursor")
        self.cursor_slider = slider

    def dot(self, x: ArrayLike, y: ArrayLike, colour: str = "ink", *, of: Array | None = None) -> None:
        self.marks.append(Dot(_spot(x), _spot(y), colour, "", of=of))

    def text(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: LiveText,
        *,
        dx: float = 0,
        dy: float = 0,
        anchor: Anchor = "middle",
        light: bool = False,
        name: str = "",
        of: Array | None = None,
    ) -> None:
        self.marks.append(Label(_spot(x), _spot(y), "ink", name, text, (dx, dy), anchor, light, of=of))

    def badge(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: LiveText | int,
        colour: str = "ink",
        *,
        chosen: bool = False,
        drag: str = "",
        does: str | None = None,
        name: str = "",
        of: Array | None = None,
    ) -> None:
        """A label on a curve. With `drag`, it is a handle for that slider."""
        self.marks.append(Handle(_spot(x), _spot(y), colour, name, _text(text), chosen, drag, does, of=of))

    def label_curves(
        self,
        texts: Iterable[str | int],
        x: Array,
        y: Array,
        colours: Sequence[str],
        at: Array | None = None,
    ) -> None:
        """Put a badge on each of the curves `y` (rows, points, curves): near `at`, or else by its peak."""
        written = list(map(str, texts))
        near = None if at is None else self.x.fraction(np.reshape(at, (-1, len(written))))
        across, up = labels.on_curves(
            self.x.fraction(_rows(x)), self.y.fraction(y), near, max(map(len, written))
        )
        places, heights = self.x.at(across), self.y.at(up)
        for k, (text, colour) in enumerate(zip(written, colours, strict=True)):
            self.badge(places[:, k], heights[:, k], text, colour, of=y[..., k])

    def name_curve(self, text: str, x: Array, y: Array, rival: Array, key: str = "") -> None:
        """Write beside a curve where it is furthest from another, unless it lies hidden under that one.

        A `key` looks like the curve's stroke. With one, a name that finds no room goes to a top corner.
        """
        across, own, other = self.x.fraction(_rows(x)), self.y.fraction(y), self.y.fraction(rival)
        place, up, covers = labels.away_from(across, own, other, len(text))
        written: LiveText = text
        if key and covers.any():
            place = np.where(covers, labels.emptier_corner(across, np.fmax(own, other)), place)
            up = np.where(covers, 0.86, up)
            written = each(lambda is_keyed: f"{key} {text}" if is_keyed else text, covers[:, 0])
        self.text(self.x.at(place), self.y.at(up), written, light=True, of=y)

    def cover(self, when: Array, *children: Node) -> None:
        """Explain in place why the curves cannot be drawn, in the rows where that is so."""
        if when.any():
            self.excuse = el("div.cover", *children, hidden=~when)

    def blank(self) -> "Plot":
        """The plot with only its axes and cursors.

        An axis that is sized to the curves would tell their size.
        """
        cursors: list[Mark] = [x for x in self.marks if isinstance(x, Line) and x.style == "cursor"]
        names_its_subject = self.title.endswith(" ")
        y = self.y if self.y.growth is None else self.y._replace(ticks=(0,))
        value = self.value if names_its_subject else ""
        return replace(self, y=y, marks=cursors, value=value, excuse=None, is_blank=True)

    def lengthen(self, y: Axis) -> None:
        """Make room for what another axis holds. Upright lines still span the plot."""
        old, self.y = self.y, self.y.holding(y)
        if self.y is not old:
            before, after = (axis.at([[0, 1]]) for axis in (old, self.y))
            self.marks = [
                Line(mark.x, after, mark.colour, "", mark.style)
                if isinstance(mark, Line) and np.array_equal(mark.y, before)
                else mark
                for mark in self.marks
            ]


def plots_in(nodes: Iterable[Node]) -> list[Plot]:
    return [widget for widget in widgets_in(nodes) if isinstance(widget, Plot)]


def column(whose: str, *nodes: Node) -> Element:
    """One of two columns that are there to be compared."""
    for plot in plots_in(nodes):
        plot.whose = whose
    return el("div.column", *nodes)
