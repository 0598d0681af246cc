"""The fit of items, of persons and of pairs of items."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import InputError, calibrate, read_responses, stats
from irtcore.stats.sparse_cells import pearson
from tests.irtcore.fitting.samples import answers, items_of
from tests.irtcore.stats.reference import COMPLETE_FITS, DATA, TABLES, R, fit_of
from tests.servers import ROOT


@pytest.mark.parametrize("case", R["fits"])
def test_person_fit_and_q3_are_mirts(case):
    found, wanted = stats.person_fit(fit_of(case)), R["fits"][case]
    for name in ("lz", "infit", "outfit"):
        assert_allclose(found[name].iloc[:20], wanted[name], atol=5e-3)
    assert_allclose(stats.q3(fit_of(case)).iloc[0], wanted["q3"], atol=1e-3)


@pytest.mark.parametrize("case", COMPLETE_FITS)
def test_s_x2_is_mirts(case):
    found, wanted = stats.item_fit(fit_of(case)), R["fits"][case]
    assert_allclose(found["s_x2"], wanted["s_x2"], rtol=5e-3)
    # mirt also takes each item's df down by what all share: the variance of θ, or the one c.
    assert_allclose(found["df"] - (case.split()[1] in ("rasch", "3pl")), wanted["s_x2_df"])


def test_infit_and_outfit_of_items_are_mirts():
    wanted = pd.read_csv(DATA / "mean_squares.mirt.csv", index_col="file").loc[
        "pilot.csv", ["infit", "outfit"]
    ]
    assert_allclose(stats.item_fit(fit_of("pilot rasch"))[["infit", "outfit"]], wanted, atol=2e-3)


def test_sparse_rows_and_cells_are_joined():
    observed = np.array([[1, 0, 0], [2, 2, 0], [3, 3, 3]])
    expected = np.array([[0.8, 0.1, 0.1], [3.2, 0.6, 0.2], [2, 3, 4]])
    # The first two rows become [3, 2] against [4, 1].
    assert pearson(observed, expected + 1e-12) == (pytest.approx(1 / 4 + 1 + 1 / 2 + 1 / 4), 3)


@pytest.mark.parametrize("design", ["booklets", "groups", "gaps"])
def test_under_the_model_s_x2_has_its_df_for_a_mean(design):
    random, found, persons = np.random.default_rng(6), [], np.arange(900)
    groups = persons % 2 if design == "groups" else None
    given = {"booklets": np.arange(12) // 4 != persons[:, None] % 3, "gaps": random.random((900, 12)) > 0.05}
    for _ in range(6):
        theta = random.normal(size=900) + (0 if groups is None else 1.5 * groups)
        items = items_of("grm", 12, a=1.4, steps=[-1, 1])
        found.append(
            stats.item_fit(calibrate(answers(items, theta, random, given.get(design, True), groups), "grm"))
        )
    total = pd.concat(found).sum(skipna=False)
    assert total["s_x2"] / total["df"] == pytest.approx(1, abs=0.1)
    counted = given["gaps"].all(axis=1).sum() if design == "gaps" else 600 if design == "booklets" else 900
    assert set(found[0]["s_x2_persons"]) == {counted}


def test_options_count_by_their_key():
    key = {f"Item_{i}": "A" for i in range(1, 9)}
    responses = read_responses(DATA / "choices.csv", group="group", key=key, blanks="missing")
    by_option, by_score = calibrate(responses, "nominal"), calibrate(responses, "2pl")
    assert_allclose(stats.q3(by_option), stats.q3(by_score), atol=0.05)
    assert stats.srmsr(by_option) == pytest.approx(stats.srmsr(by_score), abs=0.01)
    # Seven inner sums have three free cells each, and an item has six parameters.
    assert stats.item_fit(by_option)["df"].max() == 15


def test_randomly_drawn_items_have_mean_squares_but_no_s_x2():
    found = stats.item_fit(calibrate(read_responses(DATA / "random_20_of_100.csv"), "rasch"))
    assert found[["s_x2", "df", "p"]].isna().all(axis=None)
    assert found["infit"].mean() == pytest.approx(1, abs=0.05)


def test_a_person_without_answers_keeps_a_row_and_a_pair_without_persons_has_no_q3():
    table = TABLES["pilot"].astype(float).rename(index=lambda row: f"p{row}")
    table.iloc[0], table.iloc[::2, 0], table.iloc[1::2, 1] = np.nan, np.nan, np.nan
    fit = calibrate(table, "2pl")
    found = stats.person_fit(fit)
    assert (list(found.index), found.isna().sum().tolist()) == (list(table.index), [1, 1, 1])
    assert found.loc["p0"].isna().all()
    assert np.argwhere(stats.q3(fit).isna()).tolist() == [[0, 1], [1, 0]]


@pytest.mark.filterwarnings("ignore::irtcore.NotConverged")
def test_only_extreme_scores_give_no_item_fit():
    fit = calibrate(pd.DataFrame({"q1": [0, 1, 1, 0], "q2": [0, 1, 1, 0]}), "rasch")
    assert stats.item_fit(fit).drop(columns="s_x2_persons").isna().all(axis=None)


@pytest.mark.parametrize(
    "statistic", [stats.model_fit, stats.srmsr, stats.item_fit, stats.person_fit, stats.q3]
)
def test_responses_in_place_of_a_fit_are_refused(statistic):
    with pytest.raises(InputError, match=f"{statistic.__name__} takes what calibrate gives, not a DataFrame"):
        statistic(TABLES["pilot"])


AS_ON_THE_SITE = """
import sys
import scipy
scipy.__path__.insert(0, "components/static/stand_ins")
from irtcore import calibrate, read_responses, stats
from irtcore.stats.item_fit import item_fit_columns
from irtcore.stats.mantel_haenszel import mantel_haenszel_of
from irtcore.stats.person_fit import lz_of
from irtcore.stats.q3 import q3_matrix
responses = read_responses("tests/data/mixed.csv", group="group")
fit = calibrate(responses, "gpcm")
stats.classical(responses).item_columns, stats.dimensionality(responses).loading_columns
stats.omega(responses), lz_of(fit), q3_matrix(fit)
print(stats.model_fit(fit).p, item_fit_columns(fit)["p"][0], mantel_haenszel_of(responses).columns["p"][0])
assert "stand_ins" in sys.modules["scipy.special"].__file__
assert not {"pandas", "scipy.linalg", "scipy.stats"} & set(sys.modules)
"""


def test_the_arrays_need_no_pandas_and_only_the_stand_in_for_scipy():
    done = subprocess.run([sys.executable, "-c", AS_ON_THE_SITE], cwd=ROOT, capture_output=True, check=True)
    responses = read_responses(DATA / "mixed.csv", group="group")
    fit = calibrate(responses, "gpcm")
    tables = stats.item_fit(fit), stats.mantel_haenszel(responses)
    wanted = [stats.model_fit(fit).p, *(table["p"].iloc[0] for table in tables)]
    assert_allclose(list(map(float, done.stdout.split())), wanted, rtol=1e-4)
