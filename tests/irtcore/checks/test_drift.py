"""Which anchors have drifted, when the bank's values are themselves last year's estimates."""

import numpy as np
import pytest

from irtcore import InputError, calibrate, drifted, make_item, stats
from irtcore.checks.drift import is_rough
from irtcore.stats.drift import drift_of
from tests.irtcore.fitting.samples import answers, items_of

MODELS = ["rasch", "2pl", "grm"]


def next_year(model, last, this, changes, random, count=12):
    """A fit of `count` common items and 10 new ones. `changes` alter the first, and the persons are abler."""

    def item():
        own = {} if model == "rasch" else {"a": random.lognormal(0.2, 0.25)}
        own |= {"steps": [-1.2, -0.4, 0.4, 1.2]} if model == "grm" else {}
        return make_item(model, b=random.normal(0, 0.8), **own)

    items = [item() for _ in range(count + 10)]
    bank = calibrate(answers(items[:count], random.normal(size=last), random), model).bank
    items[: len(changes)] = (change(own) for change, own in zip(changes, items, strict=False))
    return calibrate(answers(items, random.normal(0.4, 1.1, this), random), model, anchors=bank)


def easier(by):
    return lambda item: item.replace(b=item.b - by)


def rates(models, last, this, changes, times):
    """The shares of the changed and of the other anchors that are named."""
    random = np.random.default_rng([last, this, len(changes)])
    fits = (next_year(model, last, this, changes, random) for model in models * times)
    named = np.array([np.isin(fit.anchors, drifted(fit)) for fit in fits])
    return named[:, : len(changes)].sum() / max(len(named) * len(changes), 1), named[:, len(changes) :].mean()


def test_a_quarter_that_became_easier_is_named_and_the_rest_are_not():
    hits, false_alarms = rates(MODELS, 1000, 1000, [easier(0.6)] * 3, 10)
    assert hits >= 0.8 and false_alarms <= 0.02


@pytest.mark.thorough
@pytest.mark.parametrize(("last", "this", "most"), [(300, 300, 0.02), (1000, 1000, 0.02), (300, 5000, 0.05)])
def test_the_errors_of_the_banks_values_are_no_drift(last, this, most):
    assert rates(MODELS, last, this, [], 20)[1] <= most


def test_a_trivial_drift_is_significant_in_a_large_sample_but_not_named():
    fit = next_year("rasch", 50_000, 50_000, [easier(0.15), easier(-0.6)], np.random.default_rng(1))
    found = stats.drift(fit)
    assert (found["p"][:2] < 1e-4).all() and drifted(fit) == ["q1"]
    np.testing.assert_allclose(found["shift"], [-0.15, 0.6, *[0] * 10], atol=0.05)


def test_the_mean_scores_are_those_of_the_persons_and_of_the_true_curves():
    items, random = items_of("grm", 6, a=1.5, steps=[-1, 0, 1]), np.random.default_rng(2)
    theta, later = random.normal(0.5, 1.2, 30_000), [easier(0.8)(items[0]), *items[1:]]
    bank = {f"q{i}": item for i, item in enumerate(items)}
    found = stats.drift(calibrate(responses := answers(later, theta, random), "grm", anchors=bank))
    then, now = (np.array([item.expected(theta) / 3 for item in own]) for own in (items, later))
    np.testing.assert_allclose(found["found"], responses.to_frame().mean() / 3, atol=0.002)
    np.testing.assert_allclose(found["expected"], then.mean(axis=1), atol=0.006)
    np.testing.assert_allclose(found["rmsd"], np.sqrt(((now - then) ** 2).mean(axis=1)), atol=0.008)


@pytest.mark.parametrize("times", [0.35, -1])
def test_a_changed_slope_is_drift_too(times):
    changes = [lambda item: item.replace(a=times * item.a)]
    assert drifted(next_year("2pl", 2000, 2000, changes, np.random.default_rng(3))) == ["q0"]


def test_when_all_have_moved_apart_the_link_is_rough():
    scattered = [easier(0.8 * (-1) ** i * (1 + i % 3) / 2) for i in range(12)]
    fits = (next_year("rasch", 1000, 1000, own, np.random.default_rng(4)) for own in ([], scattered))
    assert [is_rough(drift_of(fit)) for fit in fits] == [False, True]


def test_too_few_anchors_give_no_verdict():
    fit = next_year("rasch", 300, 300, [], np.random.default_rng(5), count=3)
    assert stats.drift(fit).isna().all(axis=None)
    with pytest.raises(InputError, match="It takes 4 anchors"):
        drifted(fit)
    with pytest.raises(InputError, match="takes a fit with anchors"):
        stats.drift(calibrate(fit.responses, "rasch"))
