"""A fit on booklets costs what the answers given cost, and ends where the plain computation does."""

from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from irtcore import calibrate, make_item
from irtcore.fitting import em
from irtcore.scoring.indicators import indicators_of
from irtcore.scoring.likelihood import Likelihoods

from .samples import answers, items_of


def chained(booklets, count, per_block, random, omitted=0.0):
    """Whether each person answered each item, if each booklet has two of `count` + 1 blocks."""
    ahead = np.arange((count + 1) * per_block) // per_block - booklets[:, None]
    return (ahead >= 0) & (ahead < 2) & (random.random(ahead.shape) >= omitted)


def scattered(persons, omitted, strays):
    random = np.random.default_rng(persons)
    booklets = random.integers(5, size=persons)
    booklets[-persons // 10 :] = 6  # So one number has nobody, and one booklet is not in every part.
    given = chained(booklets, 7, 6, random, omitted) | (random.random((persons, 48)) < strays)
    sizes = 2 + np.arange(48) % 3
    return np.where(given, random.integers(sizes, size=given.shape), -1).astype(np.int8), sizes, booklets


@pytest.mark.parametrize("populations", ["one", "booklets", "across booklets"])
@pytest.mark.parametrize(
    ("persons", "omitted", "strays"), [(900, 0, 0), (4000, 0.1, 0.001), (13_000, 0.1, 0)]
)
def test_the_e_step_by_booklets_is_that_of_each_person(persons, omitted, strays, populations):
    categories, sizes, booklets = scattered(persons, omitted, strays)
    data, random = Likelihoods(categories, sizes.tolist(), booklets), np.random.default_rng(1)
    assert len(indicators_of(categories, data.starts, booklets)) == 6 + bool(strays)
    members = {"one": 0 * booklets, "booklets": booklets}.get(populations, np.arange(persons) % 3)
    log_p, priors = -random.random((sizes.sum(), 5)), random.dirichlet(np.ones(5), members.max() + 1)
    times = random.integers(1, 4, persons)

    chose = np.hstack([categories[:, [i]] == np.arange(size) for i, size in enumerate(sizes)])
    joint = chose @ log_p + np.log(priors)[members]
    log_likelihoods = logsumexp(joint, axis=1)
    posteriors = np.exp(joint - log_likelihoods[:, None])

    found, weights = data.expectation(log_p, priors, members, times), posteriors * times[:, None]
    np.testing.assert_allclose(found.log_likelihoods, log_likelihoods)
    np.testing.assert_allclose(found.counts, chose.T @ weights, atol=1e-8)
    np.testing.assert_allclose(found.populations, (members == np.c_[: len(priors)]) @ weights)
    for run, part in data.parts:
        in_order = list(part.posteriors(log_p, priors, members[run]))
        np.testing.assert_allclose(np.vstack([own for _, _, own, _ in in_order]), posteriors[run])
        assert all((own == categories[run][block]).all() for block, own, _, _ in in_order)


def test_a_few_stray_answers_do_not_widen_a_booklet():
    categories, sizes, booklets = scattered(4000, 0, 0.0005)
    found = indicators_of(categories, np.cumsum([0, *sizes]), booklets)
    assert sum(own.values.size for own in found) < 0.22 * len(categories) * sizes.sum()


def vertical_scale(model, persons=1500, count=6, per_block=6, **parameters):
    """Each booklet is harder than the last, and its persons are abler."""
    random = np.random.default_rng(5)
    booklets, places = np.arange(persons) % count, np.arange((count + 1) * per_block)
    rising = 0.4 * (places / per_block - 4) + np.sin(2.4 * places)
    items = [make_item(model, a=1.4, b=b, **parameters) for b in rising]
    theta = random.normal(0.4 * (booklets - 2.5), 1 + 0.2 * np.sin(booklets))
    return answers(items, theta, random, chained(booklets, count, per_block, random, 0.03))


@pytest.mark.parametrize(
    ("model", "skewed"),
    [("rasch", False), ("2pl", False), ("2pl", True), ("3pl", False), ("grm", False), ("nominal", False)],
)
def test_following_the_sway_ends_at_the_same_estimates_in_fewer_steps(model, skewed, monkeypatch):
    is_rated = model in ("grm", "nominal")
    responses = vertical_scale("grm", steps=[-0.7, 0.7]) if is_rated else vertical_scale("2pl")

    def fitted(can_sway, tolerance):
        monkeypatch.setattr(em, "can_sway", can_sway)
        monkeypatch.setattr(em, "_TOLERANCE", tolerance)
        return calibrate(responses, model, skewed=skewed)

    ways = product([em.can_sway, lambda _: False], [em._TOLERANCE, 1e-7])
    fit, to_the_end, plain, exact = (fitted(*way) for way in ways)
    assert fit.estimate.steps < 0.7 * plain.estimate.steps
    for found, near in [(to_the_end, 1e-4), (fit, 1e-3)]:
        # With or without this, the level of c comes to rest anywhere within 0.0003 of its peak.
        near = 1e-3 if model == "3pl" else near
        np.testing.assert_allclose(*(list(own.columns().values()) for own in (found, exact)), atol=near)


def test_the_nodes_are_as_close_as_a_booklet_needs(monkeypatch):
    random = np.random.default_rng(2)
    given = chained(np.arange(2000) % 10, 10, 12, random)
    responses = answers(items_of("2pl", 132, a=1.3), random.normal(size=2000), random, given)
    fit = calibrate(responses, "2pl")
    monkeypatch.setattr(em, "_WIDEST_SPACING", 0.1)
    fine = calibrate(responses, "2pl")
    assert len(fit.estimate.nodes) < 45
    assert fit.loglik == pytest.approx(fine.loglik, abs=0.01)
    np.testing.assert_allclose(fit.estimate.coefficients, fine.estimate.coefficients, atol=1e-3)
