"""Strokes and the spotlight are part of a scene, in the coordinates of their plots."""

import json
from urllib.parse import parse_qsl

import numpy as np
import pytest

from irt_explorer.live.ink import FULL, MOST_POINTS, MOST_STROKES
from irt_explorer.live.requests import Request
from irt_explorer.pages.lessons import format
from irt_explorer.shell.drawing import plots_of, shown_frame
from irt_explorer.site import SITE
from tests.showing import show

STROKE = "boundaries,-1,0.25,2,0.75"
IN_SHARES = "boundaries,0.375,0.25,0.75,0.75"


def plots(query):
    return plots_of(shown_frame(SITE.scene(Request("/item", query))[0]))


def ink_of(reply):
    return dict(parse_qsl(reply["query"])).get("ink", "")


def test_a_stroke_keeps_its_place_on_a_wider_axis_and_under_hidden_curves():
    for more in ("", "&theta=7", "&hide=1", "&zoom=boundaries"):
        (line,) = plots(f"ink={STROKE}{more}")["boundaries"].ink
        assert np.transpose(line.held)[:2].tolist() == [[-1, 0.25], [2, 0.75]]
    assert plots(f"ink={STROKE}")["information"].ink == []


def test_strokes_add_up_once_each_until_they_are_cleared():
    reply = show(f"/item?ink={STROKE}&spotlight={STROKE}", action=["ink", "information,0.5,0"])
    reply = show(f"/item?{reply['query']}", action=["ink", "information,0.5,0"])
    assert ink_of(reply) == f"{STROKE}~information,0,0"
    assert show(f"/item?{reply['query']}", action=["clear"])["query"] == show("/item")["query"]


@pytest.mark.parametrize(
    "full", ["~".join(f"boundaries,0,{k}" for k in range(MOST_STROKES)), "boundaries" + ",0,0" * MOST_POINTS]
)
def test_a_stroke_too_many_is_refused_and_the_others_stay(full):
    reply = show(f"/item?ink={full}", action=["ink", IN_SHARES])
    assert (reply["notice"], ink_of(reply)) == (FULL, full)


@pytest.mark.parametrize(
    "text", ["boundaries", "boundaries,1", "boundaries,nan,1", "<b>,1,1", "a,1e9,1", "~"]
)
def test_a_damaged_stroke_is_named_and_ignored(text):
    reply = show(f"/item?b=2&ink={text}")
    assert ("A stroke is" in reply["notice"], ink_of(reply), "b=2" in reply["query"]) == (True, "", True)


def test_the_spotlight_dims_all_but_its_ellipse():
    shown = plots("spotlight=boundaries,-1,0.25,1,0.75")

    def dimmed(plot):
        x, y = plot.ink[0].held
        return abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 / (8 * plot.y.high)

    assert dimmed(shown["boundaries"]) == pytest.approx(1.04**2 - np.pi * 0.25 / 8, abs=1e-3)
    assert dimmed(shown["information"]) == pytest.approx(1.04**2)


def test_a_sweep_sends_strokes_once_and_not_for_each_row():
    def cost(position):
        plain, inked = (SITE.sweep(Request("/item", x), "b", position) for x in ("", f"ink={STROKE}"))
        return len(inked) - len(plain)

    assert cost(None) == cost(0) > 0


def test_only_a_lesson_with_strokes_needs_the_new_version():
    for query, version in [("b=1", 2), (f"ink={STROKE}", 3)]:
        draft = show(f"/item?{query}", action=["add-step", ""])["documents"]["lesson"]
        assert json.loads(draft)["version"] == version
    lesson = format.load({name: value for name, value in json.loads(draft).items() if name != "ids"})
    played = show("/item?lesson=own&step=1", fragment=format.pack(lesson), followed=True)
    assert f"ink={STROKE}" in played["goTo"]


def test_her_strokes_stay_for_the_answer_and_go_with_the_step():
    asking = show(show("/?lesson=rasch-to-4pl&step=2", followed=True)["goTo"][1:], action=["ink", IN_SHARES])
    answered = show(f"/item?{asking['query']}", action=["turn", 1])
    assert (ink_of(answered), ink_of(show(f"/item?{answered['query']}", action=["turn", 1]))) == (STROKE, "")
