"""What the library gives out as a table means the same when it is given back."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import InputError, calibrate, read_bank, read_responses
from tests.servers import ROOT

RATINGS = pd.read_csv(ROOT / "tests/data/ratings.csv")
WORDS = ["Never", "Rarely", "Often", "Always"]
TURNED = RATINGS.assign(Item_2=5 - RATINGS["Item_2"])
RANDOM = np.random.default_rng(1)
OPTIONS = RATINGS.replace(dict(enumerate("CADB", 1))).mask(RANDOM.random(RATINGS.shape) < 0.05)
CASES = {
    "plain": (RATINGS, {}, "pcm"),
    "reversed": (TURNED, {"reverse": "Item_2"}, "grm"),
    "words": (TURNED.replace(dict(enumerate(WORDS, 1))), {"order": WORDS, "reverse": "Item_2"}, "gpcm"),
    "joined": (TURNED, {"reverse": "Item_2", "recode": {"Item_2": {1: 2}, "Item_3": {4: None}}}, "gpcm"),
    "keyed": (
        OPTIONS.mask(OPTIONS == "C", "X"),
        {"key": "BBBBBB", "blanks": "wrong", "missing": "X"},
        "rasch",
    ),
    "digits": (RATINGS, {"key": "444444"}, "3pl"),
    "nominal": (OPTIONS, {"key": "BBBBBB", "blanks": "wrong"}, "nominal"),
}
pytestmark = pytest.mark.filterwarnings("ignore::irtcore.NotConverged")


@pytest.mark.parametrize("case", CASES)
def test_the_parameters_of_a_fit_score_as_the_fit_does(case, tmp_path):
    table, keywords, model = CASES[case]
    fit = calibrate(read_responses(table, **keywords), model)
    fit.parameters(standard_errors=True).to_csv(tmp_path / "parameters.csv")
    # Only the fit's bank has its key.
    answers = fit.responses.to_frame() if "key" in keywords and model != "nominal" else table
    for source in (fit.parameters(), tmp_path / "parameters.csv"):
        bank = read_bank(source, model if model in ("pcm", "gpcm", "grm") else None)
        assert_allclose(bank.scores(answers, stray_codes="missing"), fit.scores(), atol=1e-6)
        assert_allclose(bank.scores(fit.responses), fit.scores(), atol=1e-6)


def test_plain_parameters_are_only_numbers():
    table = calibrate(RATINGS, "grm").parameters()
    assert list(table) == ["a", "b", "boundary1", "boundary2", "boundary3", "lowest_score"]


@pytest.mark.parametrize("case", [case for case in CASES if case not in ("nominal", "digits")])
def test_the_table_of_responses_gives_the_same_bank(case):
    table, keywords, model = CASES[case]
    responses = read_responses(table, **keywords)
    fit, again = calibrate(responses, model), calibrate(responses.to_frame()[::-1], model)
    assert (again.bank.labels, again.bank.rules) == (fit.bank.labels, fit.bank.rules)
    for answers in (table, responses.to_frame(), again.responses):
        assert_allclose(again.bank.scores(answers).sort_index(), fit.scores(), atol=1e-3)


def test_reversing_the_table_again_undoes_the_reversal():
    back = read_responses(read_responses(TURNED, reverse="Item_2").to_frame(), reverse="Item_2")
    assert not back.turned
    assert_allclose(back.to_frame(), TURNED)


def test_a_table_whose_codes_were_changed_forgets_aloud():
    with pytest.warns(UserWarning, match="“Item_2” have changed"):
        assert not read_responses(read_responses(TURNED, reverse="Item_2").to_frame() - 1).turned


def test_scores_do_not_pass_for_the_options_of_nominal_items():
    responses = read_responses(OPTIONS, key="BBBBBB")
    with pytest.raises(InputError, match="need the options that were chosen"):
        calibrate(responses, "nominal").bank.scores(responses.to_frame())
