"""Fits in which a bank's items keep their values."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from irtcore import (
    Bank,
    InputError,
    Population,
    calibrate,
    diagnose,
    make_item,
    read_bank,
    read_responses,
    simulate_responses,
    stats,
)
from irtcore.fitting import parameter_table
from irtcore.scoring.linking import Link
from tests.servers import ROOT

from .samples import answers, items_of
from .test_booklet_cost import chained

DATA = ROOT / "tests" / "data"
MIRT = json.loads((DATA / "anchored.mirt.json").read_text())
THETA = np.linspace(-3, 3, 13)


@cache
def case(model, D=1.0):
    """The responses, and the bank of mirt's fixed items. It counts from 0, as mirt does."""
    responses = read_responses(DATA / ("sim_2pl.csv" if model in ("rasch", "2pl") else "ratings.csv"))
    items = {}
    for name in MIRT[model]["held"]:
        a, *boundaries = MIRT[model]["items"][name]["values"]
        kind = "grm" if model == "grm" else "gpcm"
        items[name] = make_item(kind, a=a / D, steps=boundaries, D=D)
    return responses, Bank(items)


def table_of(fit):
    table = fit.parameters(standard_errors=True)
    columns = ["a", *table.filter(regex="^boundary")]
    return table[columns].to_numpy(), table[[f"se_{name}" for name in columns]].to_numpy()


@pytest.mark.parametrize("D", [1.0, 1.702])
@pytest.mark.parametrize("model", MIRT)
def test_fits_and_errors_are_mirts(model, D):
    (responses, bank), mirt = case(model, D), MIRT[model]
    fit = calibrate(responses, model, anchors=bank)
    assert fit.anchors == mirt["held"] and all(fit.bank[name] == bank[name] for name in bank)
    assert (fit.loglik, fit.n_parameters) == (pytest.approx(mirt["loglik"], abs=0.001), mirt["parameters"])
    theirs = [np.array([x[part] for x in mirt["items"].values()], float) for part in ("values", "errors")]
    values, errors = (own * [D, *[1] * (own.shape[1] - 1)] for own in table_of(fit))
    np.testing.assert_allclose(values, theirs[0], atol=5e-4)
    np.testing.assert_allclose(errors, theirs[1], rtol=0.01, atol=1e-9)
    (mean, sd), (of_mean, of_sd) = (fit.bank.population.mean, fit.bank.population.sd), fit.latent_errors()
    np.testing.assert_allclose([mean, sd**2], [mirt["mean"][0], mirt["variance"][0]], atol=2e-3)
    np.testing.assert_allclose([of_mean, 2 * sd * of_sd], [mirt["mean"][1], mirt["variance"][1]], rtol=0.01)
    assert {item.D for item in fit.bank.values()} == {D}


@pytest.mark.parametrize("link", [Link(10, 50), Link(100, 500), Link(0.2, -7), Link(-1, 0)])
def test_the_new_items_follow_the_bank_to_any_scale(link):
    responses, bank = case("2pl")
    fit = calibrate(responses, "2pl", anchors=bank)
    moved = calibrate(responses, "2pl", anchors={name: link.item(item) for name, item in bank.items()})
    np.testing.assert_allclose(
        moved.bank.by_item(link.theta(THETA), "expected"), fit.bank.by_item(THETA, "expected"), atol=1e-3
    )
    scores = [own.scores()["theta"] for own in (fit, moved)]
    np.testing.assert_allclose(link.inverse.theta(scores[1]), scores[0], atol=2e-3)


@pytest.mark.parametrize(
    "model", ["rasch", "2pl", "3pl", "pcm", "rsm", "gpcm", "grm", "sequential", "nominal"]
)
@pytest.mark.parametrize("kept", [3, 6])
def test_anchors_from_a_fit_of_the_same_responses_change_nothing(model, kept):
    responses = case("2pl" if model in ("rasch", "2pl", "3pl") else "grm")[0]
    free = calibrate(responses, model)
    fit = calibrate(responses, model, anchors=free.bank.edited(dict.fromkeys(responses.items[kept:])))
    near = 0.02 if model in ("3pl", "nominal") else 1e-3  # The anchors no longer bear on the priors.
    for name in responses.items:
        np.testing.assert_allclose(
            fit.bank[name].categories(THETA), free.bank[name].categories(THETA), atol=near
        )
    assert (fit.latent_mean, fit.latent_sd) == pytest.approx((0, free.latent_sd), abs=2 * near)


def test_anchors_may_be_of_other_kinds_than_the_new_items():
    bank = Bank(
        {
            "normal": make_item("2pl", a=0.9, ogive="normal"),
            "guessed": make_item("3pl", a=1.1, b=0.5, c=0.2, D=1.7),
            "graded": make_item("grm", a=1.8, steps=[-1, 0.5, 1.5]),
            "nominal": make_item("nominal", slopes=[-1, 0, 1], intercepts=[0, 0.5, -0.5]),
        }
    )
    truth = [*bank.values(), make_item("2pl", a=1.5, b=1), make_item("2pl", a=0.8)]
    random = np.random.default_rng(1)
    responses = replace(answers(truth, random.normal(0.8, 1.3, 20_000), random), items=[*bank, "x", "y"])
    fit = calibrate(responses, "2pl", anchors=bank)
    found = [fit.latent_mean, fit.latent_sd, fit.bank["x"].a, fit.bank["x"].b]
    assert found == pytest.approx([0.8, 1.3, 1.5, 1], abs=0.06)
    assert fit.parameters(standard_errors=True)["se_a"].notna().tolist() == [False] * 4 + [True] * 2


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_the_errors_for_large_tests_are_near_the_exact_ones(model, monkeypatch):
    items, random = items_of("rasch", 48), np.random.default_rng(3)
    given = chained(np.arange(4000) % 3, 3, 12, random)
    bank = {f"q{i}": items[i] for i in range(0, 48, 8)}
    fit = calibrate(answers(items, random.normal(1, 1.2, 4000), random, given), model, anchors=bank)
    exact = [*fit.columns(True)["se_b"], *fit.latent_errors()]
    monkeypatch.setattr(parameter_table, "_MOST_EXACT_WORK", 0)
    for most in (500, 0):
        monkeypatch.setattr(parameter_table, "_MOST_CROSSED", most)
        fit = replace(fit)  # A copy has not worked them out yet.
        quick = [*fit.columns(True)["se_b"], *fit.latent_errors()]
        assert quick[-1] != exact[-1]
        np.testing.assert_allclose(quick, exact, rtol=0.12)


def two_forms():
    items, random, form = items_of("rasch", 20), np.random.default_rng(4), np.arange(4000) % 2
    given = np.arange(20) // 10 == form[:, None]
    return items, answers(items, random.normal(form, 1), random, given)


def test_a_bank_links_forms_that_share_no_item():
    items, responses = two_forms()
    fit = calibrate(responses, "rasch", anchors={f"q{i}": items[i] for i in range(0, 20, 2)})
    assert not fit.unlinked
    assert [own.mean for own in fit.populations.values()] == pytest.approx([0, 1], abs=0.1)


def test_a_form_without_anchors_is_refused():
    items, responses = two_forms()
    with pytest.raises(InputError, match=r"Nobody who answered “q10”.* answered an item of the bank"):
        calibrate(responses, "rasch", anchors={"q0": items[0], "q1": items[1]})


def test_new_items_are_counted_as_the_bank_counts_and_the_table_reads_back():
    responses, bank = case("grm", 1.702)
    fit = calibrate(responses, "grm", anchors=bank)
    assert responses.codes[0] == 1 and {item.codes[0] for item in fit.bank.values()} == {0}
    for again in (fit.bank, read_bank(fit.parameters(), model="grm")):
        pd.testing.assert_frame_equal(again.scores(responses, lowest_code=1), fit.scores(), atol=1e-6)


def test_reversed_and_unchosen_categories_are_the_banks():
    responses = case("grm")[0]
    written = responses.reversed(["Item_1"]).to_frame()
    written.attrs.clear()
    free = calibrate(read_responses(written).reversed(["Item_1"]), "grm")
    bank = free.bank.edited({"Item_6": None})
    assert calibrate(written, "grm", anchors=bank).loglik == pytest.approx(free.loglik, abs=0.01)
    few = written[written["Item_2"] > 1][:40]
    assert calibrate(few, "grm", anchors=bank).bank["Item_2"] == bank["Item_2"]


def test_the_statistics_take_such_a_fit():
    responses = case("2pl")[0]
    free = calibrate(responses, "rasch")
    moved = Bank({name: Link(1, 2).item(free.bank[name]) for name in responses.items[:1]}, Population(9, 9))
    fit = calibrate(responses, "rasch", anchors=moved)
    assert stats.model_fit(fit).m2 == pytest.approx(stats.model_fit(free).m2, rel=1e-3)
    assert fit.reliability() == pytest.approx(free.reliability(), abs=1e-3)
    for statistic in (
        stats.person_fit,
        stats.q3,
        lambda x: stats.item_fit(x)["s_x2"],
        lambda x: diagnose(x)["a"],
    ):
        np.testing.assert_allclose(statistic(fit), statistic(free), atol=0.01)


def refusal(responses, model, bank):
    with pytest.raises(InputError) as raised:
        calibrate(responses, model, anchors=bank)
    return str(raised.value)


def test_it_says_when_no_item_is_common():
    said = refusal(case("2pl")[0], "2pl", case("grm")[1])
    assert "no item in common" in said and "“Q01”" in said and "“Item_1”" in said


def test_it_says_when_the_categories_differ():
    bank = Bank({f"q{i}": make_item("grm", a=1.5, steps=[-1, 0, 1]) for i in range(6)})
    responses = simulate_responses(bank, 500, seed=1)
    fewer, more = (bank.edited({"q1": make_item("grm", steps=x)}) for x in ([-1, 1], [-1, 0, 0.5, 1]))
    assert "“q1”: It has the answer “3” here, but only 0, 1, 2 in the bank." in refusal(
        responses, "grm", fewer
    )
    assert "“q1”: Nobody gave the answer “4” here" in refusal(responses, "grm", more)
    joined = responses.recoded({"q2": {3: 2}})
    assert "“q2”: Its answers 3 and 2 are joined here, but apart" in refusal(joined, "grm", bank)
    calibrate(joined, "grm", anchors=calibrate(joined, "grm").bank)


def test_it_says_when_the_keys_differ():
    scores = simulate_responses({f"q{i}": make_item("rasch") for i in range(5)}, 300, seed=1).to_frame()
    chosen = pd.DataFrame(np.where(scores, "A", np.resize(["B", "C", "D"], (300, 1))), columns=scores.columns)
    key = dict.fromkeys(chosen, "A")
    bank = calibrate(responses := read_responses(chosen, key=key), "rasch").bank
    for same in (responses, scores):
        assert calibrate(same, "rasch", anchors=bank).latent_mean == pytest.approx(0, abs=1e-3)
    said = refusal(read_responses(chosen, key=key | {"q3": "B"}), "rasch", bank)
    assert "“q3”: Its key is “B” here, but “A” in the bank." in said


def test_the_rating_scale_model_needs_a_bank_with_shared_steps():
    responses, bank = case("pcm")
    assert "Choose pcm" in refusal(responses, "rsm", bank)
