"""SVG and Plotly carry the same numbers, in every view."""

import html
import json

import numpy as np
import plotly.graph_objects as go
import pytest

from irt_explorer.live.nodes import to_json
from irt_explorer.live.requests import Request
from irt_explorer.plots.packing import ESCAPE, PEN_UP, UNITS, ZERO, packed
from irt_explorer.plots.plotly import plotly_spec
from irt_explorer.plots.svg import svg_figure
from irt_explorer.plots.values import crosshair_values, series_of, spoken
from irt_explorer.shell.drawing import plots_of, shown_frame
from irt_explorer.site import SITE
from tests.browser.views import VIEWS

WITHOUT_PLOTS = ("/lessons", "/bank?view=map", "/data?view=persons", "/data?view=marks")


def elements(node):
    if isinstance(node, list):
        yield node
        for child in node[2:]:
            yield from elements(child)


def unpacked(places):
    large = iter(places["large"])
    bends = [next(large) if code == ESCAPE else code - ZERO for code in places["letters"].encode()]
    assert not list(large)
    return PEN_UP + np.cumsum(np.cumsum(bends))


def test_packing_keeps_every_place():
    random = np.random.default_rng(0)
    arrays = [
        random.normal(0.5, sd, (rows, n)) for sd in (0.002, 0.3, 9) for rows in (1, 7) for n in (1, 2, 81)
    ]
    for each in arrays[::2]:
        each[random.random(each.shape) < 0.2] = np.nan
    arrays += [arrays[4], np.array([[np.inf, -np.inf, 0]]), np.array([[0.1], [0.2], [0.1]])]
    for array, places in zip(arrays, packed(arrays, 0, 1), strict=True):
        expected = np.where(np.isnan(array), PEN_UP, np.rint(array.clip(-2, 3) * UNITS))
        assert (unpacked(places).reshape(-1, places["points"]) == expected).all()


def in_svg(plot):
    """Each path's points and each text's place, as shares of the plot."""
    paths, spots = [], []
    for tag, props, *children in elements(json.loads(to_json(svg_figure(plot)))):
        if tag == "path":
            x, y = (unpacked(props["d"][side]) for side in "xy")
            if "hollow" in props["className"]:
                continue
            if "count" in props["d"]:
                x, y = (seats[props["d"]["first"] :][: props["d"]["count"]] for seats in (x, y))
            down = (x != PEN_UP) & (y != PEN_UP)
            paths += [np.column_stack([x, UNITS - y])[down] / UNITS] * bool(down.any())
        elif "at" in props:
            x, y = (unpacked(props["at"][side]).item() / UNITS for side in "xy")
            text = "".join(str(child[2]) for child in children if child[0] == "text")
            spots += [(text, x, 1 - y)] * (max(abs(x - 0.5), abs(y - 0.5)) <= 0.501)
    return paths, sorted(spots)


def in_plotly(plot):
    figure = go.Figure(plotly_spec([[plot]]))  # Plotly checks every property against its schema.
    (left, right), (bottom, top) = figure.layout.xaxis.range, figure.layout.yaxis.range
    margin = (top - bottom) / 42

    def shares(x, y):
        points = np.array([x, y], dtype=float).reshape(2, -1).T
        points = (points - [left, bottom + margin]) / [right - left, top - bottom - 2 * margin]
        return points[np.isfinite(points).all(axis=1)].clip([-2, -2], [3, 3])

    paths, crowds, spots = [], [], []
    for trace in figure.data:
        if trace.mode in ("lines", "none"):
            paths.append(shares(trace.x, trace.y))
        elif str(trace.marker.symbol).startswith("circle"):
            crowds.append(shares(trace.x, trace.y))
        elif trace.name.endswith("observed"):
            x, y = np.repeat(trace.x, 2), np.array(trace.y, dtype=float)
            if trace.error_y.array:
                low, high = (
                    np.array(each, dtype=float) for each in (trace.error_y.arrayminus, trace.error_y.array)
                )
                paths.append(shares(x, np.column_stack([y - low, y + high]).ravel()))
            paths.append(shares(x, y.repeat(2)))
        else:
            spots.append((html.unescape("".join(trace.text or ())), *shares(trace.x, trace.y)[0]))
    notes = [note for note in figure.layout.annotations if note.xref == "x" and not note.borderpad]
    spots += [(html.unescape(note.text), *shares(note.x, note.y)[0]) for note in notes]
    return crowds + paths, sorted(
        spot for spot in spots if max(abs(spot[1] - 0.5), abs(spot[2] - 0.5)) <= 0.501
    )


@pytest.mark.parametrize(
    "address", [*(view for view in VIEWS if view not in WITHOUT_PLOTS), "/?a=3&pin=b%3D1"]
)
def test_both_renderers_carry_the_same_numbers(address):
    path, _, query = address.partition("?")
    plots = plots_of(shown_frame(SITE.scene(Request(path, query))[0]))
    assert plots
    for plot in plots.values():
        (paths, spots), (traces, notes) = in_svg(plot), in_plotly(plot)
        assert (len(paths), len(spots)) == (len(traces), len(notes))
        for drawn, traced in zip(paths, traces, strict=True):
            np.testing.assert_allclose(drawn, traced, atol=1 / UNITS)
        for spot in spots:
            assert any(note[0] == spot[0] and note[1:] == pytest.approx(spot[1:], abs=2e-3) for note in notes)


def plots_at(address):
    return plots_of(shown_frame(SITE.scene(Request(*address.split("?")))[0]))


def test_a_panel_without_a_curve_has_no_values_of_its_neighbour():
    covered = plots_at("/?steps=1,-1")["right-information"]
    assert (crosshair_values(covered), [*series_of(covered)]) == (None, [])
    assert spoken(covered).endswith("There is no such curve while the boundaries are out of order.")


def test_the_crosshair_names_joined_and_negative_scores_in_full():
    plots = plots_at("/?view=join&steps=-3,-2,-1,0,1,2,3&joined=5&first=-2")
    names = crosshair_values(plots["left-joined-categories"])["shortNames"]
    assert names == ["-2", "-1", "0", "1", "2–3", "4", "5"]


@pytest.mark.parametrize("address", [view for view in VIEWS if view not in WITHOUT_PLOTS])
def test_a_curve_that_is_hidden_in_a_graph_takes_its_label_along(address):
    for plot in plots_at(address + "?" * ("?" not in address)).values():
        figure, names = plotly_spec([[plot]]), {curve.name for curve in plot.curves}
        loose = [note["text"] for note in figure["layout"]["annotations"] if note["xref"] == "x"]
        loose += [
            text for trace in figure["data"] if not trace["legendgroup"] for text in trace.get("text", ())
        ]
        assert [text for text in loose if names & {text, f"P({text})", f"Boundary {text}"}] == [], plot.name
