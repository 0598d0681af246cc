"""A further category makes a finer scale, and + and − undo each other."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.showing import show

MORE, FEWER = ["categories", 1], ["categories", -1]


def after(address, *steps):
    path, _, query = address.partition("?")
    for step in steps or [{}]:
        reply = show(f"{path}?{query}", **({"changes": step} if isinstance(step, dict) else {"action": step}))
        query = reply["query"]
        assert reply["notice"] == ""
    return dict(parse_qsl(query))


@pytest.mark.parametrize(
    ("address", "presses", "steps"),
    [
        ("/?steps=-1.37,0.14,1.23", 1, "-1.37,-0.62,0.14,1.23"),
        ("/?steps=0", 4, "-1,-0.5,0,0.5,1"),
        ("/item?model=grm&steps=-2,0,2", 6, "-2,-1.5,-1,-0.5,0,0.5,1,1.5,2"),
        ("/item?model=grm&a=-1&steps=2,0,-1", 1, "2,1,0,-1"),
        ("/item?model=pcm&steps=2,-2", 1, "2,0,-2"),
        ("/?steps=1,1.5", 1, "-0.5,1,1.5"),
    ],
)
def test_a_new_step_halves_the_widest_category(address, presses, steps):
    assert after(address, *[MORE] * presses)["steps"] == steps


@pytest.mark.parametrize(
    ("labels", "steps", "expected"),
    [
        ("No,Hardly,Mostly,Yes", "-1.5,0.5,1.5", "No,Hardly,,Mostly,Yes"),
        ("No,Hardly,Mostly,Yes", "0.5,1,1.5", "No,,Hardly,Mostly,Yes"),
        ("No,Hardly,Mostly,Yes", "-1.5,-0.5,1.5", "No,Hardly,,Mostly,Yes"),
        ("1,2,3,4", "-1.5,0.5,1.5", "1,2,3,4"),
    ],
)
def test_labels_stay_with_their_answers(labels, steps, expected):
    assert after(f"/?steps={steps}&labels={labels}", MORE)["labels"] == expected


@pytest.mark.parametrize(("between", "steps"), [({}, "-2,0.3,2"), ({"f1": "1"}, "1,1.5,2")])
def test_an_added_step_comes_back_with_its_value_and_label_where_it_still_fits(between, steps):
    edits = [MORE, {"f2": "0.3"}, ["label", 1, "Mine"]]
    back = after("/item?model=grm&steps=-2,2&labels=No,Maybe,Yes", *edits, FEWER, between, MORE)
    assert (back["steps"], back["labels"]) == (steps, "No,Mine,Maybe,Yes")


@given(
    st.lists(st.integers(-30, 30), min_size=3, max_size=5, unique=True),
    st.lists(st.sampled_from([1, -1]), max_size=5).filter(lambda by: min(np.cumsum([0, *by])) > -3),
)
def test_any_presses_keep_the_order_and_are_undone_by_their_opposites(tenths, presses):
    labels = ",".join("ABCDEF"[: len(tenths) + 1])
    address = f"/item?model=grm&steps={','.join(str(x / 10) for x in sorted(tenths))}&labels={labels}"
    there = [["categories", by] for by in presses]
    steps = list(map(float, after(address, *there)["steps"].split(",")))
    assert steps == sorted(set(steps)) and len(steps) == len(tenths) + sum(presses)
    back = after(address, *there, *(["categories", -by] for by in reversed(presses)))
    assert (back["steps"], back["labels"]) == (after(address)["steps"], labels)
