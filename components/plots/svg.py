"""Draw a plot as SVG that fills whatever space it is given, in every row of a sweep at once."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from irtcore.arrays import Array

from ..live.nodes import Element, LiveText, Node, each, el, held_text, to_json, wire
from ..widgets.controls import action, button, setting
from ..widgets.terms import explained
from .axes import Axis
from .marks import Area, Dot, Handle, Label, Line, Mark, People, Points, Spot
from .packing import UNITS, packed
from .plot import Plot
from .values import crosshair_values, spoken

_DOT = el("circle.dot", r="0.36em")
_GROUND = el("rect.ground", width="100%", height="100%")
_STRETCHED = {"viewBox": f"0 0 {UNITS} {UNITS}", "preserveAspectRatio": "none"}
_Outline = tuple[Array, Array, str]
"""The x and y of a path, and its classes."""


def _outlines(mark: Mark) -> Iterator[_Outline]:
    def uprights(low: Array, high: Array, style: str) -> _Outline:
        ends = np.stack([low, high, np.full(low.shape, np.nan)], axis=-1).reshape(len(low), -1)
        return mark.x.repeat(3, axis=1), ends, f"{style} {mark.colour}"

    if isinstance(mark, Line):
        yield mark.x, mark.y, f"{mark.style} {mark.colour}"
    elif isinstance(mark, Area):
        yield mark.x, mark.y, f"shade {mark.colour}"
    elif isinstance(mark, Points):
        if mark.interval:
            yield uprights(*mark.interval, "whisker")
        yield uprights(mark.y, mark.y, "points")


@lru_cache(256)
def _box(letters: int, is_round: bool) -> Element:
    width, corners = 0.75 + 0.6 * letters, "0.675em" if is_round else "0.25em"
    return el("rect", x=f"{-width / 2}em", y="-0.675em", width=f"{width}em", height="1.35em", rx=corners)


def _spot(plot: Plot, mark: Spot, at: dict[str, object]) -> Element:
    """Shapes, sized in pixels, that vanish while their spot is off the plot."""
    if isinstance(mark, Dot):
        return Element(["g", {"className": f"mark {mark.colour}", "at": at}, _DOT])
    if isinstance(mark, Label):
        dx, dy = mark.shift
        text = el("text", mark.text, x=f"{dx}em", y=f"{dy}em", textAnchor=mark.anchor)
        return el("g.mark", text, at=at, classes="light" * mark.is_light)
    assert isinstance(mark, Handle)
    return el(
        "g.mark",
        _box(len(held_text(mark.text)), bool(mark.slider)),
        el("text", mark.text, textAnchor="middle"),
        at=at,
        classes=f"badge {mark.colour}{' chosen' * mark.is_chosen}",
        data_action=mark.action,
        data_drag=mark.slider or None,
        data_span=plot.x.high - plot.x.low if mark.slider else None,
    )


def _people(plot: Plot, crowds: list[People], seats: Iterator[dict[str, object]]) -> Iterator[Element]:
    """Persons as round ends on strokes without length, which stay round in a plot of any shape.

    A hollow one has a smaller one on top. Their groups hold the sizes, which are slow to work out anew.
    """
    for room, alike in groupby(crowds, lambda crowd: crowd.room):
        whole, hollow = [], []
        for crowd in alike:
            taken = {**next(seats), "first": wire(crowd.first), "count": wire(crowd.count)}
            whole.append(Element(["path", {"className": f"people {crowd.colour}", "d": taken}]))
            if not crowd.is_counted:
                hollow.append(Element(["path", {"className": "people paper hollow", "d": taken}]))
        across, up = (90 * size / (x.high - x.low) for size, x in zip(room, (plot.x, plot.y), strict=True))
        style = {"--size": f"min({across:.3g}cqw, {up:.3g}cqh)"}
        yield el("g.seats", *whole, el("g", *hollow), style=style)


def _paths_and_spots(plot: Plot) -> tuple[list[Element], list[Element]]:
    outlines = [outline for mark in plot.marks for outline in _outlines(mark)]
    spots = [mark for mark in plot.marks if isinstance(mark, Spot)]
    crowds = [mark for mark in plot.marks if isinstance(mark, People)]
    xs = [*(x for x, _, _ in outlines), *(mark.x for mark in (*crowds, *spots))]
    ys = [*(y for _, y, _ in outlines), *(mark.y for mark in (*crowds, *spots))]
    across = packed(plot.x.shrunk(xs), plot.x.low, plot.x.high)
    down = packed(plot.y.shrunk(ys), plot.y.high, plot.y.low)
    places: Iterator[dict[str, object]] = ({"x": x, "y": y} for x, y in zip(across, down, strict=True))
    paths = [
        Element(["path", {"className": classes, "d": next(places), "data-curve": ""}])
        for _, _, classes in outlines
    ]
    paths[:0] = _people(plot, crowds, places)
    return paths, [_spot(plot, spot, next(places)) for spot in spots]


@lru_cache(1024)
def _tick(value: float) -> str:
    return f"{value:zg}".replace("-", "−")


def _axes(x: Axis, y: Axis, x_ticks: bool) -> Element:
    nodes, (low, high, ticks, _, growth) = [], y
    for tick in ticks:
        down = f"{100 * (high - tick) / (high - low):.4g}%"
        text: LiveText = each(_tick, tick * growth) if isinstance(growth, np.ndarray) else _tick(tick)
        nodes += [
            el("line", x1=0, x2="100%", y1=down, y2=down),
            el("text", text, x="-0.5em", y=down, textAnchor="end"),
        ]
    if x_ticks:
        texts: list[tuple[float, Node]] = [(tick, _tick(tick)) for tick in x.ticks]
        texts.append((sum(x.ticks[-2:]) / 2, el("tspan", x.label)))
        nodes += [
            el("text", text, x=each(_percent, x.fraction(at)), y="100%", dy="1em", textAnchor="middle")
            for at, text in texts
        ]
    return el("g.axes", *nodes)


def _percent(share: float) -> str:
    return f"{round(100 * share, 2):zg}%"


_still_axes: Callable[..., Element] = lru_cache(256)(_axes)
_title = lru_cache(256)(explained)


@lru_cache(256)
def _tools(key: str, name: str, is_blank: bool, enlarged: bool) -> Element:
    if not enlarged:
        return el("span.tools", button("⤢", setting(zoom=key), aria_label=f"Enlarge {name}", title="Enlarge"))
    closer_looks = [
        button("Inspect", action("inspect", key), title="Zoom, pan and save"),
        button("Table", action("table", key)),
    ]
    back = button("Show all", setting(zoom=""), aria_keyshortcuts="z Escape")
    return el("span.tools", *([] if is_blank else closer_looks), back)


def _ink(plot: Plot) -> Element:
    """The pen's strokes, on a layer that the browser need not paint again while curves move under it."""
    paths, _ = _paths_and_spots(replace(plot, marks=plot.ink))
    return el("svg.paths.over", *paths, aria_hidden=True, **_STRETCHED)


def svg_figure(plot: Plot, *, enlarged: bool = False, crosshair: bool = False) -> Element:
    x_ticks = (plot.x_ticks or enlarged) and not plot.foot
    values = crosshair_values(plot) if crosshair else None
    paths, spots = _paths_and_spots(plot)
    grows = any(isinstance(axis.growth, np.ndarray) for axis in (plot.x, plot.y))
    is_set_by_a_press = bool(plot.cursor_slider)
    hides_its_scale = plot.is_blank and len(plot.y.ticks) == 1
    drawing = el(
        "svg.drawing",
        _GROUND,
        (_axes if grows else _still_axes)(plot.x, plot.y, x_ticks),
        el("svg.paths", *paths, **_STRETCHED),
        el("g", *spots),
        el("text.unknown", "?", x="50%", y="50%", textAnchor="middle") if plot.is_blank else None,
        role="img",
        aria_label=spoken(plot),
        data_values=to_json(values).decode() if values else None,
        data_axes=None if hides_its_scale else f"{plot.x.low} {plot.x.high} {plot.y.low} {plot.y.high}",
        data_drag=plot.cursor_slider or None,
        data_from=plot.x.low if is_set_by_a_press else None,
        data_span=plot.x.high - plot.x.low if is_set_by_a_press else None,
    )
    whose = f"{plot.whose}, " * (enlarged and plot.whose not in plot.title)
    caption = el("span.title", *_title(whose + plot.title), el("span.value", plot.value))
    return el(
        "figure.plot",
        el("figcaption", caption, _tools(plot.name, plot.full_title, plot.is_blank, enlarged)),
        el("div.area", drawing, plot.excuse, _ink(plot) if plot.ink else None),
        plot.foot,
        key=plot.name,
        id=f"plot-{plot.name}",
        classes=f"{plot.classes}{' enlarged' * enlarged}{' ticked' * x_ticks}",
    )
