"""Leads, swaps and grids, against plain formulas on dense grids."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from irtcore import Item, make_item
from irtcore.items.differences import largest_difference, share_lost
from irtcore.items.features import never_likeliest
from irtcore.items.grids import refined, too_coarse
from irtcore.items.roots import Term, exponential_zeros
from irtcore.items.swaps import dichotomous_swaps, partial_credit_swaps
from tests.formulas import Ordered, best_margins

GRID = np.linspace(-4, 4, 81)


def hundredths(low, high):
    return st.integers(round(low * 100), round(high * 100)).map(lambda n: n / 100)


@given(
    hundredths(-4, 4) | st.sampled_from([0, 1e-4, 30, -100]),
    st.lists(hundredths(-3, 3) | st.sampled_from([0, 0.001, 40]), min_size=1, max_size=7),
    st.sampled_from(["adjacent", "cumulative", "sequential"]),
    st.just(0) | hundredths(0, 0.5),
    st.just(1) | hundredths(0.51, 1),
    st.sampled_from(["logistic", "normal"]),
)
def test_a_category_is_never_the_likeliest_just_when_its_margin_stays_negative(a, steps, rule, c, d, ogive):
    steps = sorted(steps, reverse=a < 0) if rule == "cumulative" else steps
    margins = best_margins(Ordered(a, steps, rule, c, d, ogive))
    never = never_likeliest(Item(a, 0, c, d, steps, rule, ogive=ogive))
    assert not never[margins > -1e-11].any()
    assert never[margins < -1e-5].all()


def test_a_narrow_lead_is_found_in_a_batch():
    steps = [[-2.25, -1.75, -1.3, 0.25, 0.35], [-2, -1, 0, 1, 2]]
    assert Ordered(2.3, steps[0], "cumulative").p(-1.8).argmax() == 1
    never = never_likeliest(make_item("grm", a=2.3, steps=steps))
    assert [np.flatnonzero(row).tolist() for row in never] == [[2, 4], []]


@given(st.lists(st.integers(-30, 30), min_size=1, max_size=4))
def test_a_polynomial_in_exp_theta_changes_sign_at_its_odd_roots(halves):
    roots = np.exp2(np.array(halves) / 2)
    coefficients = np.poly(roots)[::-1]
    zeros = exponential_zeros([Term(weight, 0, rate) for rate, weight in enumerate(coefficients)])
    odd = sorted(np.log(2) * x / 2 for x in set(halves) if halves.count(x) % 2)
    assert_allclose(zeros[~np.isnan(zeros)], odd, atol=1e-3)


@pytest.mark.parametrize(
    ("a", "b"), [((0.7, 1), (-1, 1.5)), ((1, 2), (-4, 0)), ((1, 1.0001), (0, 3)), ((-100, 100), (900, 1000))]
)
def test_2pl_items_swap_where_the_formula_says(a, b):
    found = dichotomous_swaps(Item(a[0], b[0]), Item(a[1], b[1]))
    assert_allclose(found, [(a[0] * b[0] - a[1] * b[1]) / (a[0] - a[1]), np.nan], rtol=1e-8)


def test_shifted_or_equal_items_never_swap():
    steps = np.array([-1.1, 30.3, 0.7])
    for other in (Item(b=0.1, steps=steps - 0.1), Item(b=2, steps=steps)):
        assert np.isnan(partial_credit_swaps(Item(steps=steps), other)).all()
    assert np.isnan(dichotomous_swaps(Item(2, 0, 0.2), Item(2, [0, 1], 0.2))).all()


def test_a_boundary_that_only_just_passes_one_half_has_a_threshold():
    item = Ordered(1.09, (-0.76, 0.18, 0.4), "sequential", d=0.95)
    found = Item(item.slope, d=item.d, steps=item.locations, dichotomization=item.rule).thresholds("adjacent")
    assert_allclose(np.diagonal(np.diff(item.p(found))), 0, atol=1e-12, equal_nan=False)


def grid_for(item):
    return refined(GRID, [item], too_coarse(GRID, [item], item.categories(GRID[None])))


def test_each_row_is_refined_by_itself_and_keeps_the_grid():
    slopes = np.array([[1.0], [30], [3], [100]])
    together = grid_for(Item(a=slopes, b=[[0.04]]))
    for slope, row in zip(slopes, together, strict=True):
        alone = grid_for(Item(a=[slope], b=[[0.04]]))[0]
        assert np.unique(row).tolist() == alone.tolist()
        assert (set(GRID) <= set(alone), len(alone) > len(GRID)) == (True, slope[0] > 3)


def test_a_top_between_points_is_found():
    theta = np.array([[0, 0.5, 1.4, 2, 3, 3, 3]])
    curves = np.stack([0.1 * theta, 5 * np.exp(-((theta - 1.25) ** 2))], axis=-1)
    assert_allclose(np.ravel(largest_difference(theta, curves, np.zeros(1))), [5, 1.25, 1])
    assert_allclose(share_lost(theta, np.full(theta.shape, 3), theta), 0.5)
