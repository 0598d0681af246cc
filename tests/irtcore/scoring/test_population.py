"""A bank's population, and all that follows it."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.stats import norm

from irt_explorer.pages.bank.sample import sample_bank
from irtcore import (
    Bank,
    InputError,
    Population,
    calibrate,
    make_item,
    read_bank,
    simulate_responses,
    write_bank,
)
from irtcore.checks.review import review
from irtcore.scoring.score_table import score_table

WIDE = Bank({f"q{b}": make_item("rasch", b=b) for b in range(-2, 3)}, Population(0.5, 2))


def test_reliability_is_the_integral_over_the_population():
    wanted = quad(lambda x: norm.pdf(x, 0.5, 2) * (1 - 1 / (1 + 4 * WIDE.information(x))), -20, 20)[0]
    assert WIDE.reliability() == pytest.approx(wanted, abs=1e-6)


def test_a_change_of_scale_changes_no_verdict():
    """θ* = Aθ + B, with b* = Ab + B, F* = AF and a* = a / A, changes no probability."""
    bank, (A, B) = sample_bank().edited(dict.fromkeys(list(sample_bank())[:12])), (2.5, -3)
    moved = Bank(
        {name: x.replace(a=x.a / A, b=A * x.b + B, steps=A * x.steps) for name, x in bank.items()},
        Population(B, A),
    )
    assert moved.reliability() == pytest.approx(bank.reliability())
    ours, theirs = ([(f.title, [name for name, _ in f.cases]) for f in review(x)] for x in (moved, bank))
    assert (ours, len(ours) > 3) == (theirs, True)
    assert_allclose(score_table(moved, np.arange(8, 30))[0], A * score_table(bank, np.arange(8, 30))[0] + B)
    answers = pd.DataFrame({"Proof 1": [0, 2], "Area 1": [1, 1]})
    assert_allclose(moved.scores(answers)["theta"], A * bank.scores(answers)["theta"] + B, atol=1e-4)
    assert_allclose(moved.scores(answers, mean=0, sd=1), Bank(dict(moved)).scores(answers))


def test_every_copy_keeps_the_population(tmp_path):
    for name in ("bank.csv", "bank.xlsx"):
        write_bank(WIDE, tmp_path / name)
        assert read_bank(tmp_path / name) == WIDE
    copies = [
        Bank(WIDE),
        WIDE.edited({"q0": None}),
        WIDE.renamed("q0", "middle"),
        read_bank(WIDE.to_frame()[::-1]),
        Bank.from_dict(json.loads(json.dumps(WIDE.to_dict()))),
    ]
    assert {copy.population for copy in copies} == {Population(0.5, 2)}
    assert WIDE.with_population(sd=1) != WIDE
    assert dict(WIDE) == WIDE


def test_rows_from_two_populations_are_refused():
    other = Bank({"r": make_item("rasch")})
    with pytest.raises(InputError, match=r"Row 7.*one population"):
        read_bank(pd.concat([WIDE.to_frame(), other.to_frame()]))


@pytest.mark.parametrize("values", [(0, 0), (0, -1), (np.nan, 1), ([0, 1], 1), ("x", 1)])
def test_an_impossible_population_is_refused(values):
    with pytest.raises(InputError):
        Population(*values)


def test_a_rasch_fit_and_a_2pl_fit_of_rasch_data_are_equally_reliable():
    truth = Bank({f"q{i}": make_item("2pl", a=2, b=b) for i, b in enumerate(np.linspace(-1, 1, 15))})
    responses = simulate_responses(truth, 3000, seed=1)
    rasch, free = (calibrate(responses, model) for model in ("rasch", "2pl"))
    assert rasch.bank.population.sd == pytest.approx(2, abs=0.1)
    assert_allclose([rasch.reliability(), free.reliability()], truth.reliability("eap"), atol=0.01)


@pytest.mark.parametrize(
    ("model", "parameters", "count", "sd"),
    [
        ("rasch", {}, 10, 4.2**0.5),
        ("rasch", {}, 20, 4.2**0.5),
        ("rasch", {}, 5, 1),
        ("3pl", {"a": 1.5, "c": 0.2}, 12, 1),
        ("grm", {"a": 2.5, "steps": [-0.7, 0, 0.7]}, 6, 1),
        ("pcm", {"steps": [-1, -0.5, 0, 0.5, 1]}, 5, 0.52),
    ],
)
def test_eap_reliability_is_near_that_of_all_patterns(model, parameters, count, sd):
    items = [make_item(model, b=b, **parameters) for b in np.linspace(-1.5, 1.5, count)]
    theta = np.linspace(-6, 6, 241) * sd
    joint = np.exp(-((theta / sd) ** 2) / 2)[None]
    for p in (item.categories(theta).T for item in items):
        if model == "rasch":  # The sum is sufficient.
            joint = np.vstack([joint * p[0], 0 * theta]) + np.vstack([0 * theta, joint * p[1]])
        else:
            joint = (joint[:, None] * p).reshape(-1, len(theta))
    exact = ((joint @ theta) ** 2 / joint.sum(axis=1)).sum() / joint.sum() / sd**2
    bank = Bank({str(i): item for i, item in enumerate(items)}).with_population(0, sd)
    assert bank.reliability("eap") == pytest.approx(exact, abs=0.01)
    assert bank.reliability() == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("information", [0, 0.3, 5, 99, 101, 5000])
def test_with_even_information_the_eap_reliability_is_that_of_a_normal_error(information):
    found = Population().eap_reliability(np.linspace(-5, 5, 101), np.full(101, float(information)))
    assert found == pytest.approx(information / (information + 1), abs=3e-4)
