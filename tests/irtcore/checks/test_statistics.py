"""The statistics behind the findings, against R mirt and against theorems."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import kstest, spearmanr

from irtcore import analyse, calibrate, diagnose, read_responses
from irtcore.stats.banded_item_fit import banded_item_fit, predictions
from irtcore.stats.residual_correlations import residual_correlations
from tests.pilots import Pilot

DATA = Path(__file__).parents[2] / "data"
MIRT = {name: np.array(x) for name, x in json.loads((DATA / "pilot.mirt.json").read_text()).items()}
FOUND = analyse(read_responses(DATA / "pilot.csv"))


def test_item_rest_correlations_and_the_reliability_are_mirts():
    assert_allclose(FOUND.items["item_rest"], MIRT["item_rest"], atol=1e-5)
    assert_allclose(FOUND.reliability, MIRT["reliability"], atol=2e-3)


def test_the_misfit_is_that_which_s_x2_finds():
    (misfit,) = (each for each in FOUND.findings if each.kind == "misfit")
    assert misfit.items == list(FOUND.items.index[MIRT["s_x2_p"] < 0.01 / 15]) == ["q3"]


@pytest.mark.parametrize("file", ["pilot.csv", "ratings.csv"])
def test_infit_and_outfit_are_mirts(file):
    wanted = pd.read_csv(DATA / "mean_squares.mirt.csv", index_col="file").loc[file, ["infit", "outfit"]]
    found = diagnose(calibrate(pd.read_csv(DATA / file).dropna(), "pcm"))
    assert_allclose(found[["infit", "outfit"]], wanted, atol=2e-3)


def test_infit_and_outfit_count_only_the_answers_that_were_given():
    fit = calibrate(read_responses(DATA / "ratings.csv"), "pcm")
    theta, item = fit.scores("ml")["theta"].to_numpy(), fit.bank["Item_1"]
    answers = fit.responses.to_frame()["Item_1"].to_numpy()
    used = ~np.isnan(answers + theta)
    # Under the Rasch model, the information is the variance of the score.
    squares, variances = (answers[used] - item.expected(theta[used])) ** 2, item.information(theta[used])
    found = diagnose(fit).loc["Item_1"]
    assert found["n"] < len(answers)
    assert found["infit"] == pytest.approx(squares.sum() / variances.sum(), abs=1e-3)
    assert found["outfit"] == pytest.approx((squares / variances).mean(), abs=1e-3)


def test_residual_correlations_go_with_q3_and_name_its_closest_pair():
    structure, (later, earlier) = residual_correlations(FOUND.fits["2pl"].grid), np.tril_indices(15, -1)
    assert spearmanr((structure.residuals / structure.errors)[later, earlier], MIRT["q3"])[0] > 0.8
    (pairs,) = (each for each in FOUND.findings if each.kind == "dependent")
    closest = MIRT["q3"].argmax()
    assert pairs.sets == [[f"q{earlier[closest] + 1}", f"q{later[closest] + 1}"]] == [["q6", "q9"]]


def test_under_the_rasch_model_an_answer_is_predicted_from_the_rest_score_alone():
    grid = calibrate(Pilot("rasch", 300, 6).read(), "rasch").grid
    ((answers, chances, _),) = predictions(grid)
    right, rests = np.where(answers[:, 0], chances[:, 0], 1 - chances[:, 0]), answers[:, 1:].sum(axis=1)
    assert max(np.ptp(right[rests == score]) for score in range(6)) < 1e-9 < np.ptp(right)


def test_sound_items_have_residuals_without_bias_and_p_values_that_are_not_too_small():
    grids = [calibrate(Pilot("grm", 1000, 10, missing=0.2, seed=s).read(), "grm").grid for s in range(10)]
    z = np.concatenate(
        [(x.residuals / x.errors)[np.triu_indices(10, 1)] for x in map(residual_correlations, grids)]
    )
    assert abs(z.mean()) < 0.05 and z.std() < 1
    p = np.concatenate([banded_item_fit(grid).p for grid in grids])
    assert kstest(p, "uniform", alternative="greater").pvalue > 0.05
