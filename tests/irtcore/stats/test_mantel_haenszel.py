"""The Mantel-Haenszel odds ratio, its test and the classes of ETS."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import ChoiceNeeded, InputError, read_responses, stats
from tests.irtcore.fitting.samples import answers, items_of
from tests.irtcore.stats.reference import CHOICES, DATA, TABLES, R


def in_groups(groups):
    return read_responses(TABLES["right"].assign(group=groups), group="group")


def one_stratum(right, wrong, focal_right, focal_wrong):
    """All have the sum 1, so the first item's odds ratio is that of one table."""
    rows = (
        [[1, 0, "x"]] * right
        + [[0, 1, "x"]] * wrong
        + [[1, 0, "y"]] * focal_right
        + [[0, 1, "y"]] * focal_wrong
    )
    responses = read_responses(pd.DataFrame(rows, columns=["q1", "q2", "group"]), group="group")
    return stats.mantel_haenszel(responses, "x").loc["q1"]


def test_it_is_rs():
    found, wanted = stats.mantel_haenszel(in_groups(CHOICES["group"]), "north"), R["mantel_haenszel"]
    assert_allclose(found[["odds_ratio", "p"]].T, [wanted["odds_ratio"], wanted["p"]], rtol=1e-5)
    assert_allclose(found["se_delta"] / 2.35, wanted["se"], rtol=1e-5)
    assert_allclose(found["delta"], -2.35 * np.log(wanted["odds_ratio"]), atol=1e-4)


@pytest.mark.parametrize(
    ("counts", "wanted"),
    [
        ((600, 400, 500, 500), "A"),  # Significant, but delta is −0.95.
        ((6, 3, 3, 6), "A"),  # Large, but not significant.
        ((6400, 3600, 5000, 5000), "B"),  # Surely above 1, but −1.35.
        ((68, 32, 50, 50), "B"),  # −1.77, but not surely above 1.
        ((680, 320, 500, 500), "C"),
        ((500, 500, 680, 320), "C"),
        ((30, 0, 10, 10), ""),
    ],
)
def test_the_classes_are_those_of_ets(counts, wanted):
    assert one_stratum(*counts)["ets"] == wanted


def test_a_ratio_may_be_infinite_or_not_exist():
    assert one_stratum(30, 0, 10, 10)[["odds_ratio", "delta"]].tolist() == [np.inf, -np.inf]
    apart = pd.DataFrame([[1, 1, "x"], [0, 0, "y"]] * 9, columns=["q1", "q2", "group"])
    found = stats.mantel_haenszel(read_responses(apart, group="group"))
    assert (found.drop(columns="ets").isna().all(axis=None), set(found["ets"])) == (True, {""})


def test_planted_shifts_are_found_among_ratings_with_missing_answers():
    found = stats.mantel_haenszel(read_responses(DATA / "mixed.csv", group="group"))
    assert found.attrs == {"reference": "north", "focal": "south"}
    assert list(found.index[found["delta"] < -1]) == ["q2", "q7"]


@pytest.mark.parametrize(
    "given", [True, np.arange(9) // 3 != np.arange(600)[:, None] % 3], ids=["all", "booklets"]
)
def test_fair_ratings_give_the_spread_that_their_errors_claim(given):
    random, groups, items = np.random.default_rng(7), np.arange(600) % 2, items_of("pcm", 9, steps=[-1, 0, 1])
    samples = (
        answers(items, random.normal(size=600) - 0.7 * groups, random, given, groups) for _ in range(60)
    )
    found = pd.concat(map(stats.mantel_haenszel, samples))
    z = found["delta"] / found["se_delta"]
    assert_allclose([z.mean(), z.std()], [0, 1], atol=0.1)
    assert (found["p"] < 0.05).mean() == pytest.approx(0.05, abs=0.025)


def test_the_groups_are_chosen_by_name():
    three = in_groups(CHOICES["group"].mask(np.arange(len(CHOICES)) < 100, "west"))
    with pytest.raises(ChoiceNeeded, match="held against “south”") as asked:
        stats.mantel_haenszel(three)
    assert (asked.value.keyword, list(asked.value.options)) == ("focal", ["north", "west"])
    forth, back = stats.mantel_haenszel(three, focal="west"), stats.mantel_haenszel(three, "west", "south")
    assert_allclose(forth["delta"], -back["delta"])
    for names, message in [(("east",), "no group “east”"), (("west", "west"), "cannot be both")]:
        with pytest.raises(InputError, match=message):
            stats.mantel_haenszel(three, *names)
    with pytest.raises(InputError, match="Name their column"):
        stats.mantel_haenszel(TABLES["right"])
