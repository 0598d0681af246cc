"""Stochastic ordering by the sum score, and ordinal sufficiency."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binom

from irtcore import Bank, InputError, make_item, ordinal_sufficiency
from irtcore.items.grids import as_one_row
from irtcore.scoring.persons import pattern_estimates
from irtcore.scoring.posterior_curves import pattern_curves, sum_score_curves
from irtcore.scoring.posteriors import (
    excess,
    sum_score_probabilities,
)
from irtcore.scoring.sufficiency import _long_weighted_test, compare_patterns

locations = st.integers(-15, 15).map(lambda n: n / 10)


def bank_of(items):
    return Bank({f"q{i}": item for i, item in enumerate(items)})


def oplm(*slopes):
    return bank_of(make_item("2pl", a=a) for a in slopes)


def two_patterns(items):
    return pattern_curves(list(map(as_one_row, items)), [(0, 1, 1), (1, 0, 0)])


def disorder(items):
    return sum_score_curves(list(map(as_one_row, items))).breaches()[0].max()


@pytest.mark.parametrize(
    ("slopes", "verdict"), [((2, 4, 3), "holds"), ((2, 2, 5), "fails"), ((2, 2, 4), "tied")]
)
def test_the_slopes_of_zwitser_and_maris(slopes, verdict):
    found = ordinal_sufficiency(oplm(*slopes))
    assert found.verdict == verdict
    assert [pair[:2] for pair in found.pairs] == ([] if verdict == "holds" else [((1, 1, 0), (0, 0, 1))])


@pytest.mark.thorough
@given(st.lists(st.tuples(st.integers(-1, 4), locations, st.booleans()), min_size=2, max_size=5))
def test_the_rule_on_slopes_agrees_with_comparing_every_posterior(parameters):
    items = [make_item("gpcm", a=a / 2, b=b, steps=[-1, 1] if long else [0]) for a, b, long in parameters]
    enumerated = compare_patterns(items, by_posterior=True)
    assert _long_weighted_test(bank_of(items)).verdict == enumerated.verdict
    assert np.array_equal(compare_patterns(items).reversed, enumerated.reversed)


def test_the_simulated_share_of_reversals_is_near_the_enumerated_one():
    bank = oplm(0.4, 0.5, 0.6, 2, 2.5, 1)
    assert _long_weighted_test(bank).share == pytest.approx(ordinal_sufficiency(bank).share, rel=0.08)


def test_long_2pl_tests_are_judged_with_a_pair_that_shows_it():
    slopes = np.linspace(1, 1.2, 120)
    found = ordinal_sufficiency(oplm(*slopes))
    higher, lower, _ = found.pairs[0]
    assert found.verdict == "fails"
    assert sum(higher) > sum(lower)
    assert slopes @ higher < slopes @ lower
    assert ordinal_sufficiency(oplm(*[1] * 120)).verdict == "holds"


def test_other_long_tests_are_refused():
    with pytest.raises(InputError, match="more than 1,024 response patterns"):
        ordinal_sufficiency(bank_of([make_item("3pl", c=0.2)] * 11))


def test_a_guttman_item_and_two_coins():
    items = [make_item("2pl", a=a) for a in (50, 0, 0)]
    assert disorder(items) == 0
    assert two_patterns(items).mean.ravel() == pytest.approx(np.sqrt(2 / np.pi) * np.array([-1, 1]), abs=1e-3)
    assert ordinal_sufficiency(bank_of(items)).verdict == "fails"


def test_equal_slopes_do_not_save_the_normal_ogive():
    items = [make_item("2pl", a=2, b=b, ogive="normal") for b in (-3, 0.5, 0.5)]
    higher, lower = two_patterns(items).distribution
    assert excess(higher, lower) > 0.1
    assert ordinal_sufficiency(bank_of(items)).verdict == "fails"
    assert ordinal_sufficiency(bank_of(item.replace(ogive="logistic") for item in items)).verdict == "holds"


def test_graded_sum_scores_can_be_out_of_order():
    assert (
        disorder(
            [
                make_item("grm", a=3, b=-1.5, steps=[-1.5, 1.5]),
                make_item("grm", a=0.5, b=-0.5, steps=[-0.25, 0.25]),
            ]
        )
        > 0.3
    )


@given(st.lists(st.lists(locations, min_size=1, max_size=3), min_size=2, max_size=5))
def test_partial_credit_sum_scores_are_always_in_order(steps):
    assert disorder([make_item("pcm", steps=own) for own in steps]) == 0


@given(st.lists(st.tuples(st.integers(1, 30), locations), min_size=2, max_size=8))
def test_monotone_dichotomous_sum_scores_are_always_in_order(parameters):
    assert disorder([make_item("3pl", a=a / 10, b=b, c=0.2) for a, b in parameters]) == 0


def test_the_recursion_gives_the_binomial_and_matches_enumeration():
    theta = np.array([-1.0, 0.5])
    item = make_item("3pl", a=1.3, c=0.2)
    assert_allclose(
        sum_score_probabilities([item] * 6, theta), binom.pmf(np.arange(7)[:, None], 6, item.expected(theta))
    )
    first, second = make_item("grm", steps=[-1, 1]), make_item("pcm", steps=[1, 0, 2])
    totals = np.zeros((6, 2))
    for x, y in product(range(3), range(4)):
        totals[x + y] += first.categories(theta)[:, x] * second.categories(theta)[:, y]
    assert_allclose(sum_score_probabilities([first, second], theta), totals)


def test_estimates_on_equal_rasch_items_have_closed_forms():
    items = [make_item("rasch")] * 5
    three, none = pattern_estimates(items, (1, 1, 1, 0, 0)), pattern_estimates(items, (0,) * 5)
    assert three["ml"].theta == pytest.approx(np.log(3 / 2), abs=1e-3)
    assert three["ml"].se == pytest.approx((5 * 0.6 * 0.4) ** -0.5, abs=2e-3)
    assert three["wle"].theta == pytest.approx(np.log(3.5 / 2.5), abs=1e-3)
    assert none["wle"].theta == pytest.approx(np.log(0.5 / 5.5), abs=1e-3)
    assert np.isnan(none["ml"].theta)
