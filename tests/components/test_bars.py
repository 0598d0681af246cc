"""Tables, files and the crosshair give what a bar stands for, and never where it is drawn."""

import base64
import csv

import pytest

from irt_explorer.plots.values import crosshair_values, series_of, spoken
from tests.claims import Seen
from tests.showing import show, texts

# A logistic curve at 0 has the mean 0.5 over N(0, 1), and 0.3033 over N(−1, 1).
BARS = [
    ("/invariance?view=groups&mean=-1", "shares", {"A": 0.5, "B if fair": 0.3, "B": 0.3}),
    (
        "/invariance?view=groups&kind=rating&mean=0&move=0",
        "rasch-means",
        {"A": 1.5, "B if fair": 1.5, "B": 1.5},
    ),
    ("/invariance?model=2pl&a=2,3&b=0,0", "person-gaps", {"The gap on item 1": 4, "The gap on item 2": 6}),
]


@pytest.mark.parametrize(("address", "plot", "heights"), BARS)
def test_a_table_and_a_file_have_only_the_heights(address, plot, heights):
    cells = list(texts(show(address, action=["table", plot])["dialog"]))
    assert [x for x in cells if x[:1].isdigit()] == [f"{height:.2f}" for height in heights.values()]
    content = base64.b64decode(show(address, action=["export-csv"])["download"]["content"]).decode()
    rows = [row for row in csv.DictReader(content.splitlines()[1:]) if row["panel"] == plot]
    assert {row["x"] for row in rows} == {""}
    assert {row["curve"]: float(row["y"]) for row in rows if row["curve"]} == pytest.approx(heights)


def test_ranked_bars_are_read_at_their_ranks():
    plot = Seen("/bank", {"view": "adaptive", "length": 1}).plots["exposure"]
    # A test of one item gives the same item to everyone.
    ranks, shares = list(range(1, 41)), pytest.approx([1] + [0] * 39)
    [series], crosshair = series_of(plot), crosshair_values(plot)
    assert (series.x.tolist(), series.y) == (ranks, shares)
    assert (crosshair["stops"].tolist(), crosshair["curves"][0][2]) == (ranks, shares)
    assert "runs from 1.00 to 0.00" in spoken(plot)
