"""Person estimates against closed forms, and against SciPy on textbook formulas."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq
from scipy.special import expit, logsumexp, softmax
from scipy.stats import norm

from irtcore import Bank, InputError, make_item
from irtcore.scoring.persons import pattern_estimates
from tests.irtcore.scoring.textbook import posterior_moments, random_test, top_of


def two_pl(slopes, locations):
    return [make_item("2pl", a=a, b=b) for a, b in np.broadcast(slopes, locations)]


@pytest.mark.parametrize("a", [0.001, 0.05, 1, 30, 100, 5000])
def test_equal_items_of_any_slope_have_closed_forms(a):
    found = pattern_estimates(two_pl([a] * 3, 0.37), (1, 1, 0))
    assert_allclose(found["ml"].theta, 0.37 + np.log(2) / a, atol=1e-4 * min(1, 10 / a), rtol=0)
    assert_allclose(found["ml"].se, (3 * 2 / 9) ** -0.5 / a, rtol=1e-3)
    assert_allclose(found["wle"].theta, 0.37 + np.log(2.5 / 1.5) / a, atol=1e-4 * min(1, 10 / a), rtol=0)
    assert np.isnan([estimate.tied for estimate in found.values()]).all()
    assert np.isnan(pattern_estimates(two_pl([a] * 3, 0.37), (1, 1, 1))["ml"].theta)


@pytest.mark.parametrize("slopes", [(30, 30), (100, 100), (30, 100), (100, 0.05)])
def test_a_peak_is_found_where_the_likelihood_is_level_to_many_digits(slopes):
    first, second = slopes
    root = brentq(lambda t: first * expit(-first * (t + 1)) - second * expit(second * (t - 1.3)), -2, 2)
    assert_allclose(pattern_estimates(two_pl(slopes, [-1, 1.3]), (1, 0))["ml"].theta, root, atol=1e-4)


def test_steep_normal_ogives_are_located_where_the_likelihood_rounds_to_one():
    items = [make_item("2pl", a=a, b=b, ogive="normal") for a, b in [(30, -1), (100, 1)]]
    root = brentq(lambda t: np.log(30 / 100) + norm.logpdf(30 * (t + 1)) - norm.logpdf(100 * (t - 1)), -1, 1)
    assert_allclose(pattern_estimates(items, (1, 0))["ml"].theta, root, atol=1e-4)


@pytest.mark.parametrize(("a", "copies"), [(3, 1), (10, 1), (30, 1), (30, 15)])
def test_twin_peaks_between_steep_items_are_told_apart(a, copies):
    def warms_equation(theta):
        z, signs = a * (theta - np.array([-1, 1])), np.array([-1, 1])
        shares = softmax(2 * norm.logpdf(z) - norm.logcdf(z) - norm.logcdf(-z))
        # For a normal ogive P″ / P′ is −a z, and J / I is the mean of that by information.
        return copies * signs @ np.exp(norm.logpdf(z) - norm.logcdf(signs * z)) - shares @ z / 2

    upper = 0.37 + brentq(warms_equation, 0.005, 0.9)
    items = [make_item("2pl", a=a, b=0.37 + b, ogive="normal") for b in (-1, 1)] * copies
    assert_allclose(pattern_estimates(items, (0, 1) * copies)["wle"].tied, [0.74 - upper, upper], atol=1e-4)


@pytest.mark.parametrize("pattern", ["000000", "100000", "110000", "111000", "111101", "111111", "1.1.00"])
def test_with_guessing_the_wle_solves_warms_equation(pattern):
    given = [i for i, answer in enumerate(pattern) if answer != "."]
    right = np.array([int(pattern[i]) for i in given])
    every = [[0.8, 1.2, 1.6, 2, 1, 1.4], [-1.5, -0.5, 0, 0.5, 1, 1.5], [0.2, 0.25, 0.2, 0.15, 0.3, 0.2]]
    a, b, c = np.array(every)[:, given]

    def warms_equation(theta):
        ogive = expit(a * (theta - b))
        p, first = c + (1 - c) * ogive, (1 - c) * a * ogive * (1 - ogive)
        second, weight = first * a * (1 - 2 * ogive), first / (p * (1 - p))
        return weight @ (right - p) + weight @ second / (2 * weight @ first)

    bank = Bank(
        {f"q{i}": make_item("3pl", a=x, b=y, c=z) for i, (x, y, z) in enumerate(zip(*every, strict=True))}
    )
    answers = pd.DataFrame([list(pattern), ["1"] * 6], columns=bank.names)
    wanted = brentq(warms_equation, -6, 6)
    assert_allclose(bank.scores(answers, "wle")["theta"][0], wanted, atol=1e-4)
    assert_allclose(pattern_estimates([bank[f"q{i}"] for i in given], right)["wle"].theta, wanted, atol=1e-4)


def test_equally_high_peaks_are_a_tie():
    def height(theta):
        p = expit(theta - np.array([-3, 2.5]))
        return np.log(p[0] * (1 - p[1])) + np.log((p * (1 - p)).sum()) / 2

    lower = brentq(lambda theta: height(theta + 1e-5) - height(theta - 1e-5), -3, -1)
    for pattern in [(1, 0), (0, 1)]:
        found = pattern_estimates(two_pl(1, [-3, 2.5]), pattern)["wle"]
        assert np.isnan([found.theta, found.se]).all()
        assert_allclose(found.tied, [lower, -0.5 - lower], atol=1e-5)
    assert np.isfinite(pattern_estimates(two_pl([1, 1.0001], [-3, 2.5]), (1, 0))["wle"].theta)


@pytest.mark.parametrize("a", [0.05, 1, 5, 30, 100])
@pytest.mark.parametrize("locations", [(-3, 2.5), (-6, -2, 2, 6), (-1.1, 0.3, 0.35, 4)])
def test_equal_sums_give_equal_estimates_when_the_slopes_are_equal(a, locations):
    by_sum = {}
    for pattern in product((0, 1), repeat=len(locations)):
        found = [
            [each.theta, *each.tied] for each in pattern_estimates(two_pl(a, locations), pattern).values()
        ]
        assert_allclose(found, by_sum.setdefault(sum(pattern), found), atol=1e-4)


@pytest.mark.parametrize("seed", [*range(60), 399])
def test_random_tests_agree_with_scipy(seed):
    items, formulas, pattern = random_test(seed)
    found = pattern_estimates(items, pattern)
    assert_allclose(found["eap"][:2], posterior_moments(formulas, pattern), atol=1e-4)
    for method in ("ml", "wle"):
        if (wanted := top_of(formulas, pattern, method)) is not None:
            assert_allclose(found[method].theta, wanted, atol=1e-3, rtol=0, err_msg=method)


@pytest.mark.parametrize("a", [1, 40, -40])
def test_disordered_steps_put_the_peak_at_their_mean(a):
    # By symmetry, the middle category is likeliest halfway between the steps.
    found = pattern_estimates([make_item("gpcm", a=a, b=0.123, steps=np.sign(a) * np.array([3, -3]))], (1,))
    assert_allclose([found["ml"].theta, found["wle"].theta], 0.123, atol=1e-5)


def test_a_posterior_is_followed_far_out_of_the_population():
    theta = np.linspace(8, 12, 40_001)
    log_weights = norm.logpdf(theta) + norm.logcdf(20 * (theta - 10))
    found = pattern_estimates([make_item("2pl", a=20, b=10, ogive="normal")], (1,))["eap"]
    assert_allclose(found.theta, np.exp(log_weights - logsumexp(log_weights)) @ theta, atol=1e-4)


def test_each_test_of_a_batch_is_estimated_as_if_alone():
    slopes, locations = np.array([0, 0.05, 1, 60]), np.array([-3, 0.2, 2.5])
    batch = [make_item("2pl", a=slopes[:, None, None], b=-3), make_item("2pl", b=locations[:, None])]
    found = pattern_estimates(batch, (1, 0))
    assert (found["wle"].theta.shape, found["wle"].tied.shape) == ((4, 3), (4, 3, 2))
    for i, j in np.ndindex(4, 3):
        for method, alone in pattern_estimates(two_pl([slopes[i], 1], [-3, locations[j]]), (1, 0)).items():
            for together, wanted in zip(found[method], alone, strict=True):
                assert_allclose(together[i, j], wanted, atol=2e-4, rtol=1e-3)


def test_answers_that_say_nothing_or_cannot_occur():
    coins = pattern_estimates(two_pl([0, 0], 0), (1, 0))
    assert_allclose([coins[method][:2] for method in coins], [[0, 1], [np.nan] * 2, [np.nan] * 2], atol=1e-6)
    empty = pattern_estimates([make_item("grm", steps=[0, 0]), make_item("rasch")], (1, 0))
    assert np.isnan([estimate.theta for estimate in empty.values()]).all()
    with pytest.raises(InputError, match="one category"):
        pattern_estimates(two_pl([1, 1], 0), (2, 0))
