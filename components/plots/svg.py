"""Draw a plot as SVG that fills whatever space it is given, in every row of a sweep at once."""

import numpy as np

from irtcore.arrays import Array

from ..live.nodes import Element, LiveText, Node, Prop, each, el, held_text, to_json, wire
from ..widgets.controls import action, button, setting
from ..widgets.terms import explained
from .marks import Area, Dot, Handle, Label, Line, Mark, Points
from .plot import Plot
from .values import crosshair_values, spoken

UNITS = 4800
PEN_UP = -9999


def _packed(fractions: Array) -> Array:
    """Whole units, as second differences: smooth curves become small numbers that compress well."""
    scaled = np.rint(fractions.clip(-2, 3) * UNITS)
    units = np.fmax(scaled, PEN_UP).astype(np.int32, order="C")
    if (units == units[0]).all():
        units = units[:1]
    for _ in range(2):
        units[:, 1:] -= units[:, :-1].copy()
    return units


def _percent(fractions: Array) -> Prop:
    return wire(np.round(100 * np.atleast_1d(fractions), 2), "%")


def _path(plot: Plot, x: Array, y: Array, classes: str) -> Element:
    shape = {"x": _packed(plot.x.fraction(x)), "y": _packed(1 - plot.y.fraction(y))}
    return el("path", classes=classes, d=shape, data_curve="")


def _paths(plot: Plot, mark: Mark) -> list[Element]:
    def uprights(low: Array, high: Array, style: str) -> Element:
        ends = np.stack([low, high, np.full(low.shape, np.nan)], axis=-1).reshape(len(low), -1)
        return _path(plot, mark.x.repeat(3, axis=1), ends, f"{style} {mark.colour}")

    match mark:
        case Line():
            return [_path(plot, mark.x, mark.y, f"{mark.style} {mark.colour}")]
        case Area():
            return [_path(plot, mark.x, mark.y, f"shade {mark.colour}")]
        case Points():
            whiskers = [uprights(*mark.interval, "whisker")] if mark.interval else []
            return [*whiskers, uprights(mark.y, mark.y, "points")]
    return []


def _at_spot(plot: Plot, mark: Mark, *children: Node, **props: Prop) -> Element:
    """Shapes, sized in pixels, that vanish while their spot is off the plot."""
    across, up = plot.x.fraction(mark.x), plot.y.fraction(mark.y)
    inside = (np.abs(across - 0.5) <= 0.501) & (np.abs(up - 0.5) <= 0.501)
    x, y = (_percent(np.fmin(np.fmax(share, 0), 1)) for share in (across, 1 - up))
    return el("svg.mark", *children, x=x, y=y, display=np.where(inside, "inline", "none"), **props)


def _handle(plot: Plot, mark: Handle) -> Element:
    width = 0.75 + 0.6 * len(held_text(mark.text))
    corners = "0.675em" if mark.slider else "0.25em"
    return _at_spot(
        plot,
        mark,
        el("rect", x=f"{-width / 2}em", y="-0.675em", width=f"{width}em", height="1.35em", rx=corners),
        el("text", mark.text, textAnchor="middle"),
        classes=f"badge {mark.colour}{' chosen' * mark.is_chosen}",
        data_action=mark.action,
        data_drag=mark.slider or None,
        data_span=plot.x.high - plot.x.low if mark.slider else None,
    )


def _spot(plot: Plot, mark: Mark) -> Element | None:
    match mark:
        case Dot():
            return _at_spot(plot, mark, el("circle.dot", r="0.36em"), classes=mark.colour)
        case Label(shift=(dx, dy)):
            text = el("text", mark.text, x=f"{dx}em", y=f"{dy}em", textAnchor=mark.anchor)
            return _at_spot(plot, mark, text, classes="light" * mark.is_light)
        case Handle():
            return _handle(plot, mark)
    return None


def _tick(value: float) -> str:
    return f"{value:g}".replace("-", "−")


def _axes(plot: Plot, x_ticks: bool) -> list[Element]:
    nodes, (low, high, ticks, _, growth) = [], plot.y
    for tick in ticks:
        y = f"{100 * (high - tick) / (high - low):.4g}%"
        text: LiveText = each(_tick, tick * growth) if isinstance(growth, np.ndarray) else _tick(tick)
        nodes += [
            el("line", x1=0, x2="100%", y1=y, y2=y),
            el("text", text, x="-0.5em", y=y, textAnchor="end"),
        ]
    if x_ticks:
        texts: list[tuple[float, Node]] = [(tick, _tick(tick)) for tick in plot.x.ticks]
        texts.append((sum(plot.x.ticks[-2:]) / 2, el("tspan", plot.x.label)))
        nodes += [
            el("text", text, x=_percent(plot.x.fraction(at)), y="100%", dy="1em", textAnchor="middle")
            for at, text in texts
        ]
    return nodes


def _tools(plot: Plot, enlarged: bool) -> Element:
    name = plot.full_title
    closer_looks = [
        button(
            "Inspect", action("inspect", plot.name), aria_label=f"Inspect {name}", title="Zoom, pan and save"
        ),
        button("▦", action("table", plot.name), aria_label=f"Table of {name}", title="Show as a table"),
    ]
    return el(
        "span.tools",
        *([] if plot.is_blank else closer_looks),
        button("Show all", setting(zoom=""), aria_keyshortcuts="z Escape", classes="always")
        if enlarged
        else button("⤢", setting(zoom=plot.name), aria_label=f"Enlarge {name}", title="Enlarge"),
    )


def svg_figure(plot: Plot, *, enlarged: bool = False, crosshair: bool = False) -> Element:
    x_ticks, values = plot.x_ticks or enlarged, crosshair_values(plot) if crosshair else None
    paths = (path for mark in plot.marks for path in _paths(plot, mark))
    is_set_by_a_press = bool(plot.cursor_slider)
    drawing = el(
        "svg.drawing",
        el("rect.ground", width="100%", height="100%"),
        el("g.axes", *_axes(plot, x_ticks)),
        el("svg.paths", *paths, viewBox=f"0 0 {UNITS} {UNITS}", preserveAspectRatio="none"),
        el("g.marks", *(_spot(plot, mark) for mark in plot.marks)),
        el("text.unknown", "?", x="50%", y="50%", textAnchor="middle") if plot.is_blank else None,
        role="img",
        aria_label=spoken(plot),
        data_values=to_json(values).decode() if values else None,
        data_drag=plot.cursor_slider or None,
        data_from=plot.x.low if is_set_by_a_press else None,
        data_span=plot.x.high - plot.x.low if is_set_by_a_press else None,
    )
    whose = f"{plot.whose}, " * (enlarged and plot.whose not in plot.title)
    caption = el("span.title", *explained(whose + plot.title), el("span.value", plot.value))
    return el(
        "figure.plot",
        el("figcaption", caption, _tools(plot, enlarged)),
        el("div.area", drawing, plot.excuse),
        key=plot.name,
        id=f"plot-{plot.name}",
        classes=f"{plot.classes}{' enlarged' * enlarged}{' ticked' * x_ticks}",
    )
