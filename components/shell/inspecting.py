"""A closer look at one plot: as a Plotly graph, or as a table."""

from collections import defaultdict

from irtcore import InputError
from irtcore.numerals import number

from ..live.page import Outcome
from ..live.requests import Request
from ..live.scene import Scene
from ..plots.plot import Plot
from ..plots.plotly import plotly_graph
from ..plots.values import Series, bars_of, notes_of, series_of
from ..widgets.dialog import dialog
from ..widgets.tables import note, scrolling, table
from ..widgets.words import significant
from .drawing import plots_of, shown_frame

_TABLE_STEPS = 16


def _plot(scene: Scene, name: str) -> Plot:
    plots = plots_of(shown_frame(scene))
    if name not in plots:
        raise InputError("That plot is no longer on the page.")
    return plots[name]


def inspect(scene: Scene, _: Request, name: str) -> Outcome:
    plot = _plot(scene, name)
    how = "Point for values. Drag to zoom, and double-click to zoom out. Click a name to hide its curve."
    return Outcome(scene, dialog=dialog("Inspect", plotly_graph(plot, f"irt-{name}"), note(how), wide=True))


def plot_table(scene: Scene, _: Request, name: str) -> Outcome:
    plot, tables = _plot(scene, name), []
    alike: dict[bytes, list[Series]] = defaultdict(list)
    for series in series_of(plot):
        alike[series.x.tobytes()].append(series)
    for group in alike.values():
        x = group[0].x
        rows = (
            [number(x[i]), *(significant(series.y[i], 4) for series in group)]
            for i in range(0, len(x), max(1, len(x) // _TABLE_STEPS))
        )
        tables.append(table([plot.x.label, *(series.name for series in group)], rows))
    if bars := bars_of(plot):
        tables.append(
            table(
                ["", plot.title],
                (
                    [name, height if isinstance(height, int) else number(height)]
                    for name, height in bars.items()
                ),
            )
        )
    if named := [[each.name, number(each.x), each.text] for each in notes_of(plot) if each.name]:
        tables.append(table(["", plot.x.label, "Marked"], named))
    return Outcome(scene, dialog=dialog(plot.heading, scrolling("Values", *tables)))
