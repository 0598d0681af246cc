"""Draw plots, as they are held, as a Plotly figure. It is plain data, so the server never imports Plotly."""

import html
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from irtcore.arrays import Array

from ..live.nodes import Element, el, held, held_text, to_json
from ..live.wording import sentences
from .axes import Axis
from .marks import Area, Handle, Label, Line, Mark, People, Points, Spot
from .plot import Plot
from .styles import AREA_OPACITY, COLOURS, POINT_SIZE, STROKES, Theme
from .values import spoken

Spec = dict[str, Any]
"""Part of a figure, in Plotly's JSON schema."""
CONFIG = {"showSendToCloud": False, "displaylogo": False, "responsive": True}
_FONT = "Inter, Segoe UI, Roboto, Helvetica Neue, Arial, sans-serif"
_LETTER = 15
_LEGEND_LETTERS = 26
_SIDES = {"start": "left", "middle": "center", "end": "right"}
_BESIDE = {"start": "right", "middle": "center", "end": "left"}


def _plain(text: str) -> str:
    """Plotly reads tags in a text, and TeX between dollar signs."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def _wrapped(text: str, letters: int) -> str:
    return "<br>".join(_plain(line) for part in text.split("\n") for line in textwrap.wrap(part, letters))


def _colour(name: str, theme: Theme, opacity: float = 1) -> str:
    red, green, blue = bytes.fromhex(getattr(COLOURS[name], theme)[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def _listed(values: Array) -> list[float | None]:
    return np.where(np.isfinite(values), values.astype(object), None).tolist()  # type: ignore[call-overload]


def _look(mark: Mark, theme: Theme) -> Spec:
    colour = _colour(mark.colour, theme)
    match mark:
        case Line():
            width, dashes, opacity = STROKES[mark.style]
            dash = ",".join(f"{length}px" for length in dashes) or "solid"
            # Slides and paper are looked at more closely than a shared screen.
            return {
                "mode": "lines",
                "line": {"color": colour, "width": 0.75 * width, "dash": dash},
                "opacity": opacity,
            }
        case Area():
            return {"mode": "none", "fill": "toself", "fillcolor": _colour(mark.colour, theme, AREA_OPACITY)}
        case Points(interval=(low, high)):
            width, _, opacity = STROKES["whisker"]
            whiskers = {
                "array": _listed(high[0] - mark.y[0]),
                "arrayminus": _listed(mark.y[0] - low[0]),
                "color": _colour(mark.colour, theme, opacity),
                "thickness": 0.75 * width,
                "width": 0,
            }
            return {"mode": "markers", "marker": {"color": colour, "size": POINT_SIZE}, "error_y": whiskers}
        case People():
            symbol = "circle" if mark.is_counted else "circle-open"
            return {"mode": "markers", "marker": {"color": colour, "size": POINT_SIZE, "symbol": symbol}}
        case Label() | Handle() if _is_long(mark):
            dy = mark.shift[1] if isinstance(mark, Label) else 0
            side = _BESIDE[mark.anchor] if isinstance(mark, Label) else "center"
            return {
                "mode": "text",
                "text": [_plain(held_text(mark.text))],
                "textposition": f"{'top' if dy < 0 else 'bottom' if dy > 0 else 'middle'} {side}",
                "textfont": {"color": colour, "weight": 600, "shadow": "auto"},
                "cliponaxis": False,
            }
        case Handle():
            text = held_text(mark.text)
            fill, ink = (mark.colour, "paper") if mark.is_chosen else ("paper", "ink")
            box = {
                "symbol": "square",
                "size": 21,
                "color": _colour(fill, theme),
                "line": {"color": colour, "width": 2},
            }
            font = {"color": _colour(ink, theme), "size": 13, "weight": 600}
            return {
                "mode": "markers+text",
                "marker": box,
                "text": [_plain(text)],
                "textfont": font,
                "cliponaxis": False,
            }
    return {"mode": "markers", "marker": {"color": colour, "size": POINT_SIZE}}


def _is_long(mark: Mark) -> bool:
    """A marker is square, so it cannot box a long text."""
    return isinstance(mark, Label) or (isinstance(mark, Handle) and len(held_text(mark.text)) > 2)


def _owner(plot: Plot, mark: Mark) -> str:
    """The curve with which a mark is hidden: the one that it says, names, or alone shares a colour with."""
    if not isinstance(mark, Spot):
        return ""
    text = held_text(mark.text) if isinstance(mark, Label | Handle) else None
    own = [
        x
        for x in plot.curves
        if mark.of is not None and np.array_equal(x.y[0], np.atleast_2d(mark.of)[0], True)
    ]
    alike = [x for x in own or plot.curves if x.colour == mark.colour and not isinstance(mark, Label)]
    named = [x for x in plot.curves if x.name == text]
    return next((found[0].name for found in (own, named, alike) if len(found) == 1), "")


def _is_annotation(plot: Plot, mark: Mark) -> bool:
    """Annotations are placed and boxed more exactly than traces, but cannot be hidden with a curve."""
    return _is_long(mark) and not _owner(plot, mark)


def _traces(plot: Plot, theme: Theme) -> list[Spec]:
    # The chosen boundary is drawn last, and is still listed in its place.
    names = [mark.name for mark in plot.marks]
    ranks = {name: 100 + names.index(name) for name in names}
    ranks |= {name: int(found[1]) for name in names if (found := re.fullmatch(r"Boundary (\d+)", name))}
    traces = []
    for mark in [*sorted(plot.marks, key=lambda mark: isinstance(mark, Spot)), *plot.ink]:
        x, y = mark.held
        if _is_annotation(plot, mark) or not (np.isfinite(x) & np.isfinite(y)).any():
            continue
        is_data = bool(mark.name) and isinstance(mark, Line | Points)
        traces.append(
            {
                "type": "scatter",
                "x": _listed(x),
                "y": _listed(y),
                "name": _wrapped(mark.name, _LEGEND_LETTERS),
            }
            | {"showlegend": is_data, "legendgroup": _plain(mark.name if is_data else _owner(plot, mark))}
            | (
                {"hovertemplate": "%{y:.4~g}", "legendrank": ranks[mark.name]}
                if is_data
                else {"hoverinfo": "skip"}
            )
            | _look(mark, theme)
        )
    return traces


def _annotations(plot: Plot, theme: Theme) -> list[Spec]:
    found: list[Spec] = []
    for mark in plot.marks:
        if isinstance(mark, Label | Handle) and _is_annotation(plot, mark) and mark.has_a_place:
            note: Spec = {"x": held(mark.x), "y": held(mark.y), "text": _plain(held_text(mark.text))}
            if isinstance(mark, Label):
                dx, dy = mark.shift
                note |= {"xshift": dx * _LETTER, "yshift": -dy * _LETTER, "xanchor": _SIDES[mark.anchor]}
            else:
                note |= {"bordercolor": _colour(mark.colour, theme), "borderwidth": 2}
                note |= {"bgcolor": _colour("paper", theme)}
            found.append(note)
    if excuse := sentences(plot.excuse):
        middle = {"x": held(plot.x.at(0.5)), "y": held(plot.y.at(0.5))}
        found.append(
            middle
            | {
                "text": _wrapped(excuse, 30),
                "font": {"size": 12},
                "bgcolor": _colour("alarm-tint", theme),
                "borderpad": 8,
            }
        )
    return found


def _axis(axis: Axis, theme: Theme, margin: float) -> Spec:
    spec: Spec = {
        "range": [held(axis.at(-margin)), held(axis.at(1 + margin))],
        "title": {"text": _plain(axis.label), "standoff": 6},
        "gridcolor": _colour("rule", theme),
        "linecolor": _colour("edge", theme),
        "zeroline": False,
        "automargin": True,
        "hoverformat": ".4~g",
    }
    # An axis of places, such as items, has ticks at those alone.
    return spec if axis.low in axis.ticks else spec | {"tickvals": list(axis.ticks), "showgrid": False}


def _legend(plots: Sequence[Plot]) -> set[str]:
    """Across several panels, a name is listed only if it has one look and no other name has that look."""
    looks = {
        (mark.name, (mark.colour, mark.style if isinstance(mark, Line) else ""))
        for plot in plots
        for mark in plot.marks
        if mark.name and isinstance(mark, Line | Points)
    }
    uses = Counter(part for pair in looks for part in pair)
    return {name for name, look in looks if len(plots) == 1 or uses[name] == uses[look] == 1}


def plotly_spec(rows: Sequence[Sequence[Plot]], theme: Theme = "light", title_letters: int = 80) -> Spec:
    """One figure with a panel for each plot. Curves of the same name share an entry in the legend."""
    data: list[Spec] = []
    layout: Spec = {
        "font": {"family": _FONT, "size": _LETTER, "color": _colour("ink", theme)},
        "paper_bgcolor": _colour("paper", theme),
        "plot_bgcolor": _colour("paper", theme),
        "hovermode": "x unified",
        "hoverlabel": {"namelength": -1},
        "legend": {"tracegroupgap": 0},
        "margin": {"l": 50, "r": 20, "t": 56, "b": 50},
        "annotations": [],
    }
    columns = max(map(len, rows))
    panels = [(r, c, plot) for r, row in enumerate(rows) for c, plot in enumerate(row)]
    unlisted = {_wrapped(name, _LEGEND_LETTERS) for name in _legend([plot for *_, plot in panels])}
    has_legend = len(unlisted) > 1
    for place, (r, c, plot) in enumerate(panels, 1):
        suffix = str(place) * (place > 1)
        x, y = f"x{suffix}", f"y{suffix}"
        across = [c / (columns - 0.2), min(1, (c + 0.8) / (columns - 0.2))]
        up = [max(0, 1 - (r + 0.7) / (len(rows) - 0.3)), 1 - r / (len(rows) - 0.3)]
        layout[f"xaxis{suffix}"] = _axis(plot.x, theme, 0) | {
            "domain": across,
            "anchor": y,
            "showgrid": False,
        }
        layout[f"yaxis{suffix}"] = _axis(plot.y, theme, 0.025) | {"domain": up, "anchor": x}
        title = {
            "text": f"<b>{_wrapped(plot.heading, title_letters)}</b>",
            "x": 0,
            "y": 1,
            "align": "left",
            "xanchor": "left",
            "yanchor": "bottom",
        }
        notes = [note | {"xref": x, "yref": y} for note in _annotations(plot, theme)]
        notes.append(title | {"xref": f"{x} domain", "yref": f"{y} domain", "yshift": 6})
        layout["annotations"] += [note | {"showarrow": False} for note in notes]
        for trace in _traces(plot, theme):
            is_new = trace["showlegend"] and trace["name"] in unlisted
            unlisted.discard(trace["name"])
            if "legendrank" in trace:  # The names of one panel stay together.
                trace["legendrank"] += 1000 * (place - 1)
            data.append(trace | {"xaxis": x, "yaxis": y, "showlegend": is_new})
    # Observed points lie at other θ than the curves' points, so a list for one θ would mix the two.
    if any(isinstance(mark, Points) for *_, plot in panels for mark in plot.marks):
        layout["hovermode"] = "closest"
        data = [
            trace | {"hovertemplate": "%{y:.4~g} at %{x:.3~g}"} if "hovertemplate" in trace else trace
            for trace in data
        ]
    return {"data": data, "layout": layout | {"showlegend": has_legend}}


def plotly_graph(plot: Plot, file_name: str = "plot") -> Element:
    """An element that assets/graphs.js fills with the plot, in the theme of the moment."""
    config = CONFIG | {
        "scrollZoom": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d"],
        "toImageButtonOptions": {"filename": file_name, "scale": 2},
    }
    figures = {"light": plotly_spec([[plot]], "light"), "dark": plotly_spec([[plot]], "dark")}
    figures["config"] = config
    return el("div.graph", data_figures=to_json(figures).decode(), role="group", aria_label=spoken(plot))
