"""Figures for a notebook, and the example notebook."""

import doctest
import json
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from nbclient import NotebookClient
from scipy.special import expit

import irt_explorer
import irtcore
from irt_explorer.notebook import exploring, plotting
from tests.servers import ROOT

AGREEMENT = irtcore.make_item("pcm", steps=[-1.37, 0.14, 1.23])
BANK = irtcore.Bank({f"q{a}": irtcore.make_item("2pl", a=a, b=0.04) for a in (1, 2, 30)})


def at(figure, name, theta, axis="x"):
    (trace,) = (each for each in figure.data if (each.name, each.xaxis) == (name, axis))
    return np.interp(theta, trace.x, np.array(trace.y, dtype=float))


def test_an_item_s_curves_have_the_worked_values():
    figure = irt_explorer.plot(AGREEMENT)
    assert isinstance(figure, go.Figure)
    assert [at(figure, k, -0.9) for k in "0123"] == pytest.approx([0.3093, 0.4949, 0.1749, 0.0208], abs=1e-4)
    assert at(irt_explorer.plot(AGREEMENT, "CBRFs"), "Boundary 1", -0.9) == pytest.approx(expit(0.47))
    thurstone = irt_explorer.plot(AGREEMENT, "boundaries", kind="cumulative")
    assert at(thurstone, "Boundary 1", -1.5491) == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize(("match", "information"), [(False, 0.2979), (True, 0.579)])
def test_both_families_stand_side_by_side(match, information):
    figure = irt_explorer.plot(AGREEMENT, "families", match=match)
    found = [at(figure, name, -0.9, "x6") for name in ("Rasch (adjacent)", "Samejima (cumulative)")]
    assert found == pytest.approx([0.5588, information], abs=1e-3)


def test_disordered_steps_are_explained_in_place():
    notes = irt_explorer.plot(irtcore.make_item("pcm", steps=[1, -1]), "families").layout.annotations
    assert any("negative probability" in note.text.replace("<br>", " ") for note in notes)


def test_a_bank_shows_its_total_or_the_items_that_are_named():
    (total,) = irt_explorer.plot(BANK).data
    assert max(total.y) == pytest.approx((1 + 4 + 900) / 4, rel=0.01)
    assert at(irt_explorer.plot(BANK, "information", items=["q1", "q2"]), "q2", 0) == pytest.approx(
        0.9984, abs=1e-4
    )
    assert at(irt_explorer.plot(list(BANK.values()), "expected", theta=(0, 8)), "Item 1", 6) == pytest.approx(
        expit(5.96)
    )


def test_a_fit_shows_observed_shares_that_lie_by_its_curves():
    fit = irtcore.calibrate(
        irtcore.simulate_responses({f"q{i}": AGREEMENT for i in range(5)}, 20_000, 1), "pcm"
    )
    figure = irt_explorer.plot(fit, items=["q3"])
    (dots,) = (trace for trace in figure.data if trace.name == "P(1), observed")
    np.testing.assert_allclose(dots.y, AGREEMENT.categories(dots.x)[:, 1], atol=0.03)
    assert len({trace.xaxis for trace in irt_explorer.plot(fit).data}) == 5


def test_the_dots_of_a_fit_are_named_as_its_curves():
    words = ["Strongly disagree", "Neither agree nor disagree", "Strongly agree"]
    item = irtcore.make_item("grm", a=1.5, steps=[-1, 1])
    table = irtcore.simulate_responses({f"q{i}": item for i in range(4)}, 300, 1).to_frame()
    fit = irtcore.calibrate(irtcore.read_responses(table.map(lambda x: words[int(x)]), order=words), "grm")
    curves = [f"P({k} {word})" for k, word in enumerate(words, 1)]
    legend = [trace.name.replace("<br>", " ") for trace in irt_explorer.plot(fit).data if trace.showlegend]
    assert legend == [*curves, *(f"{name}, observed" for name in curves)]


def test_the_family_that_is_a_match_says_so():
    figure = irt_explorer.plot(irtcore.make_item("grm", a=1.5, steps=[-1, 1]), "families", match=True)
    titles = " ".join(note.text for note in figure.layout.annotations)
    assert "(adjacent)<br>Closest match" in titles and titles.count("Closest match") == 1


@pytest.mark.parametrize("curves", ["categories", "boundaries", "expected", "information", "standard_error"])
def test_every_kind_of_item_is_drawn(curves):
    nominal = irtcore.make_item("nominal", slopes=[0, 1, -1], intercepts=[0, 1, 0])
    items = [nominal, irtcore.JoinedItem(AGREEMENT, [2]), irtcore.make_item("4pl", a=0, c=0.2, d=0.9)]
    assert len(irt_explorer.plot(items, curves, theme="dark").data) >= 2


def test_names_stay_text_and_nothing_offers_an_upload():
    figure = irt_explorer.plot({"<a href='x'>$q$": AGREEMENT})
    assert "<b>&lt;a href='x'&gt;&#36;q&#36;</b>" in [note.text for note in figure.layout.annotations]
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)


@pytest.mark.parametrize(
    ("thing", "options", "reason"),
    [
        ("bank.csv", {}, "takes a single item"),
        (irtcore.make_item("2pl", a=[1, 2]), {}, "takes a single item"),
        (BANK, {"items": ["q9"]}, "no item “q9”"),
        (BANK, {"curves": "observed"}, "Only a fit"),
        (BANK, {"curves": "families"}, "at most 1 of the 3"),
        (AGREEMENT, {"curves": "trace"}, "Choose from categories"),
        (AGREEMENT, {"theta": (2, -2)}, "lowest and the highest"),
    ],
)
def test_what_cannot_be_drawn_gets_a_reason(thing, options, reason):
    with pytest.raises(irtcore.InputError, match=reason):
        irt_explorer.plot(thing, **options)


@pytest.mark.parametrize("module", [plotting, exploring])
def test_the_docstring_s_example_holds(module):
    failed, tried = doctest.testmod(module)
    assert (failed, tried > 0) == (0, True)


def test_the_package_loads_no_library_until_it_is_used():
    code = "import irt_explorer, sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"dash", "plotly", "numpy"}.isdisjoint(loaded.split())


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.output_type == "stream"] == []
    figures = [
        output.data[kind] for output in outputs if (kind := "application/vnd.plotly.v1+json") in output.data
    ]
    assert [figure["config"]["showSendToCloud"] for figure in figures] == [False] * 4
    assert "<iframe" in json.dumps(outputs)


def test_items_are_named_by_any_list_like():
    numbered = dict(enumerate(BANK.values()))
    for items in (np.array([0, 2]), pd.Index([0, 2])):
        assert [trace.name for trace in irt_explorer.plot(numbered, "information", items=items).data] == [
            "0",
            "2",
        ]


def test_the_legend_of_both_families_lists_the_categories_and_then_the_families():
    listed = [trace for trace in irt_explorer.plot(AGREEMENT, "families").data if trace.showlegend]
    names = [trace.name for trace in sorted(listed, key=lambda trace: trace.legendrank)]
    assert names[-2:] == ["Rasch (adjacent)", "Samejima (cumulative)"]


def test_an_analysis_is_drawn_by_the_fit_that_judged_its_items():
    found = irtcore.analyse(irtcore.read_responses(ROOT / "tests/data/ratings.csv"))
    assert irt_explorer.plot(found, items=["Item_2"]) == irt_explorer.plot(found.fit, items=["Item_2"])


def test_a_figure_fits_a_cell_of_jupyterlab_on_a_small_screen():
    cell = 845  # Beside the list of files, in a window of 1280 pixels.
    for figure in (irt_explorer.plot([AGREEMENT] * 5), irt_explorer.plot(AGREEMENT, "families")):
        assert figure.layout.width <= cell
        assert figure.layout.xaxis3.domain == figure.layout.xaxis.domain
