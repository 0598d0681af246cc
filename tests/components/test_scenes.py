"""Links, and what the pages say of the scenes in them."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest

from irt_explorer.live.links import read_link
from irt_explorer.live.page import frame_of
from irt_explorer.live.requests import Request
from irt_explorer.plots.marks import Label
from irt_explorer.shell.drawing import plots_of
from irt_explorer.site import PAGES, SITE
from tests.showing import assert_sound, show

PRESETS = [(page, query) for page in PAGES.values() for query in page.presets.values()]


@pytest.mark.parametrize(
    ("page", "query"), PRESETS, ids=[f"{page.path}?{query[:30]}" for page, query in PRESETS]
)
def test_a_preset_is_its_own_link_and_every_slider_sweeps(page, query):
    scene, ignored = read_link(page, query)
    assert (ignored, read_link(page, scene.query())[0].query()) == ("", scene.query())
    for name in scene.sliders:
        assert_sound(json.loads(SITE.sweep(Request(page.path, query), name, None)))


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("/item?model=2pl&theta=1", "0.7311"),
        ("/item?model=2pl&theta=1&D=1.7", "0.8455"),
        ("/item?MODEL=2PL&Theta=1&D=1,702", "0.8458"),
        ("/item?model=pcm&steps=1,-1", "Category 1 is never the most likely"),
        ("/item?model=grm&steps=1,-1", "negative probability"),
        ("/item?model=2pl&a=-1", "reverse-keyed"),
        ("/item?model=grm&a=2&steps=-1.5,-.5,.5,1.5&labels=1,2,3,4,5", "expected score 3.00 at θ"),
        ("/item?model=2pl&a=4&b=-4&theta=6", "6.8×10⁻¹⁷"),
        ("/item?model=pcm&steps=-1,40,-39", "0.5761"),
        ("/item?model=3pl&a=1.5&b=1&c=0.25&D=1.7", "slope 2.55, intercept −2.55"),
        ("/item?model=pcm&b=-.9634&steps=0,-.7053,-.5381,.2757,.9677", "placeholder"),
        ("/item?model=pcm&b=-.9634&steps=-.7053,-.5381,.2757,.9677", "0.3784"),
        ("/?a=1.5", "Generalized partial credit model (not Rasch)"),
        ("/?a=1.5&c=0.1&d=0.95", "0.533"),
        ("/?right=tutz", "0.455"),
        ("/?steps=0", "the two sides are one model"),
        ("/?match=right", "a = 1.44, boundaries at −1.51, 0.07, 1.48"),
        ("/?lower=equations", "P(1) = 0.615 − 0.261 = 0.354"),
        ("/?view=cross&boundary=1", "−1.55"),
        ("/?view=cross&steps=-2,1,1.05", "Samejima has no Andrich threshold 2"),
        ("/?view=join", "Nothing is joined"),
        ("/?view=join&joined=2", "stay put under Samejima"),
        ("/invariance?model=2pl&a=2,0.7&b=0.4,-1", "change order at θ = 1.15"),
        ("/invariance?model=3pl&c=0.25,0", "0.625 and 0.50"),
        ("/sum-scores?model=rasch&b=-3,2.5&x=1,0&y=0,1", "WLE ) −1.79 or 1.29 −1.79 or 1.29"),
        ("/sum-scores?a=0.05,0.05,0.05&x=1,1,0&y=0,0,1", "ML ) 13.86 −13.86"),
        ("/sum-scores?a=2,2,4", "their answers say exactly the same"),
        ("/sum-scores?model=grm&b=0,0,0,0,0,0,0", "more than 1,024 response patterns"),
        (
            "/sum-scores?view=sums&model=grm&a=3,0.5&b=-1.5,-0.5&w=1.5,0.25",
            "total of 3 are not higher throughout than those with 2",
        ),
    ],
)
def test_a_page_says_what_the_theory_says(address, expected):
    reply = show(address)
    assert reply["notice"] == ""
    assert expected in " ".join(reply["text"].split())


def test_a_far_step_does_not_stretch_the_axis():
    scene, _ = read_link(PAGES["/item"], "model=pcm&steps=-1,40,-39")
    assert scene.sliders["theta"].track[:2] == (-4, 4)


@pytest.mark.parametrize(
    ("address", "reason", "kept"),
    [
        ("/?b=1&c=0.7&d=0.6", "“d=0.6” in the link. The lower asymptote", "b=1&a=1&c=0.7&d=1"),
        ("/?b=1&b=2", "given twice", "b=2"),
        ("/?b=1&theta=nan", "“nan” is not a number", "theta=-0.9&b=1"),
        ("/?b=1&steps=" + "1," * 11 + "1", "1 to 10 numbers", "b=1"),
        ("/item?model=2pl&b=1&c=0.2", "does not use it", "b=1"),
        ("/?" + "b=1&" * 100, "too long", "b=0"),
        ("/nowhere", "no page “/nowhere”", "b=0"),
    ],
)
def test_a_garbled_link_keeps_all_that_it_can(address, reason, kept):
    reply = show(address)
    assert reason in reply["notice"]
    assert kept in reply["query"]


@pytest.mark.parametrize("name", ["stored_v1.json", "stored_lesson_v2.json"])
def test_what_was_stored_still_opens(name):
    stored = json.loads((Path(__file__).parents[1] / "data" / name).read_text(encoding="utf-8"))
    for case in stored:
        reply = show(case["address"], documents=case.get("documents", {}), fragment=case.get("fragment", ""))
        assert reply["notice"] == ""
        assert case["shows"] in json.dumps(reply, ensure_ascii=False)


@pytest.mark.parametrize("stored", ['{"version": 2}', "{broken"])
def test_an_unreadable_bank_does_not_lock_the_page(stored):
    reply = show("/bank", documents={"bank": stored})
    assert ("damaged, or from a newer" in reply["notice"], reply["documents"]) == (True, {})
    assert (
        "New item 1" in show("/bank", documents={"bank": stored}, action=["add", "2pl"])["documents"]["bank"]
    )


def test_a_press_straight_after_renaming_finds_the_item():
    renamed = show("/bank", action=["rename", "Fractions 1", "First"])
    reply = show(
        f"/bank?{renamed['query']}", documents=renamed["documents"], action=["drop", ["Fractions 1"]]
    )
    assert json.loads(reply["documents"]["bank"])["dropped"] == ["First"]


@pytest.mark.parametrize("view", ["findings", "items", "persons", "fits", "diagnostics", "sums"])
def test_an_export_of_data_gives_the_cut_only_if_its_view_has_one(view):
    reply = show(f"/data?view={view}&cut=0.5", action=["export-csv"])
    caption = base64.b64decode(reply["download"]["content"]).decode().splitlines()[0]
    assert ("θ = 0.5" in caption) == (view == "persons")
    assert "cut=0.5" in reply["query"]


def test_the_line_of_the_true_theta_never_crosses_the_word_estimate():
    scene = read_link(PAGES["/bank"], "view=adaptive&who=person")[0].sweep("theta")
    marks = plots_of(frame_of(scene))["posterior"].marks
    words = [mark for mark in marks if isinstance(mark, Label) and mark.text == "estimate"]
    assert (sum(np.isfinite(word.x) for word in words) == 1).all()
    for word in words:
        runs = {"start": 1, "end": -1}[word.anchor]
        assert not (runs * (scene.live("theta") - word.x) > 0).any()


def test_a_stored_link_keeps_the_join_that_it_showed():
    stored = "/?theta=-0.9&b=0&a=1&c=0&d=1&steps=-1.37,0.14,1.23&D=1&view=join"
    assert "P(1–2)" in show(stored)["text"]
    assert "Nothing is joined" in show(show("/?view=join")["address"][1:])["text"]


def test_a_stored_link_to_two_models_still_shows_them_and_a_new_one_keeps_its_view():
    assert "Answers per boundary" in show("/data?item=Item+2&left=rsm")["text"]
    findings = show("/data?item=Item+2&view=findings")
    assert "No fault was found" in show(findings["address"][1:])["text"]


def test_no_field_that_all_pages_share_hides_one_of_a_page():
    for page in PAGES.values():
        assert [each.name for each in page.fields if page.all_fields[each.name] is not each] == []
