"""Theorems that every item must keep."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from irtcore import InputError, Item, JoinedItem, closest, make_item
from irtcore.items.features import crossings

KINDS = ["adjacent", "cumulative", "sequential"]
THETA = np.linspace(-4, 4, 17)


def hundredths(low, high):
    return st.integers(round(low * 100), round(high * 100)).map(lambda n: n / 100)


@st.composite
def items(draw, kinds=KINDS, plain=False, min_steps=1):
    kind, a = draw(st.sampled_from(kinds)), draw(hundredths(0.3, 3) if plain else hundredths(-3, 3))
    steps = draw(st.lists(hundredths(-3, 3), min_size=min_steps, max_size=6, unique=plain))
    if kind == "cumulative":
        steps.sort(reverse=a < 0)
    item = Item(a=a, b=draw(hundredths(-2, 2)), steps=steps, dichotomization=kind)
    if plain:
        return item
    return item.replace(
        c=draw(st.sampled_from([0, 0.2])),
        d=draw(st.sampled_from([1, 0.9])),
        ogive=draw(st.sampled_from(["logistic", "normal"])),
    )


nominal_items = st.lists(st.tuples(hundredths(-3, 3), hundredths(-3, 3)), min_size=2, max_size=6).map(
    lambda options: make_item("nominal", slopes=[s for s, _ in options], intercepts=[i for _, i in options])
)


@given(items() | nominal_items)
def test_probabilities_sum_to_one_everywhere(item):
    theta = np.append(THETA, [-1000, 1000])
    assert (item.categories(theta) >= 0).all()
    assert_allclose(item.categories(theta).sum(axis=-1), 1)
    assert np.isfinite(item.information(theta)).all()
    assert (item.information(theta) >= 0).all()


@given(items() | nominal_items)
def test_derivatives_match_finite_differences(item):
    differences = (item.categories(THETA + 1e-6) - item.categories(THETA - 1e-6)) / 2e-6
    assert_allclose(item.derivatives(THETA), differences, atol=1e-7)


@given(items(plain=True))
def test_an_items_own_boundaries_are_the_logistic_curves(item):
    expected = 1 / (1 + np.exp(-item.a * (THETA[:, None] - item.b - item.steps)))
    assert_allclose(item.boundaries(THETA), expected, rtol=1e-9)
    assert_allclose(item.at(THETA).boundaries(item.dichotomization), expected, rtol=1e-9)


@given(items(plain=True))
def test_every_kind_of_boundary_follows_its_definition(item):
    p = item.categories(THETA)
    at_least = p[:, ::-1].cumsum(axis=1)[:, ::-1]
    assert_allclose(item.boundaries(THETA, "adjacent"), p[:, 1:] / (p[:, 1:] + p[:, :-1]))
    assert_allclose(item.boundaries(THETA, "cumulative"), at_least[:, 1:])
    assert_allclose(item.boundaries(THETA, "sequential"), at_least[:, 1:] / at_least[:, :-1])


@given(items() | nominal_items, st.sampled_from(KINDS))
def test_boundaries_are_one_half_at_their_thresholds(item, kind):
    for k, threshold in enumerate(item.thresholds(kind)):
        if np.isfinite(threshold) and np.isfinite(height := item.boundaries(threshold, kind)[k]):
            assert height == pytest.approx(0.5, abs=1e-7)


@given(items(plain=True))
def test_monotone_items_have_all_thurstone_and_half_point_thresholds(item):
    assert np.isfinite(item.thresholds("cumulative")).all()
    assert_allclose(item.expected(item.thresholds("half-point")), np.arange(len(item.steps)) + 0.5)


@given(items())
def test_two_categories_make_the_dichotomizations_one(item):
    versions = [item.replace(steps=item.steps[:1], dichotomization=kind) for kind in KINDS]
    for other in versions[1:]:
        assert_allclose(other.categories(THETA), versions[0].categories(THETA))
        assert_allclose(other.information(THETA), versions[0].information(THETA))


@given(items(["adjacent"], plain=True))
def test_the_models_nest(item):
    a, b, steps = item.a, item.b, item.steps
    nominal = {"slopes": a * np.arange(len(steps) + 1), "intercepts": np.append(0, -a * (b + steps)).cumsum()}
    for narrow, wide in [
        (make_item("rasch", b=b), make_item("2pl", a=1, b=b)),
        (make_item("2pl", a=a, b=b), make_item("4pl", a=a, b=b, c=0, d=1)),
        (make_item("2pl", a=a, b=b), make_item("grm", a=a, b=b, steps=[0])),
        (make_item("rsm", b=b, steps=steps), make_item("gpcm", a=1, b=b, steps=steps)),
        (make_item("gpcm", a=a, b=b, steps=steps), make_item("nominal", **nominal)),
    ]:
        assert_allclose(narrow.categories(THETA), wide.categories(THETA))
        assert_allclose(narrow.information(THETA), wide.information(THETA))


@given(items(plain=True))
def test_centring_and_slope_intercept_form_change_no_curve(item):
    again = Item.from_slope_intercept(
        item.slope, item.intercepts, dichotomization=item.dichotomization, D=1.7
    )
    assert_allclose(again.categories(THETA), item.categories(THETA), rtol=1e-8)
    assert again.steps.sum() == pytest.approx(0, abs=1e-12)


@given(items(), st.sampled_from(["b", "c", "D"]))
def test_a_batch_equals_its_items(item, name):
    values = np.array([0.1, 0.3, 0.45])
    batch = item.replace(**{name: values[:, None]})
    for row, value in enumerate(values):
        single = item.replace(**{name: value})
        assert batch.take((row, 0)) == single
        assert_allclose(batch.information(THETA)[row], single.information(THETA), atol=1e-20)
        assert_allclose(batch.thresholds("half-point")[row, 0], single.thresholds("half-point"), atol=1e-7)


@given(items(["cumulative"], plain=True, min_steps=2))
def test_a_graded_item_stays_graded_when_joined(item):
    assert_allclose(
        JoinedItem(item, [1]).categories(THETA), item.replace(steps=item.steps[1:]).categories(THETA)
    )


@given(items(min_steps=2))
def test_joining_never_adds_information(item):
    assert (JoinedItem(item, [2]).information(THETA) <= item.information(THETA) * (1 + 1e-9) + 1e-20).all()


def test_a_partial_credit_item_does_not_survive_joining():
    logits = JoinedItem(make_item("pcm", steps=[-1, 1]), [1]).at(THETA).logits("adjacent")[:, 0]
    assert_allclose(logits, 2 * THETA - np.log1p(np.exp(THETA + 1)))


def test_the_closest_graded_item_to_the_agreement_item():
    match = closest(make_item("pcm", steps=[-1.37, 0.14, 1.23]), "grm")
    assert_allclose([match.a, *match.locations], [1.439, -1.513, 0.071, 1.482], atol=6e-4)
    assert match.information(-0.9) == pytest.approx(0.579, abs=6e-4)


@pytest.mark.parametrize("a", [3, 7, 30])
def test_the_match_to_a_steep_item_has_the_least_divergence_on_a_dense_grid(a):
    item, theta = make_item("gpcm", a=a, steps=[0.9, 0.4, -0.2]), np.linspace(-6, 6, 12001)
    counts = item.categories(theta) * np.exp(-(theta[:, None] ** 2) / 2)

    def divergence(x):
        above = 1 / (1 + np.exp(-np.clip(np.exp(x[0]) * (theta[:, None] - np.sort(x[1:])), -600, 600)))
        return -(counts * np.log(1e-300 - np.diff(above, prepend=1, append=0))).sum()

    match = closest(item, "grm")
    start = [np.log(match.a), *match.locations]
    best = minimize(divergence, start, method="Nelder-Mead").x
    assert_allclose(start, best, atol=1e-3)


@given(items(plain=True))
def test_an_item_is_its_own_closest_match(item):
    model = {"adjacent": "gpcm", "cumulative": "grm", "sequential": "sequential"}[item.dichotomization]
    gaps = closest(item, model).categories(THETA[4:-4]) - item.categories(THETA[4:-4])
    assert np.abs(gaps).max() < 2e-3


@given(items(), st.sampled_from(["grm", "gpcm", "pcm", "sequential"]))
def test_a_sweep_is_matched_as_its_items_are(item, model):
    batch = item.replace(b=np.linspace(-1, 1, 41)[:, None])
    together, alone = closest(batch, model).categories(THETA[6:-6])[17], closest(batch.take((17, 0)), model)
    assert_allclose(together, alone.categories(THETA[6:-6]), atol=2e-3)


def test_closest_refuses_a_model_with_other_categories():
    with pytest.raises(InputError, match="has 2 categories"):
        closest(make_item("pcm", steps=[-1, 1]), "2pl")


def test_2pl_lines_cross_where_the_formula_says_and_rasch_lines_never():
    def logits(a, b):
        return make_item("2pl", a=a, b=b).at(THETA).logits("adjacent")[:, 0]

    assert_allclose(crossings(THETA, logits(2, 0.4), logits(0.7, -1)), (2 * 0.4 + 0.7) / (2 - 0.7))
    assert_allclose(crossings(THETA, logits(2, 0), logits(1, 0)), 0, atol=1e-12)
    assert np.isnan(crossings(THETA, logits(1, 0.4), logits(1, -1))).all()


@pytest.mark.parametrize("steps", [[1.91, 0.77, 0.54], [2.02, 1.76, -1.75]])
@pytest.mark.parametrize("model", ["sequential", "grm"])
def test_a_steep_item_that_skips_its_middle_is_matched_by_one_jump(model, steps):
    # log P(3) / P(0) = 3a (θ − mean step), and categories 1 and 2 all but never occur.
    match = closest(make_item("gpcm", a=30, steps=steps), model)
    assert (match.a, match.locations[0]) == pytest.approx((90, np.mean(steps)), rel=2e-3)
