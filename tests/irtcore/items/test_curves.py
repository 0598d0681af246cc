"""Curves against R mirt and against worked values."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from irtcore import InputError, Item, make_item, model_of, model_title
from irtcore.items.features import never_likeliest

REFERENCE = json.loads((Path(__file__).parents[2] / "data/curves.json").read_text())
AGREEMENT = [-1.37, 0.14, 1.23]


@pytest.mark.parametrize("case", REFERENCE["items"], ids=lambda case: case["model"])
def test_curves_agree_with_mirt(case):
    item = make_item(case["model"], **case["params"])
    for verb in ("categories", "information", "expected"):
        assert_allclose(getattr(item, verb)(REFERENCE["theta"]), case[verb], rtol=1e-8, atol=0)


@pytest.mark.parametrize(
    ("kind", "others", "categories", "information"),
    [
        ("adjacent", {}, [0.3093, 0.4949, 0.1749, 0.0208], 0.5588),
        ("cumulative", {}, [0.3846, 0.3542, 0.1549, 0.1062], 0.2979),
        ("sequential", {}, [0.3846, 0.4547, 0.1436, 0.0171], 0.3707),
        ("adjacent", {"a": 1.5, "c": 0.1, "d": 0.95}, [0.2640, 0.5334, 0.1755, 0.0270], 0.6350),
        ("cumulative", {"a": 1.5, "c": 0.1, "d": 0.95}, [0.3311, 0.4213, 0.1141, 0.1335], 0.4404),
    ],
)
def test_the_agreement_item(kind, others, categories, information):
    item = Item(steps=AGREEMENT, dichotomization=kind, **others)
    assert_allclose(item.categories(-0.9), categories, atol=5e-5)
    assert item.information(-0.9) == pytest.approx(information, abs=5e-5)


def test_three_kinds_of_threshold():
    item = make_item("pcm", steps=AGREEMENT)
    assert_allclose(item.thresholds("adjacent"), AGREEMENT)
    assert_allclose(item.thresholds("cumulative"), [-1.5491, 0.0770, 1.4755], atol=5e-5)
    assert_allclose(item.thresholds("half-point"), [-1.7647, 0.0405, 1.7338], atol=5e-5)


def test_a_threshold_that_does_not_exist_is_nan():
    assert np.isnan(make_item("3pl", c=0.6).thresholds()).all()
    assert np.isnan(make_item("2pl", a=0).thresholds("cumulative")).all()
    # P(2) / P(1) stays below 1 for ever when category 2 is much the narrower.
    assert np.isnan(make_item("grm", steps=[-2, 1, 1.05]).thresholds("adjacent")[1])


@pytest.mark.parametrize(("scale", "expected"), [(1, 0.7311), (1.7, 0.8455), (1.702, 0.8458)])
def test_the_scaling_constant(scale, expected):
    assert make_item("2pl", D=scale).expected(1) == pytest.approx(expected, abs=5e-5)


def test_the_normal_ogive():
    item, z = make_item("2pl", a=1.3, b=0.2, ogive="normal"), 1.3 * (np.array([-9, 0, 2]) - 0.2)
    assert_allclose(item.expected([-9, 0, 2]), norm.cdf(z))
    assert_allclose(item.information([-9, 0, 2]), (1.3 * norm.pdf(z)) ** 2 / norm.cdf(z) / norm.sf(z))


def test_tails_keep_their_relative_accuracy():
    assert make_item("2pl", a=4, b=-4).information(6) == pytest.approx(16 * np.exp(-40), rel=1e-9, abs=0)
    assert make_item("pcm", steps=[-1, 1]).information(200) == pytest.approx(np.exp(-199), rel=1e-9, abs=0)


def test_an_intercept_is_not_an_asymptote():
    item = Item.from_slope_intercept(5.74216, -2.247903, c=0.3263463)
    assert item.b == pytest.approx(0.3915, abs=5e-5)
    assert_allclose(item.expected([item.b, 0]), [0.6632, 0.3907], atol=5e-5)


def test_disordered_steps_are_kept():
    item = make_item("pcm", steps=[1, -1])
    assert_allclose(item.categories(0), [0.4223, 0.1554, 0.4223], atol=5e-5)
    assert never_likeliest(item).tolist() == [False, True, False]
    assert not never_likeliest(make_item("pcm", steps=[0, 0.001])).any()
    unused = make_item("pcm", steps=[-1, 40, -39])
    assert_allclose(unused.categories(0), [0.2119, 0.5761, 0, 0.2119], atol=5e-5)


def test_labels_that_count_are_the_scores():
    item = make_item("grm", a=2, steps=[-1.5, -0.5, 0.5, 1.5], labels=[1, 2, 3, 4, 5])
    assert item.expected(0) == pytest.approx(3)
    assert list(item.curves([0]).columns[:5]) == ["P1", "P2", "P3", "P4", "P5"]


def test_guessing_moves_the_peak_of_information():
    item, theta = make_item("3pl", a=1.5, c=0.25), np.linspace(-4, 4, 80_001)
    information = item.information(theta)
    assert_allclose([theta[information.argmax()], information.max()], [0.2079, 0.3481], atol=1e-4)


@pytest.mark.parametrize(
    ("model", "parameters", "reason"),
    [
        ("4pl", {"c": 0.6, "d": 0.6}, "c must be below"),
        ("3pl", {"c": -0.1}, "between 0 and 1"),
        ("grm", {"steps": [1, -1]}, "negative probability"),
        ("grm", {"a": -1, "steps": [-1, 1]}, "negative probability"),
        ("2pl", {"a": np.nan}, "a must be finite"),
        ("2pl", {"a": "steep"}, "a must be numeric"),
        ("2pl", {"c": 0.2}, "no parameter c"),
        ("rasch", {"a": 2}, "no parameter a"),
        ("pcm", {}, "needs steps"),
        ("pcm", {"steps": []}, "one number for each boundary"),
        ("2pl", {"D": 0}, "D must be positive"),
        ("2pl", {"labels": ["only"]}, "a label for each"),
        ("nominal", {"slopes": [0, 1], "intercepts": [0]}, "one intercept for each"),
        ("5pl", {}, "no model"),
    ],
)
def test_impossible_parameters_are_refused_with_the_reason(model, parameters, reason):
    with pytest.raises(InputError, match=reason):
        make_item(model, **parameters)


def test_an_item_is_named_after_the_narrowest_model():
    batch = Item(a=[1, 2, 2], c=[0, 0, 0.1], steps=AGREEMENT)
    assert model_of(batch).tolist() == ["pcm", "gpcm", ""]
    assert model_of(Item(c=0.2, dichotomization="cumulative")) == "3pl"
    assert model_title(make_item("rasch", ogive="normal")) == "One-parameter normal ogive"


def test_repr_makes_the_item_again():
    item = make_item("grm", a=1.5, steps=[-1, 1], D=1.7, labels=["no", "maybe", "yes"])
    assert eval(repr(item)) == item != item.replace(b=1)


def test_simulation_is_seeded_and_follows_the_curves():
    item, theta = make_item("pcm", steps=AGREEMENT), np.full(40_000, -0.9)
    assert np.array_equal(item.simulate(theta, seed=1), item.simulate(theta, seed=1))
    shares = np.bincount(item.simulate(theta, seed=1)) / len(theta)
    assert_allclose(shares, [0.3093, 0.4949, 0.1749, 0.0208], atol=0.008)
