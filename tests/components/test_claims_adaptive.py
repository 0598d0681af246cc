"""What the adaptive test says and draws, against the textbook formulas, over random banks and scenes."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from irt_explorer.pages.bank.sitting import EXAMPLES, mark_of
from irt_explorer.pages.bank.state import BANK, OpenBank, Origin
from irtcore import Bank, Item
from tests.claims import NUMBER, Seen, assert_reads, hundredths, value_of
from tests.formulas import information, posterior_after
from tests.irtcore.scoring.test_adaptive import bank_of, mixed
from tests.showing import assert_sound, show

ADDRESS = "/bank?view=adaptive"
WHO = st.fixed_dictionaries(
    {"answers": st.lists(st.integers(0, 1), min_size=1, max_size=5)}
) | st.fixed_dictionaries(
    {
        "who": st.just("person"),
        "theta": hundredths(-4, 4),
        "given": st.integers(0, 5),
        "seed": st.integers(1, 9),
    }
)


def stored(bank, dropped=()):
    return {"bank": BANK.written(OpenBank("Own", bank, Origin("Test"), dropped=frozenset(dropped)))}


@settings(max_examples=60)
@given(
    st.integers(1, 5),
    st.integers(0, 99),
    st.sampled_from([(0, 1), (1.5, 2), (-0.5, 0.4)]),
    st.fixed_dictionaries({"length": st.integers(1, 6), "target": hundredths(0, 1.2, 0)}),
    WHO,
    st.data(),
)
def test_the_next_item_and_the_stop_are_as_the_sentence_says(count, seed, population, rules, who, data):
    """The bank is small enough for every answer to be listed. Its first item is dropped."""
    items = mixed(count + 1, seed)
    documents = stored(bank_of(items, *population), ["q0"])
    seen = Seen("/bank", {"view": "adaptive"} | rules | who, data, documents)
    history = [(int(i), x) for i, x in re.findall(r"\d\. q(\d) (\w+)", " ".join(seen.find("history")))][::-1]
    answered = [(items[i], int({"Wrong": 0, "Right": 1}.get(x, x))) for i, x in history]
    if seen["who"] == "you":
        assert [x for _, x in answered] == list(seen["answers"][: len(answered)])
    theta, density, estimate, error = posterior_after(answered, *population)
    assert_reads(*seen.figure("Estimated level ( EAP )"), estimate, slack=1e-4)
    assert_reads(*seen.figure("Standard error"), error, slack=1e-4)
    axis = seen.plots["posterior"].x
    shown = (axis.low <= theta) & (theta <= axis.high)
    seen.assert_draws("posterior", "Posterior", theta[shown], density[shown])

    [text], left = seen.find("sentence"), set(range(1, count + 1)) - {i for i, _ in history}
    assert len(left) == count - len(history) and len(history) <= seen["length"]
    assert all(posterior_after(answered[:k], *population)[3] > seen["target"] for k in range(1, len(history)))
    reasons = {
        "is down to": bool(history) and error <= seen["target"],
        "full length": len(history) == seen["length"],
        "has no more": not left,
    }
    if chosen := re.search(r"“q(\d)” comes next", text):
        informations = {i: information(items[i].p, estimate, items[i].unit) for i in left}
        assert not any(reasons.values()) and int(chosen[1]) == max(informations, key=informations.get)
        assert ("only item left" if len(left) == 1 else f"of the {len(left)} items left") in text
        item = items[int(chosen[1])]
        seen.assert_draws(
            "choice", "The chosen item", theta[shown], information(item.p, theta[shown], item.unit)
        )
    else:
        assert f"stopped after {len(history)} item" in text
        assert [is_true for words, is_true in reasons.items() if words in text] == [True]

    # The exposure of all items adds up to the mean length, and the fixed test is as long.
    said = re.search(rf"with {NUMBER} item.* tests? of (\d+)(?: and (\d+))?,", *seen.find("compared"))
    length, shorter, longer = value_of(said[1]), int(said[2]), int(said[3] or said[2])
    ranks, shares = seen.curve("exposure", "Share of persons")
    assert np.trapezoid(shares, ranks) == pytest.approx(length, abs=0.0501)
    assert shorter <= length <= longer <= min(shorter + 1, seen["length"], count)
    assert len(re.findall(r"q\d", *seen.find("never-used"))) == (shares[::2] == 0).sum()


def test_curves_span_an_axis_that_a_far_person_has_widened():
    theta, _ = Seen("/bank", {"view": "adaptive", "who": "person", "theta": 11}).curve(
        "choice", "The chosen item"
    )
    assert (theta[0], theta[-1]) == (-12, 12)


@pytest.mark.parametrize("population", [(0, 1), (10, 0.01), (-12, 12)])
@pytest.mark.parametrize("title", EXAMPLES)
def test_every_example_opens_in_any_population(title, population):
    reply = show(ADDRESS, documents=stored(bank_of(mixed(30, 1), *population)), action=["example", title])
    assert_sound(reply["frame"])
    assert reply["notice"] == ""


def test_answers_build_on_those_that_count_and_stop_with_the_test():
    def answers(query, *action):
        return re.search(r"answers=([\d,]+)|$", show(f"{ADDRESS}&{query}", action=action)["query"])[1]

    assert answers("answers=3,1", "answer", mark_of("Ratio 4"), 0) == "3,1,0"
    assert answers("answers=3,1&length=2", "answer", mark_of("Ratio 4"), 0) == "3,1"
    assert answers("answers=3,1,1,1&length=2", "take-back") == "3"
    assert answers("answers=3,9,1", "answer", mark_of("Graphs 1"), 0) == "3,0"
    assert "does not allow" in show(f"{ADDRESS}&answers=3,9,1")["text"]
    assert "no such answer" in show(ADDRESS, action=["answer", mark_of("Project 1"), 4])["notice"]


def test_an_answer_counts_only_for_the_item_that_it_was_given_to():
    bank = Bank({name: Item(b=b) for name, b in [("middle", 0), ("hard", 0.5), ("harder", 1), ("easy", -1)]})
    query = "view=adaptive"
    for name in ("middle", "middle", "hard", "harder"):
        query = show(f"/bank?{query}", documents=stored(bank), action=["answer", mark_of(name), 1])["query"]
    assert "answers=1,1,1&" in query
    for dropped, count in [("easy", "3 answers"), ("hard", "1 answer"), ("middle", "any answer")]:
        text = show(f"/bank?{query}", documents=stored(bank, [dropped]))["text"]
        assert (count in text, "asks another item" in text) == (True, dropped != "easy")
    onward = show(f"/bank?{query}", documents=stored(bank, ["hard"]), action=["answer", mark_of("harder"), 0])
    assert "answers=1,0&" in onward["query"] and "asks another item" not in onward["text"]


def test_the_cut_and_the_answers_outlast_a_change_of_view():
    reply = show("/bank?cut=1.5", changes={"view": "adaptive", "answers": "2,1"})
    back = show(f"/bank?{reply['query']}", changes={"view": "review"})
    assert "At the cut, θ = 1.50" in back["text"]
    assert show(f"/bank?{back['query']}", changes={"view": "adaptive"})["text"] == reply["text"]
