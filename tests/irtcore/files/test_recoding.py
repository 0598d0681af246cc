"""Codes that are joined or dropped on one item, from the file to a bank that scores new persons."""

import json

import numpy as np
import pandas as pd
import pytest

from irtcore import InputError, calibrate, make_item, read_bank, read_responses, simulate_responses
from irtcore.files.cells import File
from tests.opening import open_responses_for

ITEMS = {
    f"q{i}": make_item("pcm", steps=np.add([-1, -0.3, 0.3, 1], i / 9), lowest_score=1) for i in range(1, 5)
}
RATINGS = simulate_responses(ITEMS, 200, seed=1).to_frame().reset_index(drop=True).astype(int)
WORDS = dict(enumerate(["Never", "Seldom", "Sometimes", "Often", "Always"], 1))
SIXES = RATINGS.assign(q1=RATINGS["q1"].mask(RATINGS.index % 9 == 0, 6))


def test_codes_are_joined_and_dropped_on_one_item():
    found = read_responses(SIXES, recode=json.loads('{"q1": {"3": 2, "6": null}, "gone": {"1": 2}}'))
    np.testing.assert_array_equal(found.to_frame(), SIXES.replace({"q1": {3: 2, 6: np.nan}}))
    assert found.codes == [1, 2, 3, 4, 5]
    assert found.labels_of("q1", found.used_codes[0]) == ["1", "2 + 3", "4", "5"]
    assert {"On “q1”, 3 was joined with 2.", "On “q1”, 6 was read as no answer."} <= set(found.notes)
    assert not any("Nobody" in note for note in found.notes)


@pytest.mark.parametrize("others", [RATINGS, RATINGS.mask(SIXES["q1"] == 6, 6, axis=0)])
@pytest.mark.parametrize("joined", [{}, {5: 4}, {1: 2, 5: 4}])
def test_reversing_is_about_the_ends_of_the_scale(others, joined):
    found = read_responses(others.assign(q1=SIXES["q1"]), recode={"q1": {6: None} | joined}, reverse="q1")
    np.testing.assert_array_equal(found.to_frame()["q1"], 6 - SIXES["q1"].replace({6: np.nan} | joined))
    assert found.written("q1", 2) == 4


def test_present_codes_of_a_reversed_item_are_recoded():
    later = read_responses(RATINGS, reverse="q1").recoded({"q1": {1: 2}}).recoded({"q1": {2: 3}})
    at_once = read_responses(RATINGS, reverse="q1", recode={"q1": {5: 4, 4: 3}})
    np.testing.assert_array_equal(later.to_frame()["q1"], (6 - RATINGS["q1"]).clip(3))
    np.testing.assert_array_equal(later.to_frame(), at_once.to_frame())
    assert later.recodings == at_once.recodings == {"q1": {5: 3, 4: 3}}


def test_a_long_table_is_recoded():
    long = SIXES.rename_axis("id").reset_index().melt("id")
    found = read_responses(long, long=["id", "variable", "value"], recode={"q1": {3: 2, 6: None}})
    np.testing.assert_array_equal(found.to_frame(), SIXES.replace({"q1": {3: 2, 6: np.nan}}))


def test_blanks_that_count_as_wrong_go_to_the_joined_category():
    table = RATINGS.assign(q1=RATINGS["q1"].mask(RATINGS.index < 9))
    found = read_responses(table, recode={"q1": {1: 2}}, blanks="wrong")
    np.testing.assert_array_equal(found.to_frame()["q1"], table["q1"].fillna(2).clip(2))


@pytest.mark.parametrize("model", ["gpcm", "rsm"])
@pytest.mark.parametrize("reverse", [(), "q1"])
@pytest.mark.parametrize("joined", [{3: 2}, {1: 2, 5: 4}])
@pytest.mark.parametrize("written", [{}, WORDS, {x: x / 2 for x in WORDS}])
def test_the_bank_scores_raw_answers_as_the_fit_did(model, reverse, joined, written):
    table, is_worded = RATINGS.map(lambda x: written.get(x, x)), written is WORDS
    codes = joined if is_worded else {written.get(x, x): written.get(to, to) for x, to in joined.items()}
    order = list(WORDS.values()) if is_worded else None
    responses = read_responses(table, recode={"q1": codes}, reverse=reverse, order=order)
    fit = calibrate(responses, model)
    exported = fit.bank.to_frame().to_csv()
    bank = read_bank(File("bank.csv", exported.encode()))
    given = {"reversed_items": "given"} if reverse else {}  # q1 was sound, and now runs backwards.
    opened, _ = open_responses_for(bank, File("new.csv", table.to_csv(index=False).encode()), given)
    raw = [bank.scores(each, **given) for each in (table, opened)]
    for scores in (*raw, bank.scores(responses), fit.bank.scores(responses)):
        np.testing.assert_allclose(scores, fit.scores())
    np.testing.assert_allclose(bank.scores(table[:1]), fit.scores()[:1])


def test_numbers_are_not_guessed_for_joined_words():
    responses = read_responses(RATINGS.map(WORDS.get), order=[*WORDS.values()], recode={"q1": {3: 2}})
    with pytest.raises(InputError, match="labels are “Never”, “Seldom \\+ Sometimes”"):
        calibrate(responses, "pcm").bank.scores(RATINGS[:1])


@pytest.mark.parametrize(
    ("recode", "message"),
    [({"q1": {1: 2, 2: 1}}, "circle"), ({"q1": {1: 8}}, "no code"), ({"q1": 3}, "by item"), ([1], "by item")],
)
def test_bad_recodings_are_refused(recode, message):
    with pytest.raises(InputError, match=message):
        read_responses(RATINGS, recode=recode)


def test_some_items_keep_what_belongs_to_them():
    table = RATINGS.assign(sex=np.resize(["f", "m"], len(RATINGS)))
    some = read_responses(table, group="sex", key={"q4": 2}, reverse=["q1", "q2"]).only(["q4", "q2"])
    expected = pd.DataFrame({"q2": 6 - RATINGS["q2"], "q4": RATINGS["q4"] == 2}, dtype=float)
    pd.testing.assert_frame_equal(some.to_frame(), expected)
    assert (list(some.turned), list(some.chosen), some.groups.names) == (["q2"], ["q4"], ["f", "m"])
