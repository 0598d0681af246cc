"""What Plan says agrees with the bank that it opens, and is the same during a drag as after it."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irt_explorer.pages.bank.state import BANK
from irt_explorer.pages.lessons.format import shipped
from irt_explorer.pages.lessons.questions import Staged
from irtcore.scoring.decisions import wrong_decisions
from tests.claims import Seen, assert_reads, hundredths
from tests.showing import assert_sound, show

PLANS = st.fixed_dictionaries(
    {
        "view": st.sampled_from(["answers", "items", "pilot"]),
        "goal": st.sampled_from(["reliability", "decisions"]),
        "items": st.integers(1, 30) | st.sampled_from([1, 5, 150]),
        "a": hundredths(0.3, 3, 0.3, 3),
        "b": hundredths(-2, 2, -2, 2),
        "spread": hundredths(0, 3, 0, 3),
        "persons": st.sampled_from([20, 100, 400]),
        "seed": st.integers(0, 2),
    }
)
KINDS = st.fixed_dictionaries(
    {"kind": st.just("choice"), "options": st.integers(2, 8)}
) | st.fixed_dictionaries({"categories": st.integers(2, 11), "fit": st.sampled_from(["slopes", "rasch"])})


def opened(query):
    reply = show(f"/plan?{query}", action=["to-bank"])
    return BANK.read(reply["documents"]["bank"]).current, reply


@given(PLANS, KINDS, st.data())
def test_any_plan_gets_a_sound_answer_and_a_drag_shows_what_letting_go_will(plan, kind, data):
    seen = Seen("/plan", plan | kind)
    reply = show("/plan", changes={name: str(value) for name, value in (plan | kind).items()})
    assert_sound(reply["frame"])
    assert reply["notice"] == "" and seen.find("sentence")[0].endswith(".")
    dragged = Seen("/plan", plan | kind, data)
    moved = {name: dragged[name] for name in dragged.values if dragged[name] != seen[name]}
    if plan["view"] == "answers" or not moved.keys() & {"categories", "options"}:
        assert dragged.find("sentence") == Seen("/plan", plan | kind | moved).find("sentence")


@pytest.mark.parametrize("query", ["categories=4&items=12&b=0.5", "kind=choice&options=3&items=30&a=1.5"])
def test_bank_gets_the_planned_test_with_its_reliability_and_pass_mark(query):
    values = dict(pair.split("=") for pair in query.split("&"))
    bank, reply = opened(f"{query}&goal=decisions&able=80")
    assert (len(bank), reply["goTo"]) == (int(values["items"]), "./bank?view=test&cut=-0.8416")
    assert reply["copies"]["bank"]["isNew"]
    assert_reads(Seen("/plan", values).figure("Reliability")[0], bank.reliability("eap"))
    seen = Seen("/plan", values | {"view": "items", "goal": "decisions", "able": 80})
    found = wrong_decisions(bank, -0.8416)
    assert seen.figure("Pass mark") == [str(found.pass_mark), "of", str(bank.score_range[1])]
    assert_reads(seen.figure("Fail wrongly")[0].rstrip("%"), 100 * found.failed_wrongly, slack=0.05)
    on_bank = show(reply["goTo"][1:], documents=reply["documents"], followed=True)
    assert (on_bank["notice"], "Planned test" in json.dumps(on_bank)) == ("", True)


def test_the_advice_on_length_and_difficulty_comes_true():
    hard = {"view": "items", "kind": "choice", "items": 30, "b": 1.5, "reliability": 0.8}
    [said] = Seen("/plan", hard).find("sentence")
    needed, best, promised = re.search(
        r"takes (\d+) items.*Easier items, near (\S+), would give (\S+)\.", said
    ).groups()
    assert Seen("/plan", hard | {"items": needed}).figure("Reliability of your test") == ["0.80"]
    followed = Seen("/plan", hard | {"b": best.replace("−", "-")})
    assert followed.figure("Reliability of your test") == [promised]
    assert "about right" in followed.text


def test_on_the_same_answers_rasch_s_family_is_not_the_more_reliable():
    seen = Seen("/plan", {"categories": 7})
    own, matched = (
        float(seen.figure(title)[0]) for title in ("Reliability", "By Rasch's model, on the same answers")
    )
    assert abs(own - matched) < 0.03 < seen.curve("by-answers", "Rasch, equal slope")[1][5] - own


def test_a_simulated_pilot_is_a_link_and_counts_the_dots_that_it_draws():
    first = show("/plan?view=pilot&items=30", action=["simulate"])
    second = show(f"/plan?{first['query']}", action=["simulate"])
    assert show(f"/plan?{first['query']}")["frame"] == first["frame"] != second["frame"]
    seen = Seen("/plan", {"view": "pilot", "items": 30, "seed": 1})
    [dots] = [mark for mark in seen.plots["recovered"].marks if mark.name == "Difficulty, observed"]
    count, margin = re.fullmatch(r"(\d+) of 30 lie within ±(\S+)", seen.find("within")[0]).groups()
    errors = np.abs(dots.y - dots.x)
    assert (errors < float(margin) - 0.005).sum() <= int(count) <= (errors < float(margin) + 0.005).sum()


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("view=pilot&persons=20", "too few to promise a margin"),
        ("view=pilot&items=3&seed=1", "A pilot needs 5 items or more."),
        ("view=items&kind=choice&items=40&b=-0.5&goal=decisions", "9.9%, by a lucky pass mark"),
        ("view=items&kind=choice&options=2&a=0.5", "takes more than 150 items"),
    ],
)
def test_where_nothing_can_be_promised_the_page_says_why(query, said):
    assert said in show(f"/plan?{query}")["text"]


def test_the_claims_of_the_lesson_hold():
    steps = shipped()["planning-a-test"].steps
    four, seven, _, needed, _, small, large = (Staged(step).facts_before for step in steps)
    assert 0 < seven["reliability"].value - four["reliability"].value < 0.02
    assert small["margin"].value == pytest.approx(2 * large["margin"].value)
    higher = Seen("/plan", {"view": "items", "kind": "choice", "reliability": 0.9})
    assert int(higher.figure("Items needed")[0]) > 2 * needed["needed"].value
    assert Staged(steps[4]).solution.value == "It rises"
