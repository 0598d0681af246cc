"""Items that are exact copies tie on every statistic, and rounding must not decide between them."""

import numpy as np
import pytest

from irt_explorer.site import PAGES
from irtcore import analyse
from tests.components.test_groups_view import stored
from tests.components.test_last_digits import assert_steady, drawn
from tests.group_pilots import GroupPilot
from tests.pilots import Pilot


def with_copies(answers, places):
    """The persons come twice, and the second time with the answers to two items swapped.

    Those items then tie without repeating each other.
    """
    swapped = answers.copy()
    for pair in places:
        swapped[:, pair] = answers[:, pair[::-1]]
    return np.vstack([answers, swapped])


def duplicated():
    pilot = Pilot("2pl", 300, 10)
    answers = pilot.answers()
    answers[:, [3, 5, 8]] = answers[:, [1, 1, 7]]
    return pilot.read(answers)


def weak_misfitting_and_far():
    pilot = Pilot("2pl", 900, 14)
    pilot.a[:6], pilot.b[:6] = [0.1, 0.1, 2, 2, 1, 1], [0, 0, -0.5, -0.5, -3.6, -3.6]
    pilot.theta[:, 2:4] = np.where(pilot.theta[:, 2:4] > 0.7, -1, pilot.theta[:, 2:4])
    return pilot.read(with_copies(pilot.answers(), [[0, 1], [2, 3], [4, 5]]))


def two_mixed_traits():
    pilot = Pilot("grm", 300, 12)
    pilot.theta[:, 6:] = (0.4 * pilot.theta[:, 0] + pilot.trait())[:, None]
    pilot.theta[:, [3, 4, 5, 9, 10, 11]] *= -1
    return pilot.read(with_copies(pilot.answers(), [[3, 4], [10, 11]]))


def unfair():
    pilot = GroupPilot("2pl", (300, 300), items=12)
    pilot.a[:2], pilot.b[:2] = 1.5, 0
    pilot.shift([0, 1], 1)
    answers = with_copies(pilot.answers(), [[0, 1]])
    pilot.members = np.tile(pilot.members, 2)
    return pilot.read(answers)


@pytest.mark.parametrize("made", [duplicated, weak_misfitting_and_far, two_mixed_traits, unfair])
def test_the_findings_and_views_are_the_same_on_another_processor(made):
    def views():
        documents = stored(made())
        names = PAGES["/data"].all_fields["view"].options
        return {view: drawn(f"/data?view={view}", documents=documents) for view in names}

    assert_steady(views)


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (weak_misfitting_and_far, {"weak": ["q1", "q2"], "misfit": ["q3", "q4"], "off-target": ["q5", "q6"]}),
        (unfair, {"dif": ["q1", "q2"]}),
    ],
)
def test_items_that_tie_come_in_the_order_of_the_test(made, expected):
    found = {each.kind: each.items[:2] for each in analyse(made()).findings}
    assert expected.items() <= found.items()


@pytest.mark.parametrize("seed", [1, 2])
def test_which_way_an_axis_comes_out_does_not_change_how_traits_correlate(monkeypatch, seed):
    responses, svd = two_mixed_traits(), np.linalg.svd
    usual, random = repr(analyse(responses)), np.random.default_rng(seed)

    def either_way(matrix, **keywords):
        (left, values, right), way = svd(matrix, **keywords), random.choice([-1, 1])
        return way * left, values, way * right

    monkeypatch.setattr(np.linalg, "svd", either_way)
    assert "2 scales" in usual and repr(analyse(responses)) == usual
