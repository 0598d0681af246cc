"""The 3PL, the 4PL and the nominal model, against R mirt and against the truth."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import MODELS, InputError, calibrate, make_item, read_responses
from irtcore.fitting.calibration import fit_model
from irtcore.fitting.observed import bands, category_proportions, vuong_p
from irtcore.fitting.parameter_table import covariances
from irtcore.quadrature import normal_weights
from tests.irtcore.fitting.samples import answers, items_of

DATA = Path(__file__).parents[2] / "data"
TABLE = pd.read_csv(DATA / "choices.csv")
MIRT = pd.read_csv(DATA / "choices.mirt.csv").set_index(["case", "name"])["value"]
GROUPED = read_responses(TABLE, key=["A"] * 8, group="group", blanks="missing")  # As mirt reads them.
CHOICES, THETA = replace(GROUPED, groups=None), np.array([-1.5, 0, 1.5])


def of_mirt(case, stem):
    return MIRT[case].filter(regex=rf"^{stem}\d").to_numpy()


@pytest.mark.parametrize("case", ["3pl", "3pl common", "4pl"])
def test_asymptotes_agree_with_mirt_under_the_same_priors(case):
    fit = calibrate(CHOICES, case[:3], common_c="common" in case)
    assert (fit.converged, fit.n_parameters) == (True, MIRT[case, "k"])
    assert fit.loglik == pytest.approx(MIRT[case, "loglik"], abs=0.1)
    curves = [item.categories(THETA).T for item in fit.bank.values()]
    assert_allclose(np.ravel(curves), of_mirt(case, "p"), atol=2e-3)
    # mirt takes the centre of the prior on c as known, so only with one c are the errors the same.
    errors = fit.parameters(standard_errors=True)[["se_a", "se_b", "se_c"]].to_numpy().ravel()
    ratios = errors / of_mirt(case, "se")
    assert 0.98 < ratios.min() < ratios.max() < (1.02 if fit.common_c else 1.2)


def test_the_nominal_model_agrees_with_mirt():
    fit = calibrate(CHOICES, "nominal")
    assert (fit.converged, fit.n_parameters) == (True, MIRT["nominal", "k"])
    assert fit.loglik == pytest.approx(MIRT["nominal", "loglik"], abs=0.01)
    curves = [item.categories(THETA).T[::-1] for item in fit.bank.values()]
    assert_allclose(np.ravel(curves), of_mirt("nominal", "p"), atol=2e-3)
    # The third coefficient is the slope of D less that of A.
    (covariance,) = covariances(fit.estimator, fit.point, fit.expectation, lambda *_: None)
    assert_allclose(covariance[:, 2, 2] ** 0.5, of_mirt("nominal", "se"), rtol=0.02)


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_groups_agree_with_mirt(model):
    fit, mirt = calibrate(GROUPED, model), MIRT[f"{model} groups"]
    north, south = fit.populations["north"], fit.populations["south"]
    assert_allclose(
        [fit.loglik, fit.n_parameters, (south.mean - north.mean) / north.sd, south.sd / north.sd],
        mirt[["loglik", "k", "gap", "ratio"]],
        atol=0.01,
    )
    if model == "2pl":
        assert_allclose(fit.parameters(standard_errors=True)["se_a"], of_mirt("2pl groups", "se"), rtol=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_gives_all_that_a_fit_offers(model):
    fit = calibrate(GROUPED, model, skewed=True)
    assert fit.converged
    assert fit.title in repr(fit)
    assert fit.title in fit._repr_html_()
    assert np.isfinite(fit.parameters(standard_errors=True).drop(columns="labels", errors="ignore")).all(
        axis=None
    )
    pd.testing.assert_frame_equal(fit.scores(), fit.bank.scores(GROUPED))
    shown = category_proportions(bands(fit).counts[3]).share
    assert np.nanmean(np.abs(shown - fit.bank["Item_4"].categories(bands(fit).theta))) < 0.04
    # The marginal likelihood once more, from the bank and the populations alone.
    grid, joint = fit.grid, fit.grid.priors[fit.grid.members]
    for item, own in zip(fit.bank.values(), grid.data.categories.T, strict=True):
        joint = joint * np.vstack([item.categories(grid.theta).T, np.ones(len(grid.theta))])[own]
    each = grid.data.expectation(grid.log_p, grid.priors, grid.members).log_likelihoods
    assert_allclose([*each, fit.loglik], [*np.log(joint.sum(axis=1)), np.log(joint.sum(axis=1)).sum()])
    assert_allclose(
        np.vstack([w for _, w in grid.posteriors()]), joint / joint.sum(axis=1)[:, None], atol=1e-9
    )


@pytest.mark.parametrize("blanks", ["missing", "wrong"])
@pytest.mark.parametrize("options", ["ABCDE", "23456"])
def test_a_nominal_bank_has_the_options_and_scores_them(blanks, options):
    table = TABLE.drop(columns="group").replace(dict(zip("ABCD", options[3::-1], strict=True)))
    table.iloc[0, 0] = options[4]  # An option that one person chose.
    responses = read_responses(table, key=[options[3]] * 8, blanks=blanks, stray_codes="answers")
    fit = calibrate(responses, "nominal")
    assert fit.converged
    assert fit.bank["Item_1"].labels == ("blank",) * (blanks == "wrong") + tuple(options)
    assert fit.codes[0][-5:] == [0, 0, 0, 1, 0]
    assert all(item.labels[item.categories(2).argmax()] == options[3] for item in fit.bank.values())
    for given in (responses, table):
        assert_allclose(fit.bank.scores(given), fit.scores(), atol=1e-6)


def test_on_ratings_the_nominal_model_holds_the_gpcm_and_points_its_way():
    ratings = read_responses(DATA / "ratings.csv")
    nominal, gpcm = calibrate(ratings, "nominal"), calibrate(ratings, "gpcm")
    assert 0 < nominal.loglik - gpcm.loglik < nominal.n_parameters - gpcm.n_parameters
    assert nominal.scores()["theta"].corr(gpcm.scores()["theta"]) > 0.99


def test_theta_is_turned_if_a_fit_ends_against_the_codes():
    fit = calibrate(GROUPED, "nominal", skewed=True)
    estimator, coefficients = fit.estimator, fit.estimate.coefficients
    turned = [block.rescaled(own, 0, -1) for block, own in estimator.of_items(coefficients)]
    turned.append(estimator.populations.mirrored(estimator.of_populations(coefficients)))
    start = fit.estimate._replace(coefficients=np.concatenate([own.ravel() for own in turned]))
    assert_allclose(estimator.run(start, 50, lambda *_: None).coefficients, coefficients, atol=1e-3)


@pytest.mark.parametrize("model", ["3pl", "4pl"])
@pytest.mark.parametrize("c", [0, 0.25])
def test_small_samples_converge_to_sensible_items(model, c):
    items, theta = items_of("3pl", 25, a=1.5, c=c), np.linspace(-3, 3, 13)
    for seed in range(4):
        random = np.random.default_rng(seed)
        fit = calibrate(answers(items, random.normal(size=120), random), model)
        errors = [(fit.bank[f"q{i}"].expected(theta) - item.expected(theta)) for i, item in enumerate(items)]
        assert fit.converged
        assert np.sqrt(np.square(errors).mean(axis=0) @ normal_weights(theta)) < 0.08
        assert fit.parameters()["c"].max() < c + 0.2


def test_many_priors_do_not_stretch_the_scale_of_a_small_sample():
    random = np.random.default_rng(1)
    scores = calibrate(
        answers(items_of("3pl", 100, a=2, c=0.2), random.normal(size=100), random), "3pl"
    ).scores()
    assert (scores**2).mean().sum() == pytest.approx(1, abs=0.1)


@pytest.mark.filterwarnings("error")
def test_where_the_data_say_little_c_follows_the_number_of_options():
    random, found = np.random.default_rng(2), []
    right = answers([make_item("2pl", a=1.5, b=-2)] * 6, random.normal(size=150), random).answers
    for options in ("BC", "BCDEFGH"):
        table = pd.DataFrame(np.where(right, "A", random.choice(list(options), right.shape))).add_prefix("q")
        found.append(calibrate(read_responses(table, key=["A"] * 6), "3pl").parameters()["c"].mean())
    assert 1 / 3 > found[0] > 1.5 * found[1] > 0.1  # In truth nobody guessed.


def test_rated_items_beside_guessable_ones_get_partial_credit_curves():
    random = np.random.default_rng(3)
    items = items_of("3pl", 10, a=1.8, c=0.25) + items_of("gpcm", 3, a=1.2, steps=[-1, 1])
    responses = answers(items, random.normal(size=4000), random)
    fit = calibrate(responses, "3pl", common_c=True)
    assert (fit.title, fit.n_parameters) == ("Three-parameter logistic model with one c", 30)
    assert_allclose([fit.bank["q0"].c, fit.bank["q12"].c, fit.bank["q12"].a], [0.25, 0, 1.2], atol=0.06)
    assert vuong_p(fit, calibrate(responses, "gpcm")) < 1e-3


@pytest.mark.parametrize("model", ["rasch", "3pl"])
def test_a_skewed_fit_that_starts_from_the_normal_one_ends_where_a_cold_one_does(model):
    warm = fit_model(GROUPED, MODELS[model], skewed=True, near=calibrate(GROUPED, model))
    assert_allclose(warm.parameters(), calibrate(GROUPED, model, skewed=True).parameters(), atol=2e-3)


def test_what_cannot_be_meant_is_refused():
    with pytest.raises(InputError, match="no c for its items to share"):
        calibrate(CHOICES, "2pl", common_c=True)
