"""Fits against R mirt."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import irtcore
from irtcore import InputError, calibrate, make_item, read_responses, simulate_responses
from irtcore.fitting.calibration import NotConverged
from irtcore.fitting.observed import bands, boundary_counts, category_proportions, vuong_p
from irtcore.scoring.responses import Responses

DATA = Path(__file__).parents[2] / "data"
RATINGS = read_responses(DATA / "ratings.csv")


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_right_or_wrong_fits_agree_with_mirt(model):
    expected = json.loads((DATA / "sim_2pl.expected.json").read_text())["models"][model]
    fit, theta = calibrate(read_responses(DATA / "sim_2pl.csv"), model), np.linspace(-3, 3, 7)
    assert (fit.converged, fit.n_parameters) == (True, expected["n_parameters"])
    assert_allclose(
        [fit.loglik, fit.latent_variance], [expected["loglik"], expected["latent_variance"]], atol=1e-3
    )
    for name, item in expected["items"].items():
        assert_allclose(
            fit.bank[name].expected(theta),
            make_item(item["model"], **item["params"]).expected(theta),
            atol=2e-4,
        )
    for method, scores in expected["scores"].items():
        assert_allclose(
            fit.scores(method)[:10].T, np.array([scores["theta"], scores["se"]], dtype=float), atol=0.01
        )


@pytest.mark.parametrize("model", ["pcm", "rsm", "gpcm", "grm"])
def test_rating_fits_agree_with_mirt(model):
    mirt = pd.read_csv(DATA / "ratings.mirt.csv").set_index(["model", "name"])["value"][model]
    fit = calibrate(RATINGS, model)
    assert_allclose(
        [fit.loglik, fit.aic, fit.bic, fit.latent_variance],
        mirt[["loglik", "aic", "bic", "variance"]],
        atol=2e-3,
    )
    assert_allclose(fit.bank["Item_1"].categories(0.5), mirt[["p1", "p2", "p3", "p4"]], atol=2e-4)
    assert_allclose(
        [fit.scores(method)["theta"].iloc[0] for method in ("eap", "ml", "wle")],
        mirt[["EAP", "ML", "WLE"]],
        atol=5e-3,
    )
    if model != "rsm":
        errors = fit.parameters(standard_errors=True).loc[
            "Item_1", ["se_a", "se_boundary1", "se_boundary2", "se_boundary3"]
        ]
        assert_allclose(errors, mirt[["se1", "se2", "se3", "se4"]].fillna(0), rtol=0.01)


@pytest.mark.parametrize("easiest", [-2, -6.5])
def test_a_fit_to_very_many_persons_is_at_the_peak_in_full_precision(easiest):
    items = {f"q{b}": make_item("2pl", a=1.5, b=b) for b in [easiest, *np.linspace(-1.5, 1.5, 19)]}
    fit = calibrate(simulate_responses(items, 40_000, seed=1), "2pl")
    # There, the score equations hold: each item's residuals sum to 0, also when weighted by θ.
    counts, grid = fit.expectation.counts, fit.grid
    residuals = counts[1::2] - (counts[::2] + counts[1::2]) * np.exp(grid.log_p[1::2])
    spread = np.sqrt(np.minimum(counts[::2].sum(axis=1), counts[1::2].sum(axis=1)))
    assert fit.converged
    assert_allclose([residuals.sum(axis=1) / spread, residuals @ grid.theta / spread], 0, atol=5e-3)


def test_a_long_test_recovers_its_items_and_a_reversed_one():
    slopes = np.append(np.linspace(1, 3.5, 59), -2)
    bank = {str(i): make_item("2pl", a=a, b=np.sin(i)) for i, a in enumerate(slopes)}
    table = calibrate(simulate_responses(bank, 4000, seed=2), "2pl").parameters(standard_errors=True)
    assert np.abs((table["a"] - slopes) / table["se_a"]).max() < 4


def test_a_fit_that_does_not_converge_says_so():
    answers = simulate_responses({str(i): make_item("rasch") for i in range(4)}, 300, seed=1).answers
    twins = Responses(np.column_stack([answers, answers[:, 0]]), [0, 1], list("abcde"))
    with pytest.warns(NotConverged, match="slope of “[ae]” keeps growing"):
        assert not calibrate(twins, "2pl").converged
    with pytest.warns(NotConverged, match="still moving"):
        assert "NOT CONVERGED" in repr(calibrate(RATINGS, "grm", max_iterations=2))


@pytest.mark.parametrize(
    ("model", "reason"), [("2pl", "“Item_1” has 4"), ("3pl", "“Item_1” has 4"), ("x", "no model")]
)
def test_a_model_that_does_not_suit_is_refused(model, reason):
    with pytest.raises(InputError, match=reason):
        calibrate(RATINGS, model)


def test_observed_proportions_lie_on_the_curves_of_a_true_model_even_for_four_items():
    bank = {str(i): make_item("grm", a=1.8, b=i / 2 - 1, steps=[-1, 0, 1]) for i in range(4)}
    responses = simulate_responses(bank, 40_000, seed=3)
    graded = calibrate(responses, "grm")
    found = bands(graded)
    assert_allclose(category_proportions(found.counts[1]).share, bank["1"].categories(found.theta), atol=0.02)
    assert vuong_p(graded, calibrate(responses, "gpcm")) < 1e-6


def test_each_boundary_uses_the_responses_that_it_compares():
    counts = np.array([10, 20, 30, 40])
    used = {
        kind: boundary_counts(counts, kind)[1].tolist() for kind in ("adjacent", "cumulative", "sequential")
    }
    assert used == {"adjacent": [30, 50, 70], "cumulative": [100, 100, 100], "sequential": [100, 90, 70]}
    # Wilson's interval for 10 of 100, as R's prop.test gives it without a continuity correction.
    assert_allclose(np.array(category_proportions(counts))[:, 0], [0.1, 0.05523, 0.17437], atol=1e-5)


def test_counting_equal_answers_once_changes_no_expectation():
    random = np.random.default_rng(0)
    answers = np.digitize(0.6 * random.normal(size=(3000, 1)) + random.normal(size=(3000, 3)), [-0.5, 0.5])
    table = pd.DataFrame(answers).mask(random.random((3000, 3)) < 0.25).assign(g=random.choice([*"xy"], 3000))
    fit = irtcore.calibrate(irtcore.read_responses(table.dropna(thresh=2), group="g"), "gpcm")
    grid = fit.grid
    assert len(fit.estimator.answers.patterns.times) == 2 * (4**3 - 1)
    assert not fit.estimator.by_sum
    one_by_one = fit.estimator.data.expectation(grid.log_p, grid.priors, grid.members)
    for ours, theirs in zip(fit.expectation, one_by_one, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-9)
