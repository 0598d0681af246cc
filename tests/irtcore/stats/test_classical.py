"""Alpha, omega and the eigenvalues, which need no fit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import InputError, Responses, read_responses, stats
from irtcore.stats import parallel_analysis
from tests.irtcore.fitting.samples import answers, items_of
from tests.irtcore.stats.reference import TABLES, R


def as_they_are(rows):
    return Responses.from_categories(np.array(rows), {f"q{i}": [0, 1] for i in range(len(rows[0]))})


@pytest.mark.parametrize("case", R["classical"])
def test_they_are_psychs(case):
    table, wanted = TABLES[case], R["classical"][case]
    found, dimensions = stats.classical(table), stats.dimensionality(table)
    assert_allclose([found.alpha, stats.omega(table)], [wanted["alpha"], wanted["omega"]], atol=1e-5)
    assert_allclose(dimensions.eigenvalues, wanted["eigenvalues"], atol=1e-5)
    for name in ("mean", "alpha_if_dropped"):
        assert_allclose(found.items[name], wanted[name], atol=1e-5)
    assert_allclose(found.items["item_rest"], wanted["item_rest"], atol=0.01 if case == "gaps" else 1e-5)
    for name in ("factor", "component1"):
        assert_allclose(dimensions.loadings[name], wanted[name], atol=3e-4)


def test_the_sums_count_an_item_that_all_got_right():
    table = TABLES["pilot"].assign(easy=1)
    with pytest.warns(UserWarning, match="same answer"):
        found = stats.classical(table)
    sums, alpha = table.sum(axis=1), R["classical"]["pilot"]["alpha"]
    assert (
        found.sums["persons"].to_dict() == found.sums["complete"].to_dict() == sums.value_counts().to_dict()
    )
    wanted = [alpha, alpha, sums.mean(), sums.std(), sums.std() * (1 - alpha) ** 0.5]
    assert_allclose(
        [found.alpha, found.alpha_as_answered, found.mean, found.sd, found.sem], wanted, atol=1e-5
    )


def test_the_sums_tell_complete_answers_apart():
    found = stats.classical(as_they_are([[1, 1], [1, -1], [1, 0], [0, 0], [-1, -1]]))
    assert found.sums.to_dict("list") == {"persons": [1, 2, 1], "complete": [1, 1, 1]}


def test_an_item_that_does_not_vary_changes_nothing_and_has_no_correlation():
    responses, wanted = as_they_are(TABLES["pilot"].assign(easy=1).to_numpy()), R["classical"]["pilot"]
    found, dimensions = stats.classical(responses), stats.dimensionality(responses)
    assert_allclose([found.alpha, stats.omega(responses)], [wanted["alpha"], wanted["omega"]], atol=1e-5)
    assert_allclose(found.items.iloc[-1], [1200, 1, np.nan, wanted["alpha"]], atol=1e-5)
    assert_allclose(dimensions.eigenvalues, wanted["eigenvalues"], atol=1e-5)
    assert dimensions.loadings.iloc[-1].isna().all()


def test_a_reversed_item_counts_as_it_is_scored():
    given, turned = read_responses(TABLES["mixed"]), TABLES["mixed"].assign(q4=2 - TABLES["mixed"]["q4"])
    assert stats.classical(given).items.loc["q4", "item_rest"] < 0
    assert stats.classical(given.reversed(["q4"])).alpha == pytest.approx(stats.classical(turned).alpha)
    assert stats.omega(turned) > stats.omega(given) + 0.05


def test_what_does_not_exist_is_nan():
    opposites = as_they_are([[0, 1], [1, 0], [1, 0]])
    found = stats.classical(opposites)
    assert np.isnan([found.alpha, found.sem, *found.items["alpha_if_dropped"], stats.omega(opposites)]).all()
    apart = as_they_are([[0, -1], [1, -1], [-1, 0], [-1, 1]])
    assert np.isnan([stats.classical(apart).alpha, *stats.classical(apart).items["item_rest"]]).all()
    with pytest.raises(InputError, match="three persons who answered both"):
        stats.dimensionality(apart)


def test_booklets_give_the_figures_of_the_whole_test_and_of_one_booklet():
    # Items that differed more in difficulty would raise the second eigenvalue, in the whole test too.
    items = [item.replace(b=item.b / 3) for item in items_of("2pl", 24, a=1.3)]
    theta = np.random.default_rng(0).normal(size=8000)
    given = (np.arange(24) // 6 - np.arange(8000)[:, None]) % 4 < 2
    whole, cut = (answers(items, theta, np.random.default_rng(1), own) for own in (True, given))
    found, one_booklet = stats.classical(cut), whole.only(whole.items[:12])
    assert found.alpha == pytest.approx(stats.classical(whole).alpha, abs=0.01)
    assert found.alpha_as_answered == pytest.approx(stats.classical(one_booklet).alpha, abs=0.02)
    assert stats.omega(cut) == pytest.approx(stats.omega(whole), abs=0.01)
    dimensions = stats.dimensionality(cut)
    assert (dimensions.eigenvalues > dimensions.by_chance)[:2].tolist() == [True, False]


@pytest.mark.parametrize(("persons", "items", "share"), [(200, 12, 1), (20, 40, 1), (400, 12, 0.5)])
@pytest.mark.parametrize("most_products", [0, 10**8])
def test_chance_is_what_unrelated_answers_give(persons, items, share, most_products, monkeypatch):
    monkeypatch.setattr(parallel_analysis, "_MOST_PRODUCTS", most_products)
    random = np.random.default_rng(2)
    given = random.random((persons, items)) < share
    drawn = (pd.DataFrame(random.normal(size=given.shape)).where(given).corr() for _ in range(200))
    wanted = np.quantile([np.linalg.eigvalsh(each)[::-1] for each in drawn], 0.95, axis=0)
    found = stats.dimensionality(as_they_are(np.where(given, random.integers(0, 2, given.shape), -1)))
    assert_allclose(found.by_chance, wanted, rtol=0.07, atol=0.03)


def test_each_trait_beyond_chance_gets_a_component():
    random = np.random.default_rng(3)
    parts = [answers(items_of("2pl", 5, a=2), random.normal(size=600), random).answers for _ in range(3)]
    assert list(stats.dimensionality(as_they_are(np.hstack(parts))).loadings)[-1] == "component3"
