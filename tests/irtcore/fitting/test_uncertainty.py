"""The quick ways to standard errors against the exact one, and that against repeated samples."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from irtcore import calibrate
from irtcore.fitting import parameter_table
from tests.irtcore.fitting.samples import answers, drawn, items_of

TRUE = {"3pl": {"a": 1.6, "c": 0.2}, "grm": {"a": 1.3, "steps": [-1, 1]}}


@pytest.mark.parametrize(
    ("model", "true", "items", "persons", "booklets", "most_crossed", "error"),
    [
        ("rsm", "grm", 60, 500, 1, 0, 0.03),
        ("grm", "grm", 60, 500, 1, 0, 0.04),
        ("nominal", "grm", 60, 500, 1, 0, 0.03),
        ("3pl", "3pl", 120, 500, 1, 0, 0.06),
        ("gpcm", "grm", 80, 1500, 3, 0, 0.06),
        ("grm", "grm", 10, 20_000, 1, 500, 0.03),
        ("3pl", "3pl", 20, 40_000, 1, 500, 0.1),
    ],
)
def test_the_quick_ways_are_near_the_exact(
    model, true, items, persons, booklets, most_crossed, error, monkeypatch
):
    random, booklet = np.random.default_rng(1), np.arange(persons) % booklets
    given = booklets == 1 or np.abs(np.arange(items) - 20 * booklet[:, None] - 19.5) < 20
    fit = calibrate(
        answers(items_of(true, items, **TRUE[true]), random.normal(booklet / 2), random, given), model
    )
    exact = fit.parameters(standard_errors=True)
    monkeypatch.setattr(parameter_table, "_MOST_EXACT_WORK", 0)
    monkeypatch.setattr(parameter_table, "_MOST_CROSSED", most_crossed)
    quick = replace(fit).parameters(standard_errors=True)  # A copy has not worked them out yet.
    assert not quick.equals(exact)
    assert_allclose(quick, exact, rtol=error, equal_nan=False)


def test_errors_with_groups_and_a_free_shape_match_the_spread_over_samples():
    items, groups, distances = items_of("2pl", 12, a=1.4), np.arange(800) % 2, []
    for seed in range(30):
        random = np.random.default_rng(seed)
        theta = 0.8 * random.choice(drawn("skew 1", 50_000, random), 800) + 1.2 * groups - 0.6
        table = calibrate(answers(items, theta, random, groups=groups), "2pl", skewed=True).parameters(True)
        distances.append(
            (table[["a", "b"]].values - [[x.a, x.b] for x in items]) / table[["se_a", "se_b"]].values
        )
    assert_allclose(np.sqrt(np.square(distances).mean(axis=(0, 1))), 1, atol=0.12)


def test_thousands_of_categories_get_standard_errors():
    random, items = np.random.default_rng(2), items_of("grm", 500, a=0.6, steps=np.linspace(-3, 3, 6))
    table = calibrate(answers(items, random.normal(size=300), random), "grm").parameters(standard_errors=True)
    assert ((table["a"] - 0.6) / table["se_a"]).std() == pytest.approx(1, abs=0.12)
