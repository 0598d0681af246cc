"""Where the sum is sufficient, one row stands for all who have the same items and the same sum."""

from dataclasses import replace

import numpy as np
import pytest

from irtcore import Fit, calibrate, diagnose, make_item
from irtcore.fitting import answers as prepared
from irtcore.fitting import given_items
from irtcore.fitting.booklets import find_booklets

from .samples import answers
from .test_booklet_cost import chained


def in_booklets(steps, omitted=0.001):
    """Its items take the `steps` in turn."""
    random, booklets = np.random.default_rng(3), np.arange(3000) % 3
    items = [make_item("pcm", b=np.sin(2.4 * i), steps=steps[i % len(steps)]) for i in range(24)]
    return answers(items, random.normal(0.4 * booklets), random, chained(booklets, 3, 6, random, omitted))


@pytest.mark.parametrize("skewed", [False, True])
@pytest.mark.parametrize(("model", "steps"), [("rasch", [[0]]), ("rsm", [[-1, 1]]), ("pcm", [[0], [-1, 1]])])
def test_a_fit_by_sums_is_that_by_persons(model, steps, skewed, monkeypatch):
    fit = calibrate(responses := in_booklets(steps), model, skewed=skewed)
    found, each = (
        fit.expectation,
        fit.grid.data.expectation(fit.grid.log_p, fit.grid.priors, fit.grid.members),
    )
    assert len(fit.populations) == 3
    assert len(found.log_likelihoods) < fit.n_persons / 10
    np.testing.assert_allclose(found.counts, each.counts, atol=1e-6)
    np.testing.assert_allclose(found.populations, each.populations, atol=1e-6)
    assert each.log_likelihoods.sum() == pytest.approx(fit.loglik, rel=1e-10)
    monkeypatch.setattr(prepared, "sum_groups", lambda *_: None)
    plain = calibrate(replace(responses), model, skewed=skewed)
    np.testing.assert_allclose(fit.estimate.coefficients, plain.estimate.coefficients, atol=1e-5)
    for figures in (Fit.scores, lambda x: x.scores("ml"), lambda x: diagnose(x).drop(columns="flags")):
        np.testing.assert_allclose(figures(fit), figures(plain), atol=2e-3)


def test_other_fits_keep_the_persons_apart():
    responses = in_booklets([[0]])
    anchors = calibrate(responses, "2pl").bank.taken(np.arange(8))
    fits = [calibrate(responses, "2pl"), calibrate(responses, "rasch", anchors=anchors)]
    assert not any(fit.estimator.by_sum for fit in fits)


def test_booklets_are_the_same_if_persons_are_too_many_to_sort(monkeypatch):
    categories = in_booklets([[0]], omitted=0.05).categories
    assert (find_booklets(categories) == np.arange(3000) % 3).all()
    monkeypatch.setattr(given_items, "_MOST_TO_SORT", 0)
    assert (find_booklets(categories) == np.arange(3000) % 3).all()
