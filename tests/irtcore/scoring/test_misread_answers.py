"""Answers that could be scored wrongly without a word are read rightly, or asked about."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irtcore import Bank, ChoiceNeeded, calibrate, make_item, read_bank, read_responses, simulate_responses
from tests.opening import open_responses_for
from tests.servers import ROOT

FILES = ROOT / "tests/data/files/scoring"
KEYED, REVERSING = read_bank(FILES / "keyed_bank.csv"), read_bank(FILES / "reversed_bank.csv")
BRACKETED = pd.read_csv(FILES / "options_with_brackets.csv", index_col="ID")
LETTERS = BRACKETED.apply(lambda column: column.str[0])
KEY = {name: rule.key[0] for name, rule in KEYED.rules.items()}
RIGHT = (pd.Series(KEY) == LETTERS).astype(float).where(LETTERS.notna())
WANTED = Bank(dict(KEYED)).scores(RIGHT)
SPELLINGS = {
    "brackets": ["A)", "(b)", "[C]", "D."],
    "Cyrillic": ["А", "В", "С", "D"],
    "Greek": ["Α", "Β", "C", "D"],
    "full width": ["Ａ", "ｂ", "Ｃ）", "Ｄ"],
}


def spelt(table, options):
    return table.replace(dict(zip("ABCD", options, strict=True)))


def in_both_ways(bank, frame, **keywords):
    """As the library scores a DataFrame, and as the page reads a file."""
    yield lambda: bank.scores(frame, **keywords)
    yield lambda: bank.scores(open_responses_for(bank, frame, keywords)[0], reversed_items="given")


@pytest.mark.filterwarnings("ignore:Some answers were read")
def test_options_with_brackets_are_the_options():
    with pytest.warns(UserWarning, match=r"read as the option that they look like.*“.\)” as “.”"):
        assert_allclose(KEYED.scores(BRACKETED)["theta"].agg(["min", "max"]), [-1.80, 2.15], atol=0.005)
    for scores in in_both_ways(KEYED, BRACKETED):
        assert_allclose(scores(), WANTED)


@pytest.mark.parametrize("options", SPELLINGS.values(), ids=SPELLINGS)
def test_look_alikes_are_the_options_for_a_bank_and_for_a_key(options):
    mixed = pd.concat([spelt(LETTERS[:10], options), LETTERS[10:]])
    for table in (mixed, spelt(LETTERS, options)):
        with pytest.warns(UserWarning, match="look like"):
            assert_allclose(KEYED.scores(table), WANTED)
        with pytest.warns(UserWarning, match="look like"):
            assert_array_equal(read_responses(table, key=KEY, blanks="missing").to_frame(), RIGHT)
    with pytest.warns(UserWarning, match="look like"):
        assert_array_equal(
            read_responses(LETTERS, key=spelt(pd.Series(KEY), options), blanks="missing").to_frame(), RIGHT
        )


@pytest.mark.filterwarnings("ignore:Some answers were read")
def test_the_third_cyrillic_letter_is_no_b():
    cyrillic = spelt(LETTERS, "АБВГ")
    with pytest.raises(ChoiceNeeded, match="“В”") as asked:
        KEYED.scores(cyrillic)
    assert asked.value.keyword == "unknown_options"
    responses = read_responses(cyrillic, key=spelt(pd.Series(KEY), "АБВГ"), blanks="missing")
    assert_array_equal(responses.to_frame(), RIGHT)
    bank = calibrate(responses, "rasch").bank
    assert_allclose(bank.scores(cyrillic), bank.scores(RIGHT))


@pytest.mark.parametrize("answer", ["X", "E", "AB", "Option B", "9", "?"])
def test_an_answer_that_is_no_option_is_asked_about(answer):
    table, wrong, skipped = LETTERS.copy(), RIGHT.copy(), RIGHT.copy()
    table.iloc[0, 0], wrong.iloc[0, 0], skipped.iloc[0, 0] = answer, 0, np.nan
    for scores in in_both_ways(KEYED, table):
        with pytest.raises(ChoiceNeeded, match=r"“Item 1”.*no option.*unknown_options"):
            scores()
    for meant, scored in [("wrong", wrong), ("missing", skipped)]:
        for scores in in_both_ways(KEYED, table, unknown_options=meant):
            assert_allclose(scores(), KEYED.scores(scored))
    with pytest.warns(UserWarning, match=r"“Item 1” are none of the options A, B, C, D \(1 in all\)"):
        assert_array_equal(read_responses(table, key=KEY, blanks="missing").to_frame(), wrong)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_bank_knows_the_written_options_of_its_fit_but_no_single_person_s_words():
    cities = ["Rome", "Oslo", "Bern", "Riga"]
    table = spelt(pd.concat([LETTERS] * 5, ignore_index=True), cities)
    table.iloc[0, 0] = "Ann does not know"
    fit = calibrate(read_responses(table, key=spelt(pd.Series(KEY), cities), blanks="missing"), "rasch")
    assert "Ann" not in fit.bank.to_frame().to_csv()
    assert_allclose(fit.bank.scores(table[1:]), fit.scores()[1:])
    with pytest.warns(UserWarning, match="count as wrong: “Ann does not know”"):
        assert_allclose(fit.bank.scores(table), fit.scores())
    with pytest.raises(ChoiceNeeded, match="unknown_options"):
        fit.bank.scores(LETTERS)


@pytest.mark.parametrize("persons", [1, 2, 5])
def test_answers_that_are_reversed_already_are_asked_about_however_few(persons):
    table = pd.read_csv(FILES / "reversed_already.csv")[:persons]
    for scores in in_both_ways(REVERSING, table):
        with pytest.raises(ChoiceNeeded, match=r"look reversed already.*reversed_items"):
            scores()
    for meant, theta in [("reversed", 2.58), ("given", 1.04)]:
        for scores in in_both_ways(REVERSING, table, reversed_items=meant):
            assert_allclose(scores()["theta"], theta, atol=0.005)


def is_asked(bank, table, keyword):
    try:
        open_responses_for(bank, table, {})
    except ChoiceNeeded as question:
        return question.keyword == keyword
    return False


def test_answers_as_people_give_them_are_seldom_asked_about():
    table = simulate_responses(REVERSING, 200, seed=1).to_frame()
    assert sum(is_asked(REVERSING, table[i : i + 1], "reversed_items") for i in range(100)) < 8
    assert not any(is_asked(REVERSING, table[i : i + 10], "reversed_items") for i in range(0, 200, 10))


def ratings(**scoring):
    steps = [-1.5, -0.5, 0.5, 1.5]
    return Bank({f"q{i}": make_item("grm", a=1.5, b=i / 4 - 1, steps=steps, **scoring) for i in range(8)})


@pytest.mark.parametrize(("persons", "scoring"), [(5, {}), (200, {}), (200, {"labels": range(5)})])
def test_one_stray_0_does_not_make_answers_from_1_pass_for_answers_from_0(persons, scoring):
    bank = ratings(**scoring)
    true = simulate_responses(bank, persons, seed=1).to_frame().clip(upper=3)
    table = true + 1
    table.iloc[0, 0], true.iloc[0, 0] = 0, np.nan
    for scores in in_both_ways(bank, table):
        with pytest.raises(ChoiceNeeded, match=r"Hardly any answer is 0.*lowest_code"):
            scores()
    with pytest.raises(ChoiceNeeded, match=r"holds “0”.*stray_codes"):
        bank.scores(table, lowest_code=1)
    assert_allclose(
        bank.scores(table, lowest_code=1, stray_codes="missing"), bank.scores(true, lowest_code=0)
    )


def test_answers_from_0_without_a_0_do_not_pass_for_answers_from_1():
    bank = ratings(lowest_score=1)
    table = (simulate_responses(bank, 200, seed=1).to_frame() - 1).clip(lower=1)
    table.iloc[0, 0] = 5
    assert is_asked(bank, table, "lowest_code")


@pytest.mark.parametrize("theta", [-2.5, 0, 2.5])
@pytest.mark.parametrize("scoring", [{"labels": range(5)}, {"lowest_score": 1}])
def test_an_able_or_a_weak_class_is_not_taken_for_another_counting(theta, scoring):
    bank, random = ratings(**scoring), np.random.default_rng(1)
    persons = random.normal(theta, 0.5, 300)
    table = pd.DataFrame({name: x.simulate(persons, random) + x.lowest_score for name, x in bank.items()})
    assert not is_asked(bank, table, "lowest_code")
