"""M2 and C2, against mirt, against their definition and against their distribution."""

from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from irtcore import InputError, calibrate, make_item, read_responses, stats
from irtcore.stats import m2
from tests.irtcore.fitting.samples import answers, items_of
from tests.irtcore.stats.reference import CHOICES, COMPLETE_FITS, TABLES, R, fit_of


@pytest.mark.parametrize("case", COMPLETE_FITS)
def test_it_is_mirts(case):
    found, wanted = stats.model_fit(fit_of(case)), R["fits"][case]
    # The priors of the 3PL and the nominal model differ a little, and so does mirt's derivative of the GPCM.
    is_close = case.split()[1] in ("3pl", "nominal", "gpcm")
    assert (found.df, found.m2) == (wanted["df"], pytest.approx(wanted["m2"], rel=0.03 if is_close else 1e-4))
    assert_allclose(
        [found.rmsea, found.cfi], [wanted["rmsea"], wanted["cfi"]], atol=3e-3 if is_close else 2e-5
    )
    if "nominal" not in case:
        assert found.srmsr == stats.srmsr(fit_of(case)) == pytest.approx(wanted["srmsr"], abs=5e-5)


def test_groups_are_mirts_but_for_steigers_correction():
    fit = calibrate(read_responses(TABLES["right"].assign(group=CHOICES["group"]), group="group"), "2pl")
    found, wanted = stats.model_fit(fit), R["groups"]
    assert_allclose(
        [found.m2, found.df, found.rmsea], [wanted["m2"], wanted["df"], wanted["rmsea"] * 2**0.5], 2e-3
    )


@pytest.mark.parametrize("table", ["mixed", "gaps"])
def test_it_is_the_quadratic_form_worked_out_from_every_pattern(table):
    table = TABLES[table][["q1", "q3", "q5", "q6", "q9"]]
    fit, theta = calibrate(table, "gpcm"), np.linspace(-7, 7, 101)
    weights, sizes = np.exp(-(theta**2) / 2), [item.n_categories for item in fit.bank.values()]
    patterns = np.array(list(product(*map(range, sizes))))

    def margins(x):
        shares = [
            np.where(np.isnan(x[:, i]), np.nan, x[:, i] == k) for i in range(5) for k in range(1, sizes[i])
        ]
        return np.column_stack([*shares, *(x[:, i] * x[:, j] for i, j in combinations(range(5), 2))])

    def chances(parameters):
        joint = weights / weights.sum()
        for own, x in zip(np.split(parameters, np.cumsum(sizes)[:-1]), patterns.T, strict=True):
            joint = joint * make_item("gpcm", a=own[0], steps=own[1:]).categories(theta).T[x]
        return joint.sum(axis=1)

    fitted = np.concatenate([[item.a, *item.thresholds("adjacent")] for item in fit.bank.values()])
    possible, observed = margins(patterns), margins(table.to_numpy(float))
    jacobian = (
        np.array([chances(fitted + h) - chances(fitted - h) for h in 1e-5 * np.eye(len(fitted))]) @ possible
    )
    shares = ~np.isnan(observed) / (~np.isnan(observed)).sum(axis=0)
    covariances = np.cov(possible.T, aweights=chances(fitted), ddof=0) * (shares.T @ shares)
    complement = np.linalg.svd(jacobian)[2][len(fitted) :]
    residuals = complement @ (np.nanmean(observed, axis=0) - chances(fitted) @ possible)
    wanted = residuals @ np.linalg.solve(complement @ covariances @ complement.T, residuals)
    assert stats.model_fit(fit)[:2] == (pytest.approx(wanted, rel=1e-4), len(complement))


DESIGNS = {
    "gaps": ("2pl", {}, lambda random: random.random((600, 9)) > 0.3, None),
    "booklets": ("rasch", {}, lambda random: np.arange(9) // 3 != np.arange(600)[:, None] % 3, None),
    "groups": (
        "rsm",
        {"steps": [-1, 0, 1]},
        lambda random: random.random((600, 9)) > 0.05,
        np.arange(600) % 2,
    ),
}


@pytest.mark.parametrize("design", DESIGNS)
def test_under_the_model_its_mean_is_its_df(design):
    (model, parameters, given, groups), random, z = DESIGNS[design], np.random.default_rng(4), []
    for _ in range(25):
        theta = 1.3 * random.normal(size=600) + (0 if groups is None else groups)
        responses = answers(items_of(model, 9, **parameters), theta, random, given(random), groups)
        found = stats.model_fit(calibrate(responses, model))
        z.append((found.m2 - found.df) / (2 * found.df) ** 0.5)
    assert abs(np.mean(z)) < 3 / len(z) ** 0.5


def test_without_a_degree_of_freedom_only_the_srmsr_is_left():
    found = stats.model_fit(calibrate(TABLES["pilot"].iloc[:, 3:6], "2pl"))
    assert np.isnan([found.m2, found.p, found.rmsea, found.cfi]).all()
    assert found.df == 0 < found.srmsr < 0.01


def test_a_long_test_is_refused_before_any_sum_and_keeps_its_srmsr(monkeypatch):
    random = np.random.default_rng(5)
    fit = calibrate(answers(items_of("rasch", 105), random.normal(size=400), random), "rasch")
    monkeypatch.delattr(m2, "Margins")
    with pytest.raises(InputError, match="too long for M2"):
        stats.model_fit(fit)
    assert stats.srmsr(fit) == pytest.approx(400**-0.5, rel=0.15)


def test_groups_and_patterns_of_missing_answers_count_towards_the_limits(monkeypatch):
    monkeypatch.setattr(m2, "MOST_MARGIN_PRODUCTS", 10_000)
    with pytest.raises(InputError, match="too many different sets of items"):
        stats.model_fit(fit_of("gaps gpcm"))
    monkeypatch.setattr(m2, "MOST_MARGINS", 36)
    assert stats.model_fit(fit_of("right 3pl")).df == 19
    in_groups = read_responses(TABLES["right"].assign(group=CHOICES["group"]), group="group")
    with pytest.raises(InputError, match="too long for M2"):
        stats.model_fit(calibrate(in_groups, "2pl"))
