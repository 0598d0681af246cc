"""What makes large fits quick must not change what they find."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irtcore import Bank, calibrate, diagnose, make_item, read_responses, simulate_responses, threads
from irtcore.fitting import head_start, parameter_table, uncertainty
from irtcore.scoring import likelihood
from irtcore.stats.banded_item_fit import banded_item_fit
from irtcore.stats.residual_correlations import residual_correlations

BANK = Bank(
    {f"q{i}": make_item("3pl", a=1 + i % 4 / 3, b=i / 8 - 1.5, c=0.15 + i % 3 / 20) for i in range(24)}
)


def answers(persons):
    """Two groups in blocks of rows, so that no run of persons is like the whole; a tenth is missing."""
    halves = [simulate_responses(BANK, persons // 2, seed).to_frame() for seed in (1, 2)]
    abler = halves[1].loc[halves[1].sum(axis=1).sort_values().index[persons // 20 :]]
    frame = pd.concat([halves[0], abler], ignore_index=True)
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1)
    return frame.assign(group=np.where(frame.index < persons // 2, "x", "y"))


def all_figures(frame):
    responses = read_responses(frame, group="group")
    fit = calibrate(responses, "rasch", skewed=True)
    checks = diagnose(fit).drop(columns="flags")
    tables = [
        fit.parameters(),
        fit.scores(),
        checks,
        banded_item_fit(fit.grid),
        *residual_correlations(fit.grid),
        fit.loglik,
    ]
    return np.concatenate([np.ravel(each) for each in tables])


def test_persons_in_parts_give_the_figures_of_the_whole_on_any_number_of_cores(monkeypatch):
    frame = answers(2000)
    whole = all_figures(frame)
    monkeypatch.setattr(likelihood, "PERSONS_IN_A_PART", 300)
    monkeypatch.setattr(threads, "THREADS", 1)
    in_turn = all_figures(frame)
    monkeypatch.setattr(threads, "THREADS", 3)
    assert_array_equal(all_figures(frame), in_turn)
    assert_allclose(in_turn, whole, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize(("model", "options"), [("2pl", {"skewed": True}), ("3pl", {})])
def test_a_head_start_leads_to_the_same_peak_in_fewer_steps(model, options, monkeypatch):
    responses = read_responses(answers(80_000), group="group")
    plain = calibrate(responses, model, **options)
    monkeypatch.setattr(head_start, "FEWEST_PERSONS", 50_000)
    monkeypatch.setattr(head_start, "_SHARE_SAMPLED", 0.3)
    quick = calibrate(responses, model, **options)
    assert quick.converged and quick.estimate.steps < plain.estimate.steps / 2
    assert_allclose(quick.parameters(), plain.parameters(), atol=1e-3)
    assert quick.loglik == pytest.approx(plain.loglik, abs=0.05)


def test_an_item_that_few_answered_is_fitted_as_without_a_sample(monkeypatch):
    frame = answers(70_000).drop(columns="group")
    frame.loc[40:, "q12"] = np.nan
    responses = read_responses(frame, items=list(frame))
    monkeypatch.setattr(head_start, "FEWEST_PERSONS", 50_000)
    monkeypatch.setattr(parameter_table, "_MOST_EXACT_WORK", 0)
    monkeypatch.setattr(uncertainty, "_MOST_SAMPLED", 20_000)
    quick = calibrate(responses, "2pl")
    found = quick.parameters(standard_errors=True)
    monkeypatch.setattr(head_start, "FEWEST_PERSONS", np.inf)
    monkeypatch.setattr(uncertainty, "_MOST_SAMPLED", len(frame))
    plain = calibrate(responses, "2pl")
    wanted, errors = plain.parameters(standard_errors=True), ["se_a", "se_b"]
    assert quick.converged and quick.estimate.steps < plain.estimate.steps
    assert (abs(found - wanted)[["a", "b"]].to_numpy() < 0.1 * wanted[errors].to_numpy()).all()
    assert_allclose(found[errors], wanted[errors], rtol=0.04)
