"""Scoring persons on known items."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import (
    MODELS,
    Bank,
    ChoiceNeeded,
    InputError,
    calibrate,
    make_item,
    read_bank,
    read_responses,
    simulate_responses,
    write_bank,
)
from irtcore.files.cells import File
from irtcore.files.sheets import xlsx_bytes
from irtcore.scoring.persons import METHODS, pattern_estimates
from tests.irtcore.scoring.textbook import posterior_moments, random_item, top_of
from tests.opening import open_responses_for

DATA = Path(__file__).parents[2] / "data"


def ratings(**scoring):
    return Bank({f"q{i}": make_item("gpcm", a=i / 2, steps=[-2, -1, 1, 2], **scoring) for i in (1, 2, 3)})


def table(*rows):
    return pd.DataFrame(rows, columns=["q1", "q2", "q3"])


WANTED = ratings().scores(table([0, 2, 4], [1, 3, None]))


@pytest.mark.parametrize("model", ["rasch", "2pl"])
@pytest.mark.parametrize("method", METHODS)
def test_scores_on_mirts_parameters_agree_with_mirt(model, method):
    mirt = json.loads((DATA / "sim_2pl.expected.json").read_text())["models"][model]
    bank = Bank({name: make_item(item["model"], **item["params"]) for name, item in mirt["items"].items()})
    wanted = pd.DataFrame(mirt["scores"][method.upper()], dtype=float)[["theta", "se"]]
    frame = pd.read_csv(DATA / "sim_2pl.csv").iloc[: len(wanted), ::-1]
    assert_allclose(bank.scores(frame, method, sd=mirt["latent_variance"] ** 0.5), wanted, atol=2e-3)


@pytest.mark.parametrize("slopes", [(0.5, 3), (0.05, 100)])
def test_all_ten_models_agree_with_scipy(slopes):
    random = np.random.default_rng(3)
    made = {model: random_item(model, random, slopes) for model in MODELS}
    bank = Bank({model: item for model, (item, _) in made.items()})
    theta = random.normal(0, 2, 10)
    frame = pd.DataFrame(
        {model: bank[model].simulate(theta, random) for model in random.permutation(bank.names)}
    )
    frame = frame.mask(random.random(frame.shape) < 0.3)
    found = {method: bank.scores(frame, method, mean=0.7, sd=1.6) for method in METHODS}
    for person, row in frame.iterrows():
        formulas, pattern = (
            [made[model][1] for model in row.dropna().index],
            row.dropna().astype(int).tolist(),
        )
        assert_allclose(found["eap"].loc[person], posterior_moments(formulas, pattern, 0.7, 1.6), atol=1e-4)
        for method in ("ml", "wle"):
            if (wanted := top_of(formulas, pattern, method)) is not None:
                assert_allclose(found[method].loc[person, "theta"], wanted, atol=1e-3, rtol=0)


@pytest.mark.parametrize("method", METHODS)
def test_a_fit_scores_its_persons_as_its_bank_scores_each_alone(method):
    frame = pd.read_csv(DATA / "ratings.csv").replace({"Item_2": {3: 4}, "Item_3": {1: 2}})
    fit = calibrate(frame, "pcm")
    scores = fit.scores(method)
    pd.testing.assert_frame_equal(fit.bank.scores(fit.responses, method, sd=fit.latent_sd), scores)
    alone = pd.concat(fit.bank.scores(frame[i : i + 1], method, sd=fit.latent_sd) for i in range(12))
    assert_allclose(alone, scores[:12], atol=1e-5)
    with pytest.raises(ChoiceNeeded, match=r"“Item_2”, holds “3”.*codes are 1, 2, 4\..*stray_codes"):
        fit.bank.scores(frame.assign(Item_2=3))


def test_an_item_that_all_got_right_counts():
    bank, frame = Bank(dict.fromkeys(table(), make_item("rasch"))), table([1, 1, 0], [1, 0, 1], [1, 0, 0])
    for responses in (frame, read_responses(frame), open_responses_for(bank, frame, {})[0]):
        assert_allclose(bank.scores(responses, "ml")["theta"], np.log([2, 2, 1 / 2]), atol=1e-4)


def test_every_row_is_kept_and_some_have_no_score():
    bank = Bank(
        {
            "q1": make_item("rasch", b=-3),
            "q2": make_item("rasch", b=2.5),
            "q3": make_item("grm", steps=[0, 0]),
        }
    )
    frame = table([1, 0, None], [None] * 3, [1, 1, 1], [1, 1, 2]).set_axis(["tie", "x", "x", "top"])
    assert bank.scores(frame).index.equals(frame.index)
    scored = [bank.scores(frame, method)["theta"].notna().astype(int).tolist() for method in METHODS]
    assert scored == [[1, 0, 0, 1], [1, 0, 0, 0], [0, 0, 0, 1]]
    assert bank.scores(frame[:0]).shape == (0, 2)
    assert bank.scores(frame[1:2], "wle").isna().all(axis=None)


def test_a_very_wide_population_gives_the_mean_of_the_likelihood():
    # Two right and one wrong on equal Rasch items make p a Beta(2, 1), whose logit has the mean 1.
    bank = Bank(dict.fromkeys(table(), make_item("rasch")))
    assert_allclose(bank.scores(table([1, 1, 0]), sd=1e5).loc[0], [1, (np.pi**2 / 3 - 1) ** 0.5], atol=1e-4)


@pytest.mark.parametrize(
    ("scoring", "rows"),
    [
        ({"lowest_score": 1}, [[1, 3, 5], [2, 4, None]]),
        ({"lowest_score": -2}, [[-2, 0, 2], [-1, 1, None]]),
        ({"labels": [1, 2, 4, 5, 7]}, [[1, 4, 7], [2, 5, None]]),
        ({"labels": [5, 4, 3, 2, 1]}, [[5, 3, 1], [4, 2, None]]),
        ({"labels": [1, 2, 3, 4, "5 or more"]}, [[1, 3, "5 or more"], [2, 4, None]]),
        ({"labels": ["None", "Few", "N/A", "Most", "All"]}, [["none", "N/A", " ALL"], ["Few", "Most", ""]]),
        ({"labels": ["None", "Few", "Half", "Most", "All"]}, [[0, 2, 4], [1, 3, None]]),
    ],
)
def test_answers_are_an_items_codes_or_labels(scoring, rows):
    bank = ratings(**scoring)
    assert_allclose(bank.scores(table(*rows)), WANTED)
    assert_allclose(bank.scores(open_responses_for(bank, table(*rows), {})[0]), WANTED)
    assert_allclose(
        bank.scores(simulate_responses(bank, 50, 1)), ratings().scores(simulate_responses(ratings(), 50, 1))
    )


@pytest.mark.parametrize(("in_bank", "in_data"), [(0, 1), (1, 0)])
def test_answers_counted_from_elsewhere_are_asked_about(in_bank, in_data):
    bank, frame = ratings(lowest_score=in_bank), (table([0, 2, 4], [1, 3, None]) + in_data).fillna(9)
    with pytest.raises(ChoiceNeeded, match=f"look counted from {in_data}.*lowest_code"):
        bank.scores(frame, stray_codes="missing")
    with pytest.raises(ChoiceNeeded, match=r"Row 1, column “q3”, holds “9”.*stray_codes"):
        bank.scores(frame, lowest_code=in_data)
    assert_allclose(bank.scores(frame, lowest_code=in_data, missing=9), WANTED)
    answers = {"lowest_code": str(in_data), "stray_codes": "missing"}
    responses, reading = open_responses_for(bank, frame, answers)
    assert_allclose(bank.scores(responses), WANTED)
    assert {keyword: answer for keyword, (answer, _) in reading.choices.items()} == answers


@pytest.mark.parametrize(
    ("frame", "keywords", "reason"),
    [
        (table([0, 2.5, 4]), {}, "holds “2.5”"),
        (table([0, "often", 4]), {}, "holds “often”"),
        (table([0, 0, 5]), {}, "holds “5”"),
        (table([0, 1, 2]).add_prefix("x"), {}, "No column is named after an item"),
        (table([0, 1, 2]).set_axis(["q1"] * 3, axis=1), {}, "Two columns"),
        (table([0, 1, 2]), {"method": "map"}, "no scoring method"),
        (table([0, 1, 2]), {"sd": 0}, "one sd"),
        (table([0, 1, 2]), {"mean": np.nan}, "finite"),
        (table([0, 1, 2]), {"lowest_code": 0.5}, "whole number"),
        (table([0, 1, 2]), {"blanks": "x"}, "blanks="),
        ([[0, 1, 2]], {}, "read_responses"),
    ],
)
def test_a_fault_is_named(frame, keywords, reason):
    with pytest.raises(InputError, match=reason):
        ratings().scores(frame, **keywords)


def test_letter_case_counts_only_where_it_tells_items_or_columns_apart():
    frame = table([0, 2, 4], [1, 3, None])
    assert_allclose(ratings().scores(frame.rename(columns=str.upper)), WANTED)
    assert_allclose(ratings().scores(frame.assign(Q1=4)), WANTED)
    with pytest.raises(InputError, match="No column is named after"):
        Bank(dict.fromkeys(["ab", "AB"], make_item("rasch"))).scores(pd.DataFrame({"Ab": [1]}))


def test_a_name_that_may_be_misspelt_is_warned_of():
    with pytest.warns(UserWarning, match="“q03”.*“q3”"):
        found = ratings().scores(table([1, 3, 4]).rename(columns={"q3": "q03"}), lowest_code=0)
    assert_allclose(found, WANTED[1:])


@pytest.mark.parametrize(
    "content",
    [
        b"ID,age,q3,q1,q2\nAnn,31,4,0,2\n",
        b"Spring test\n\nwho;q1;q2;q3\nAnn;0;2;4\n",
        b"q1 q2 q3\nAnn 0 2 4\n",
        b"Spring test\nQ1,Q2,Q3,NAME\n0,2,4,Ann\n",
        b"q1,q2,q3,name\nHow?,Why?,When?,Who?\n0,2,4,Ann\n",
        xlsx_bytes([[None, "q1", "q2", "q3"], ["Ann", 0, 2, 4]]),
    ],
    ids=range(6),
)
def test_a_file_of_one_person_is_scored(content):
    scores = ratings().scores(open_responses_for(ratings(), File("one", content), {})[0])
    assert scores.index.tolist() == ["Ann"]
    assert_allclose(scores, WANTED[:1])


def test_a_file_is_matched_by_name_and_the_rest_is_noted():
    bank = Bank({str(i): make_item("pcm", b=i, steps=[-1, 0, 1]) for i in (1, 2, 3)})
    responses, _ = open_responses_for(bank, File("f", b"id,1,2,age\n7,1,2,30\n7,,,31\n"), {"lowest_code": 0})
    assert (responses.items, responses.persons) == (["1", "2"], ["7", "7"])
    assert any("“age”" in note and "“3”" in note for note in responses.notes)
    wanted = pattern_estimates([bank["1"], bank["2"]], (1, 2))["eap"].theta
    assert_allclose(bank.scores(responses, lowest_code=0)["theta"], [wanted, np.nan], atol=1e-5)


def test_answers_that_reach_neither_end_of_an_unlabelled_scale_are_asked_about():
    bank, frame = ratings(), table(*[[1, 3, 4], [2, 2, None]] * 3)
    for attempt in (lambda: bank.scores(frame), lambda: open_responses_for(bank, frame[:1], {})):
        with pytest.raises(ChoiceNeeded, match=r"No answer is 0.*lowest_code"):
            attempt()
    with pytest.warns(UserWarning, match="No answer is 0"):
        alone = bank.scores(frame[:1])
    assert_allclose(alone, bank.scores(frame, lowest_code=0)[:1])
    assert_allclose(bank.scores(frame, lowest_code=1), bank.scores(frame - 1))
    assert_allclose(ratings(labels=range(5)).scores(frame), bank.scores(frame, lowest_code=0))


@pytest.mark.parametrize(
    "words", [{}, dict(enumerate(["No", "Rarely", "Some", "Often", "Always"], 1)), {1: "No", 5: "Always"}]
)
def test_a_reversed_item_is_turned_once_however_its_answers_come(words, tmp_path):
    raw = pd.read_csv(DATA / "ratings.csv")
    raw["Item_2"] = (6 - raw["Item_2"]).clip(2)  # It lacks one end of the scale.
    read = read_responses(raw)
    responses = replace(read, labels=dict.fromkeys(read.items, words)).reversed(["Item_2"])
    fit = calibrate(responses, "grm")
    write_bank(fit.bank, tmp_path / "bank.csv")
    bank, saved = read_bank(tmp_path / "bank.csv"), responses.to_frame().copy()
    saved.attrs.clear()
    for answers in (raw, raw.replace(words), read, responses, responses.to_frame()):
        assert_allclose(bank.scores(answers), fit.scores())
    for attempt in (lambda: bank.scores(saved), lambda: open_responses_for(bank, saved, {})):
        with pytest.raises(ChoiceNeeded, match=r"reverses “Item_2”.*look reversed already"):
            attempt()
    assert_allclose(bank.scores(saved, reversed_items="reversed"), fit.scores())
    assert_allclose(bank.scores(saved - 1, reversed_items="reversed", lowest_code=0), fit.scores())
    opened = open_responses_for(bank, saved, {"reversed_items": "reversed"})[0]
    assert_allclose(bank.scores(opened), fit.scores())
