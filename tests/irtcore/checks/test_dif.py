"""DIF between groups whose θ differ. Responses and expected values come from formulas outside irtcore."""

import re

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm

from irtcore import InputError, analyse, read_responses
from tests.group_pilots import GroupPilot, has_dif, unfair
from tests.pilots import FORMATS, Pilot

MANY = (6000, 6000)


def dif_text(found):
    return " ".join(each.text for each in found.findings if each.kind == "dif")


@pytest.mark.parametrize("format", FORMATS)
def test_a_shifted_item_is_named_alone(format):
    pilot = GroupPilot(format, (2000, 2000), items=12)
    planted = pilot.shift([np.abs(pilot.b + 0.7).argmin()])
    found = analyse(pilot.read())
    assert unfair(found) == planted
    direction = "higher for “g0” than for “g1”" if format in ("pcm", "grm") else "favours “g0” over “g1”"
    assert direction in dif_text(found) and "not proof of bias" in dif_text(found)


@pytest.mark.thorough
def test_the_rates_in_a_few_tests():
    alarms = hits = 0
    for seed in range(10):
        alarms += has_dif(analyse(GroupPilot("grm", items=6, seed=seed).read()))
        pilot = GroupPilot("rasch", items=10, seed=seed)
        hits += pilot.shift([seed]) <= unfair(analyse(pilot.read()))
    assert alarms <= 1 and hits >= 9


@pytest.mark.parametrize(("format", "skew", "missing"), [("choice", 0, 0), ("2pl", 1, 0), ("grm", 1, 0.3)])
def test_impact_does_not_pass_for_dif_among_many_persons(format, skew, missing):
    pilot = GroupPilot(format, (3000, 3000), (0.6, -0.6), items=12, skew=skew, missing=missing)
    if format == "choice":
        pilot.c = np.linspace(0.05, 0.35, 12)
    assert not has_dif(analyse(pilot.read()))


def test_a_difference_too_small_to_matter_is_no_finding_however_sure():
    pilot = GroupPilot("pcm", (20_000, 20_000), items=6)
    pilot.shift([2], 0.1)
    found = analyse(pilot.read())
    assert found.groups.items.p["q3"] < 1e-5 and not has_dif(found)


def test_a_third_of_the_items_one_way_leave_the_others_and_the_populations_right():
    pilot = GroupPilot("2pl", (3000, 3000), items=15)
    pilot.theta[pilot.members == 1] = -0.7 + 1.3 * (pilot.theta[pilot.members == 1] + 0.7)
    planted = pilot.shift(pilot.middling(5))
    found = analyse(pilot.read())
    first, second = found.groups.groups
    assert unfair(found) == planted
    assert [(second.mean - first.mean) / first.sd, second.sd / first.sd] == pytest.approx(
        [-0.7, 1.3], abs=0.08
    )


def test_when_half_of_the_items_differ_none_is_singled_out():
    pilot = GroupPilot("grm", items=10)
    pilot.shift(range(5))
    found = analyse(pilot.read())
    assert not unfair(found) and "cannot be told from the unfair" in dif_text(found)
    assert "cannot tell which of them are fair" in found.groups.problem and found.groups.items.empty
    group, *ends, apart = re.search(
        r"“(g.)” gains most on (.*) least on (.*) lie (.*) SD", dif_text(found)
    ).groups()
    favoured, harmed = ({*re.findall(r"q\d+", text)} for text in ends[:: 1 if group == "g1" else -1])
    assert len(harmed) == 3 and harmed < set(pilot.names[:5]) and favoured < set(pilot.names[5:])
    assert float(apart) == pytest.approx(0.7, abs=0.2)


@pytest.mark.parametrize(("format", "seed"), [("choice", 0), ("choice", 1), ("rasch", 0), ("rasch", 1)])
def test_nor_when_few_of_that_half_lie_clear_of_the_anchor(format, seed):
    pilot = GroupPilot(format, seed=seed)
    pilot.shift(pilot.random.permutation(20)[:10])
    found = analyse(pilot.read())
    assert not unfair(found) and "cannot tell which of them are fair" in found.groups.problem


def test_a_quarter_each_way_leaves_an_anchor():
    pilot = GroupPilot("2pl", (2000, 2000), items=12)
    places = pilot.middling(6)
    planted = pilot.shift(places[:3]) | pilot.shift(places[3:], -0.7)
    assert unfair(analyse(pilot.read())) == planted


def test_a_hard_item_that_can_be_guessed_is_named_though_few_answers_change():
    pilot = GroupPilot("choice", (4000, 4000), items=12)
    pilot.a[0], pilot.b[0] = 1.5, 1.5
    pilot.shift([0])
    found = analyse(pilot.read())
    assert unfair(found) == {"q1"} and found.groups.items.unsigned["q1"] < 0.055


def test_an_item_is_cleared_only_if_a_large_shift_would_have_shown():
    pilot = GroupPilot("2pl", items=12)
    pilot.a[:2], pilot.b[:2] = [1, 2], [3, -0.3]
    undecided = analyse(pilot.read()).groups.items.undecided
    assert undecided["q1"] and not undecided["q2"]


def test_the_sizes_and_the_effect_at_the_cut_are_those_of_the_true_curves():
    pilot = GroupPilot("rasch", MANY, (0.35, -0.35), items=12)
    places = pilot.middling(2)
    pilot.shift(places)
    groups = analyse(pilot.read()).groups
    theta = norm.ppf(np.linspace(0, 1, 20_001)[1:-1], -0.35)[:, None]
    fair, own = (expit(theta - pilot.b - 0.7 * k * np.isin(range(12), places)) for k in (0, 1))
    assert groups.items.signed.tolist() == pytest.approx((own - fair).mean(axis=0), abs=0.025)
    assert groups.items.favours.iloc[places].tolist() == ["g0", "g0"]

    at_the_cut, draws = groups.at_the_cut("g1", 0.2), pilot.random.random(fair.shape)
    passing = [((draws < p).sum(axis=1) >= at_the_cut.pass_mark).mean() for p in (own, fair)]
    lost = expit(0.2 - pilot.b[places] - 0.7) - expit(0.2 - pilot.b[places])
    assert at_the_cut.points == pytest.approx(lost.sum(), abs=0.05)
    assert [at_the_cut.passing, at_the_cut.passing_if_fair] == pytest.approx(passing, abs=0.015)
    assert at_the_cut.passing_if_fair - at_the_cut.passing == pytest.approx(np.diff(passing)[0], abs=0.01)
    with pytest.raises(InputError, match="Choose from “g0”, “g1”"):
        groups.at_the_cut("g2", 0)


def test_crossing_curves_are_named_though_they_cancel():
    pilot = GroupPilot("2pl", (3000, 3000), (0, 0), items=12)
    pilot.a[0], pilot.b[0] = 2, 0
    pilot.theta[pilot.members == 1, 0] *= 0.4
    found = analyse(pilot.read())
    row = found.groups.items.loc["q1"]
    assert unfair(found) == {"q1"} and "“g1” below" in dif_text(found) and "“g0” above" in dif_text(found)
    assert abs(row.crossing) < 0.25 and abs(row.signed) < 0.03 and row.unsigned > 0.1


def test_crossing_curves_of_a_rating_favour_nobody():
    pilot = GroupPilot("grm", (3000, 3000), (0, 0), items=8)
    pilot.a[0], pilot.b[0] = 2, 0
    pilot.theta[pilot.members == 1, 0] *= 0.4
    text = dif_text(analyse(pilot.read()))
    assert "scores higher for “g1” below" in text and "for “g0” above" in text and "favours" not in text


@pytest.mark.parametrize(("format", "boundary"), [("grm", 1), ("grm", 4), ("pcm", 2)])
def test_the_boundary_that_differs_is_named(format, boundary):
    pilot = GroupPilot(format, (2000, 2000), (0, -0.3), items=8)
    pilot.b[0] = 0
    answers = pilot.answers()
    pilot.steps[0, boundary - 1] += {1: 0.8, 2: 0.8, 4: -0.9}[boundary]
    answers[pilot.members == 1] = pilot.answers()[pilot.members == 1]
    found = analyse(pilot.read(answers))
    assert f"at the boundary between “{boundary}” and “{boundary + 1}”" in dif_text(found)


def test_among_several_groups_the_one_concerned_is_named_and_a_small_one_gets_no_verdict():
    pilot = GroupPilot("grm", (500, 400, 400, 400, 30, 2), (0, -0.7, 0.5, 0, 0, 0), items=8)
    pilot.shift([3], group=0)
    groups = analyse(pilot.read()).groups
    assert groups.by_group.query("dif").index.tolist() == [("q4", "g0")]
    assert groups.names == ["g0", "g1", "g2", "g3"] and list(groups.left_out) == ["g4", "g5"]
    assert "too small" in groups.left_out["g4"]


def test_an_item_that_one_group_never_saw_is_not_compared():
    pilot = GroupPilot("2pl", items=16)
    pilot.b[5] = 0
    planted, answers = pilot.shift([5]), pilot.answers().astype(float)
    answers[pilot.members == 1, :4] = answers[pilot.members == 0, 12:] = np.nan
    found = analyse(pilot.read(answers))
    assert unfair(found) == planted and found.groups.items.index.tolist() == pilot.names[4:12]


def test_groups_without_common_items_get_no_verdict():
    pilot = GroupPilot("2pl", items=16)
    answers = pilot.answers().astype(float)
    answers[pilot.members == 1, :8] = answers[pilot.members == 0, 8:] = np.nan
    found = analyse(pilot.read(answers))
    assert "not linked" in found.groups.problem and not has_dif(found)


def test_a_category_that_one_group_alone_uses():
    pilot = GroupPilot("grm", items=8)
    answers = pilot.answers()
    answers[pilot.members == 0, 0] = answers[pilot.members == 0, 0].clip(2)
    assert unfair(analyse(pilot.read(answers))) == {"q1"}


def test_nothing_is_said_of_groups_while_a_finding_blocks():
    pilot = GroupPilot("grm", items=8)
    pilot.shift([0])
    found = analyse(pilot.read().reversed(["q2", "q3"]))
    assert not has_dif(found) and "one scale" in found.groups.problem


def test_codes_get_their_columns_title_and_persons_may_be_in_no_group():
    pilot = Pilot("grm", 300, 6)
    assert analyse(pilot.read(country=[1, 2, None] * 100)).groups is None
    groups = analyse(read_responses(pilot.table, group="country")).groups
    assert groups.populations.persons.to_dict() == {"country 1": 100, "country 2": 100}
