"""What the crowds and the way back say and draw, against plain formulas, over random scenes."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from irt_explorer.plots.marks import Area, People
from irt_explorer.plots.values import spoken
from irtcore.items.people import head_counts
from tests.claims import NUMBER, Seen, assert_reads
from tests.item_claims import FAMILIES, RULES, check_cover, ordered, points
from tests.showing import show

SIDES = ("left", "right")
UNMATCHED = FAMILIES.map(lambda values: values | {"match": "none"})


def piles(seen, plot):
    """How many give each answer, and whether they are counted."""
    people = [mark for mark in seen.plots[plot].marks if isinstance(mark, People)]
    return np.array([seen.of(mark.count)[0] for mark in people]), [mark.is_counted for mark in people]


def compared(rule, boundary, count):
    low = 0 if rule == "cumulative" else boundary - 1
    return [low <= k <= (boundary if rule == "adjacent" else count) for k in range(count)]


def check_crowd(seen, plot, item, rule, boundary):
    counts, counted = piles(seen, plot)
    assert counts.sum() == 100 and np.abs(counts - 100 * item.p(seen["theta"])[0]).max() < 1
    assert counted == compared(rule, boundary, len(counts))
    return f"{counts[boundary:][counted[boundary:]].sum()} of {counts[counted].sum()}"


@given(st.lists(st.floats(0, 1), min_size=2, max_size=11).filter(lambda x: sum(x) > 0.01))
def test_no_other_hundred_people_lie_closer_to_the_chances(weights):
    chances = np.array(weights) / sum(weights)
    excess = head_counts(chances) - 100 * chances
    # Moving one person from one pile to another cannot lessen the squared error.
    assert abs(excess.sum()) < 1e-9 and excess.max() - excess.min() <= 1 + 1e-8


def test_the_agreement_item_has_the_worked_piles():
    seen = Seen("/", {"view": "people", "theta": 0.9})
    assert [piles(seen, f"{side}-people")[0].tolist() for side in SIDES] == [[2, 21, 45, 32]] * 2
    assert seen.find("share") == [
        "45 of 66 above the line; 34 left out",
        "77 of 100 above the line; none left out",
    ]
    assert "Answer 3, left out: 32 persons." in spoken(seen.plots["left-people"])


@given(UNMATCHED, st.sampled_from(["people", "curves"]), st.integers(1, 10), st.data())
def test_the_people_view(values, same, boundary, data):
    seen = Seen("/", values | {"view": "people", "same": same, "boundary": boundary}, data)
    boundary = min(boundary, len(seen["steps"]))
    for side, said in zip(SIDES, seen.find("share"), strict=True):
        item, rule = ordered(seen, RULES[seen["left" if same == "people" else side]]), RULES[seen[side]]
        if not item.exists:
            check_cover(seen.cover(f"{side}-people"), seen)
            assert not piles(seen, f"{side}-people")[0].any() and said == "–"
            continue
        share = check_crowd(seen, f"{side}-people", item, rule, boundary)
        assert said.startswith(share)

        theta = np.append(points(seen, item), seen["theta"])
        p = item.p(theta) * compared(rule, boundary, len(item.locations) + 1)
        is_told = p.sum(axis=1) > 1e-9  # Below that, plain formulas lose their digits.
        curve = p[is_told, boundary:].sum(axis=1) / p[is_told].sum(axis=1)
        if not is_told[-1] or abs(seen["theta"]) > 12:
            continue
        seen.assert_draws(f"{side}-traced", f"Boundary {boundary}", theta[is_told], curve)
        above, counted = map(int, share.split(" of "))
        remark = re.findall(NUMBER, seen.words(seen.plots[f"{side}-traced"].value))
        if remark:
            assert_reads(remark[0], above / counted)
        elif counted:
            assert abs(above / counted - curve[-1]) < 0.0101


@given(UNMATCHED, st.integers(1, 10), st.data())
def test_the_slim_crowds_of_the_opening_view(values, boundary, data):
    seen = Seen("/", values | {"boundary": boundary}, data)
    for side in SIDES:
        item, plot = ordered(seen, RULES[seen[side]]), seen.plots[f"{side}-crowd"]
        if item.exists:
            share = check_crowd(seen, plot.name, item, item.rule, min(boundary, len(seen["steps"])))
            assert seen.words(plot.value).startswith(f": {share} answer")
            firsts = [seen.of(mark.first)[0] for mark in plot.marks if isinstance(mark, People)]
            assert firsts[1:] == piles(seen, plot.name)[0].cumsum()[:-1].tolist()


def shaded_area(seen, plot):
    [area] = [mark for mark in seen.plots[plot].marks if isinstance(mark, Area)]
    return abs(np.trapezoid(seen.of(area.y), seen.of(area.x)))


@given(UNMATCHED, st.integers(0, 10), st.data())
def test_the_way_back(values, answer, data):
    seen = Seen("/", values | {"view": "back", "response": answer}, data)
    answer = min(answer, len(seen["steps"]))
    for side, said in zip(SIDES, seen.find("share"), strict=True):
        item = ordered(seen, RULES[seen[side]])
        if not item.exists:
            continue
        p = item.p(seen["theta"])[0]
        working, result = said.split(" ≈ ")
        assert_reads(result, p[answer])
        if item.rule != "adjacent":
            assert abs(eval(working.replace("×", "*").replace("−", "-")) - p[answer]) < 0.03
        elif p[0] > 1e-9:
            for written, weight in zip(
                re.findall(NUMBER, working), (p[answer] / p[0], 1 / p[0]), strict=True
            ):
                assert_reads(written, weight, slack=1e-9)


@pytest.mark.parametrize(("a", "steps"), [(2, (-1, 0.2, 1)), (-3, (1, 0.2, -1)), (40, (-1, 0.3, 0.35))])
@pytest.mark.parametrize("answer", range(4))
def test_the_shaded_part_of_the_hidden_response_is_the_answer_s_chance(a, steps, answer):
    seen = Seen("/", {"view": "back", "theta": 0.3, "a": a, "steps": steps, "response": answer})
    at_least = [1, *expit(a * (0.3 - np.array(steps))), 0]
    chance = at_least[answer] - at_least[answer + 1]
    assert shaded_area(seen, "right-hidden-response") == pytest.approx(chance, abs=0.005)


def test_an_example_s_wording_stays_while_its_answers_are_rewritten_and_goes_with_no_other_answers():
    assert "“I enjoy working in a team.”" in show("/?view=people", action=["label", 0, "Never"])["text"]
    assert "team" not in show("/?view=people&labels=Low,High&steps=0")["text"]
    typed = show("/?view=people", action=["word", "<b>Is it?</b>"])
    assert "“<b>Is it?</b>”" in show(f"/?{typed['query']}")["text"]


def after(address, *steps):
    path = address.partition("?")[0]
    for step in steps:
        request = {"changes": step} if isinstance(step, dict) else {"action": step}
        address = f"{path}?{show(address, **request)['query']}"
    return address + "&"


@pytest.mark.parametrize(
    ("address", "action", "kept"),
    [
        ("/?steps=-1.37,0.14,1.23", "categories", "steps=-1.37,0.14,1.23&"),
        ("/?steps=0,1,-1", "categories", "steps=0,1,-1&"),
        ("/item?model=grm&steps=-2,0.3,2.6", "categories", "steps=-2,0.3,2.6&"),
        ("/item?model=nominal", "options", "slopes=-1,-0.2,0,1.2&intercepts=-0.5,0.4,-0.6,0.7&"),
    ],
)
def test_what_is_removed_and_added_back_has_its_numbers(address, action, kept):
    back = after(address, *([action, by] for by in (-1, -1, 1, 1)))
    assert kept in back and "removed" not in back


@pytest.mark.parametrize(
    ("between", "steps"), [({"f1": "-2"}, "-2,1,3"), ({"f2": "3.5"}, "-1,3.5,3.75"), (["centre"], "-1,1,3")]
)
def test_a_step_that_comes_back_fits_the_steps_as_they_are_now(between, steps):
    assert f"steps={steps}&" in after("/?steps=-1,1,3", ["categories", -1], between, ["categories", 1])
