"""Seeded simulations of the Rasch diagnostics and the rest-score test."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from irtcore import (
    Bank,
    InputError,
    calibrate,
    compare_rest_scores,
    diagnose,
    make_item,
    scan_triples,
    simulate_responses,
)
from irtcore.fitting.simulation import plant
from irtcore.quadrature import normal_weights
from irtcore.stats.linacre import approximations, newton_sums
from tests.irtcore.fitting.samples import answers, drawn, items_of


def rasch_bank(count, steps=(0,)):
    return Bank(
        {f"q{i}": make_item("pcm", b=b, steps=steps) for i, b in enumerate(np.linspace(-1.5, 1.5, count))}
    )


@pytest.mark.parametrize(
    ("true", "name", "expected"),
    [
        ({"a": 1.3}, "a", 1.26),
        ({"c": 0.15}, "c", 0.0547),
        ({"d": 0.9}, "d", 0.9537),
        ({}, "a", 1),
        ({}, "c", 0),
        ({}, "d", 1),
    ],
)
def test_one_newton_step_with_known_theta(true, name, expected):
    """c and d are closed forms in the moments of exp(θ); a comes from a sample of 200,000, with its error."""
    theta = np.linspace(-8, 8, 321)
    persons = 200_000 * normal_weights(theta, 1.3**2) * make_item("4pl", **true).categories(theta).T
    p = np.broadcast_to(make_item("rasch").categories(theta).T[:, None, :, None], (2, 2, len(theta), 1))
    by_cell = newton_sums(np.indices(p.shape[1:])[0], p)
    found = approximations({key: (terms * persons).sum(axis=(-2, -1)) for key, terms in by_cell.items()})
    assert found[name] == pytest.approx(expected, abs=2 * found["se_a"] if "a" in true else 1e-4)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("count", "persons", "steps"), [(20, 1000, (0,)), (8, 8000, (0,)), (12, 1500, (-1, 0, 1))]
)
def test_sound_items_are_flagged_at_about_the_nominal_rate(count, persons, steps):
    fits = (
        calibrate(simulate_responses(rasch_bank(count, steps), persons, seed, sd=1.3), "pcm")
        for seed in range(600 // count)
    )
    table = pd.concat(map(diagnose, fits))
    for column in table.filter(like="z_"):
        assert abs(table[column].mean()) < 0.15
        assert 0.85 < table[column].std() < 1.12
    assert 0.003 < (table["flags"] != "").mean() < 0.012 * len(table.filter(like="z_").columns) + 0.01
    assert np.allclose(table.filter(regex="^a\\d?$").mean(), 1, atol=0.02)


@pytest.mark.parametrize("case", ["skew 1", "floor", "groups", "booklets"])
def test_the_persons_distribution_does_not_pass_for_misfit(case):
    tables, half = [], np.arange(1500) % 2
    given = case != "booklets" or np.where(half[:, None], np.arange(24) >= 8, np.arange(24) < 16)
    for seed in range(15):
        random = np.random.default_rng(seed)
        is_split = case in ("groups", "booklets")
        theta = random.normal(2 * half - 1, 1.2 - half / 2) if is_split else 1.3 * drawn(case, 1500, random)
        responses = answers(items_of("rasch", 24), theta, random, given, half if case == "groups" else None)
        tables.append(diagnose(calibrate(responses, "rasch", skewed=seed == 0)))
    table = pd.concat(tables)
    assert np.allclose(table.filter(like="z_").pow(2).mean() ** 0.5, 1, atol=0.12)
    assert (table["flags"] != "").mean() < 0.055  # Three checks, each at 1%.


@pytest.mark.parametrize(
    ("fault", "steps", "flags"),
    [
        ("guessing", (0,), "guessing"),
        ("carelessness", (0,), "careless"),
        ("slopes", (0,), "steep|flat"),
        ("slopes", (-1, 0, 1), "steep|flat"),
    ],
)
def test_planted_faults_are_found(fault, steps, flags):
    bank, planted = plant(rasch_bank(24, steps), fault)
    # Slips on the hardest items look much like a skewed θ, so it takes many persons to tell them apart.
    table = diagnose(calibrate(simulate_responses(bank, 12_000, seed=5, sd=1.5), "pcm"))
    assert table.loc[planted, "flags"].str.contains(flags).sum() >= len(planted) - 1
    if fault == "slopes":
        assert ((table.loc[planted, "a"] > 1) == [bank[name].a > 1 for name in planted]).all()


def test_diagnostics_need_a_rasch_fit():
    with pytest.raises(InputError, match="Rasch fit"):
        diagnose(calibrate(simulate_responses(rasch_bank(4), 200, 1), "2pl"))


OPLM = simulate_responses(
    {f"q{i}": make_item("2pl", a=a) for i, a in enumerate([2, 4, 3, 2, 5, 3, 3, 3, 4, 2, 3, 3])},
    60_000,
    4,
    sd=0.5,
)


def test_the_statistic_is_scipys_one_sided_kolmogorov_smirnov():
    found = compare_rest_scores(OPLM, ["q0", "q3", "q4"], (0, 0, 1), (1, 1, 0))
    subset, rest = OPLM.answers[:, [0, 3, 4]], np.delete(OPLM.answers, [0, 3, 4], axis=1).sum(axis=1)
    wanted = ks_2samp(
        *(rest[(subset == x).all(axis=1)] for x in [(1, 1, 0), (0, 0, 1)]),
        alternative="greater",
        method="asymp",
    )
    assert found.d_minus == pytest.approx(wanted.statistic)
    assert np.log(found.p) == pytest.approx(np.log(wanted.pvalue), rel=0.02)
    assert found.p < 0.001 < 0.5 < compare_rest_scores(OPLM, ["q0", "q1", "q2"], (1, 1, 0), (0, 0, 1)).p


def test_the_scan_finds_what_testing_each_triple_finds():
    every = [
        compare_rest_scores(OPLM, [*pair, single], (1, 1, 0), (0, 0, 1))
        for single in OPLM.items
        for pair in combinations([name for name in OPLM.items if name != single], 2)
    ]
    scan = scan_triples(OPLM, listed=3)
    assert scan.tested == len(every)
    assert [c.items for c in scan.worst] == [c.items for c in sorted(every, key=lambda c: c.p)[:3]]
    assert scan.corrected(scan.worst[0]) < 0.05


def test_the_scan_passes_a_rasch_test():
    scan = scan_triples(simulate_responses(rasch_bank(10, (-1, 1)), 20_000, 1))
    assert scan.corrected(scan.worst[0]) > 0.05
