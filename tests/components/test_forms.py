"""The form that Bank shows is the library's, in every row of a drag, and leaves the page whole."""

import base64
import io
import json
from urllib.parse import parse_qs

import pandas as pd
import pytest

from irt_explorer.live.requests import Request
from irt_explorer.pages.bank.sample import sample_bank
from irt_explorer.site import SITE
from irtcore import InputError, read_bank
from irtcore.files.cells import File
from tests.servers import ROOT
from tests.showing import assert_sound, run_task, show

FORM = "/bank?view=form&low=0&high=2&most=3&keep=Area 4&avoid=Project 1"
ASKED = {"per": "Topic", "least": 1, "most": 3, "keep": ["Area 4"], "avoid": ["Project 1"]}


def within(node, test):
    if isinstance(node, list):
        yield from [node] * bool(test(node))
        for child in node[2:]:
            yield from within(child, test)


def at(value, row):
    return value["rows"][row] if isinstance(value, dict) else value


def shown(tree, row=0):
    """The form's names, and the texts by their IDs."""
    (items,) = within(tree, lambda node: node[1].get("className", "").strip() == "form-items")
    listed = [item for item in items[2:] if not at(item[1]["hidden"], row)]
    texts = {
        x[1]["id"]: at(x[2], row) for x in within(tree, lambda x: x[1].get("id") in ("topics", "no-form"))
    }
    return {at(next(within(item, lambda node: node[0] == "b"))[2], row) for item in listed}, texts


def saved(address, task, documents=None):
    return base64.b64decode(run_task(address, [], task, documents)["download"]["content"])


@pytest.mark.parametrize("slider", ["size", "low", "high"])
def test_each_row_of_a_drag_is_what_letting_go_gives(slider):
    request = Request("/bank", FORM.partition("?")[2])
    assert_sound(tree := json.loads(SITE.sweep(request, slider, None)))
    positions = SITE.scene(request)[0].sweep(slider).positions
    for row, position in list(enumerate(positions))[1::4]:
        released = show(FORM, changes={slider: f"{position:g}"})
        assert shown(tree, row) == shown(released["frame"])
        size, low, high = (float(parse_qs(released["query"])[key][0]) for key in ("size", "low", "high"))
        try:
            assert shown(tree, row)[0] == set(sample_bank().assemble(int(size), (low, high), **ASKED))
        except InputError as error:
            assert shown(tree, row) == (set(), {"no-form": str(error), "topics": ""})


def test_the_cost_of_the_bounds_is_told_with_the_topics_that_they_save():
    # At θ = b each item gives a² / 4: the best two give 1 + 0.5625, and one of each topic 1 + 0.25.
    table = b"item,Topic,a,b\nx,Area,2,0\ny,Area,1.5,0\nz,Ratio,1,0"
    documents = run_task("/bank", [("mine.csv", table)], ["open"])["documents"]
    said = "It covers every topic. The bounds cost 20% of the information."
    said += " Without them it would have nothing on Ratio."
    address = "/bank?view=form&size=2&low=0&high=0"
    assert shown(show(address, documents=documents)["frame"]) == ({"x", "z"}, {"no-form": "", "topics": said})
    assert (
        shown(show(f"{address}&least=0", documents=documents)["frame"])[1]["topics"]
        == "It has nothing on Ratio."
    )
    assert "0.89" in show(address, documents=documents)["text"]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_form_saves_as_a_bank_with_its_topics(kind):
    form, wanted = (
        read_bank(File("form", saved(FORM, ["save-form", kind]))),
        sample_bank().assemble(8, (0, 2), **ASKED),
    )
    assert (form, form.details) == (wanted, wanted.details)
    opened = show(FORM, action=["open-form"])
    assert read_bank(File("bank", saved("/bank", ["save", kind], opened["documents"]))) == wanted


def test_the_table_is_a_file_that_counts_as_the_user_says():
    table = (ROOT / "tests/data/forms/short_form_bank.csv").read_bytes().replace(b"cb", b"b")
    documents = run_task("/bank", [("mine.csv", table)], ["open", {"model": "grm"}])["documents"]
    assert "each counted from 0 to 4" in str(
        show("/bank?view=form", action=["offer-sums"], documents=documents)["dialog"]
    )
    documents = show("/bank?view=form", action=["count-from-in-dialog", "1"], documents=documents)[
        "documents"
    ]
    ours = pd.read_csv(io.BytesIO(saved("/bank?view=form", ["save-sums"], documents)))
    theirs = pd.read_csv(ROOT / "tests/data/forms/short_form_t_scores.csv")
    assert ours[["sum", "t_score", "t_score_se"]].to_numpy().tolist() == theirs.to_numpy().tolist()
    assert "each counted from 1 to 5" in ours["how_to_count"][0]
    assert " 16 0.37 0.38 53.7 " in show("/bank?view=test", documents=documents)["text"]
    assert read_bank(File("bank", saved("/bank", ["save", "csv"], documents))).score_range == (4, 20)


def test_a_wish_names_one_item_or_says_why_not():
    assert "keep=Area+4" in show("/bank?view=form", action=["wish-for", "keep", "area 4"])["query"]
    assert "fits “Area 1”" in show("/bank?view=form", action=["wish-for", "keep", "area"])["notice"]
    assert "No item has “moon”" in show("/bank?view=form", action=["wish-for", "avoid", "moon"])["notice"]
    renamed = show(FORM, action=["rename", "Area 4", "Circles"])
    assert "Circles" in shown(renamed["frame"])[0]
    assert "Area 4" not in shown(show(FORM, action=["drop", ["Area 4"]])["frame"])[0]
