"""The bank of a fit scores new answers as the fit's own were scored, also once it has been saved."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from irtcore import Bank, ChoiceNeeded, calibrate, read_bank, read_responses, write_bank
from tests.opening import open_responses_for

from .test_keys import CHOSEN, KEY, RIGHT
from .test_recoding import SIXES
from .test_spellings import saved, written_out

pytestmark = pytest.mark.filterwarnings("ignore")
GAPS = np.random.default_rng(2).random(CHOSEN.shape) < 0.1
DIGITS = CHOSEN.map(" ABCD".index)
TRUTHS = CHOSEN.isin(["A", "B"]).map(lambda x: str(x).upper())
CASES = [
    (CHOSEN.mask(GAPS), {"key": KEY, "blanks": "wrong"}),
    (CHOSEN.mask(GAPS, "skip"), {"key": KEY | {"q1": "A|B"}, "missing": "Skip", "blanks": "wrong"}),
    (CHOSEN, {"key": KEY, "reverse": "q2"}),
    (DIGITS.mask(GAPS, 9), {"key": [2, 4, 1, 3], "missing": 9}),
    (TRUTHS, {"key": ["FALSE", "TRUE", "FALSE", "FALSE"]}),
    (
        written_out(["Na", "-", "a, b", "|x|"], KEY),
        {"key": ["Na", "-", "a, b", "|x|"], "stray_codes": "answers"},
    ),
    (written_out(["Aa", "AA", "aa", "none"]), {"key": KEY | {"q3": "Aa"}}),
    (RIGHT.mask(GAPS), {"blanks": "wrong"}),
    (SIXES, {"recode": {"q1": {6: None}}, "reverse": "q1"}),
]


@pytest.mark.parametrize("name", ["bank.csv", "bank.xlsx"])
@pytest.mark.parametrize(("table", "keywords"), CASES, ids=range(len(CASES)))
def test_a_saved_bank_scores_raw_answers_as_its_fit_did(table, keywords, name, tmp_path):
    responses = read_responses(saved(table), **keywords)
    fit = calibrate(responses, "pcm")
    own = fit.bank
    write_bank(own, tmp_path / name)
    bank = read_bank(tmp_path / name)
    assert bank == own == read_bank(own.to_frame()) == Bank.from_dict(json.loads(json.dumps(own.to_dict())))
    said = {"keyed_items": "options"} if table is TRUTHS else {}
    given = {"reversed_items": "given"} if table is SIXES else {}  # Its q1 was sound, and now runs backwards.
    assert_allclose(bank.scores(table, **said, **given), fit.scores())
    assert_allclose(bank.scores(responses), fit.scores())
    assert_allclose(
        bank.scores(open_responses_for(bank, saved(table), said | given)[0], keyed_items="scores", **given),
        fit.scores(),
    )
    for person in range(4):
        assert_allclose(bank.scores(table[person:][:1], keyed_items="options"), fit.scores()[person:][:1])


def test_scores_are_told_from_options_or_asked_about():
    letters, digits = (
        calibrate(read_responses(*x[:1], key=x[1]), "rasch") for x in [(CHOSEN, KEY), (DIGITS, "2413")]
    )
    assert_allclose(letters.bank.scores(RIGHT), letters.scores())
    assert_allclose(digits.bank.scores(RIGHT, keyed_items="scores"), letters.scores())
    assert_allclose(digits.bank.scores(read_responses(DIGITS)), letters.scores())
    for fit, table in [(digits, RIGHT), (digits, TRUTHS), (digits, RIGHT.mask(GAPS, 9)), (letters, DIGITS)]:
        with pytest.raises(ChoiceNeeded, match="keyed_items"):
            fit.bank.scores(table)


def test_the_key_follows_its_item_through_changes():
    bank = calibrate(read_responses(CHOSEN, key=KEY), "rasch").bank
    changed = bank.renamed("q1", "one").edited({"q2": None, "q3": bank["q3"].replace(b=1)}).with_population(1)
    assert {name: rule.key for name, rule in changed.rules.items()} == {
        "one": ("B",),
        "q3": ("A",),
        "q10": ("C",),
    }


def test_words_for_no_answer_and_the_rule_for_blanks_can_be_given():
    bank = calibrate(read_responses(RIGHT.mask(GAPS), blanks="wrong"), "rasch").bank
    skipped = bank.scores(RIGHT.mask(GAPS), blanks="missing")
    assert_allclose(bank.scores(RIGHT.astype(object).mask(GAPS, "Absent"), missing=["absent"]), skipped)
    assert not np.allclose(bank.scores(RIGHT.mask(GAPS)), skipped)
