"""The Groups view of Data, without a browser."""

import json
import re

import numpy as np
import pytest

from irt_explorer.live.requests import Request
from irt_explorer.pages.data.document import Source
from irt_explorer.pages.data.state import ANALYSIS
from irt_explorer.pages.data.summarising import summarise
from irt_explorer.site import SITE
from irtcore.progress import quietly
from tests.group_pilots import GroupPilot
from tests.showing import assert_sound, show


def stored(responses):
    return {ANALYSIS.name: ANALYSIS.written(summarise(responses, "pilot", Source(), quietly))}


def shown(documents, query=""):
    reply = show(f"/data?view=groups&{query}", documents=documents)
    assert_sound(reply["frame"])
    return reply["text"]


@pytest.fixture(scope="module")
def several():
    """Group 2 never saw q1, only group 0 saw q2, and q5 is harder for group 3."""
    pilot = GroupPilot("grm", (400, 300, 300, 300, 150, 9), (0, -0.5, 0.5, 0, 0, 0), items=9)
    pilot.shift([4], 1, group=3)
    answers = pilot.answers().astype(float)
    answers[pilot.members == 2, 0] = answers[pilot.members > 0, 1] = np.nan
    return stored(pilot.read(answers))


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("", "higher for the others than for “g3”"),
        ("", "the one from “g3” can expect"),
        ("", "No verdict on 1 group of fewer than 20 persons"),
        ("", "only large differences can show for “g4”"),
        ("group=g1", "no clear difference between “g1” and the others"),
        ("group=g1", "No item shows clear DIF for “g1”"),
        ("group=g2&item=q1", "Too few persons in “g2” answered “q1”"),
        ("item=q2", "Too few groups answered “q2”"),
        ("group=nobody&cut=12", "higher for the others than for “g3”"),
    ],
)
def test_it_says_what_is_known_of_each_group_and_item(several, query, said):
    assert said in shown(several, query)


def test_the_cut_can_be_dragged(several):
    sweep = json.loads(SITE.sweep(Request("/data", "view=groups", documents=several), "cut", None))
    assert_sound(sweep)
    assert all(f"If it takes {mark} points" in json.dumps(sweep) for mark in (12, 27, 42))


def test_nothing_is_kept_of_a_small_group_but_that_there_is_one(several):
    scale = json.loads(several[ANALYSIS.name])["analysis"]["scales"]["all"]
    groups = scale["groups"]
    assert scale["populations"].keys() == {"g0", "g1", "g2", "g3", "g4"}
    assert "g5" not in several[ANALYSIS.name] and groups["unnamed"] == 1
    assert {len(rows) for curves in groups["curves"] for rows in curves[4:]} == {5}


def test_one_usable_group_gets_a_reason_in_place_of_curves():
    text = shown(stored(GroupPilot("2pl", (300, 30), items=8).read()))
    assert "It takes two groups" in text and "No verdict on “g1”: too small" in text


def test_an_item_on_which_a_shift_could_hide_is_not_called_fair():
    pilot = GroupPilot("2pl", items=12, seed=1)
    pilot.a[0], pilot.b[0] = 1, 2.6
    documents = stored(pilot.read())
    text = shown(documents, "item=q1")
    assert "cannot tell whether “q1” is fair" in text and "in doubt" in text and "no clear" not in text
    assert "cannot tell whether every item is fair" in show("/data", documents=documents)["text"]


def test_the_tab_is_there_only_with_groups(several):
    assert " Groups " in show("/data", documents=several)["text"]
    assert " Groups " not in show("/data")["text"]
    assert "No column of groups was chosen" in show("/data?view=groups")["text"]


def test_without_an_anchor_the_items_are_ranked_and_the_groups_get_no_means():
    pilot = GroupPilot("pcm", items=10)
    harder = pilot.shift(range(5))
    documents = stored(pilot.read())
    text = shown(documents, "item=q3")
    rows = re.findall(r"(q\d+) \d+ (\S+) ± ", text)
    assert {name for name, _ in rows[5:]} == harder and "easier each item is for “g1”" in text
    sizes = np.array([size.replace("−", "-") for _, size in rows], float).reshape(2, 5).mean(axis=1)
    # Half of the shift passes for impact, so the groups seem 1.05 apart, and that widens the SD of θ.
    assert sizes[0] - sizes[1] == pytest.approx(0.7 / np.hypot(1, 1.05 / 2), abs=0.1)
    assert "(mean " not in show("/data", documents=documents)["text"]
