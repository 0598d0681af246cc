"""What a plan promises comes true for simulated persons, whose answers are made from textbook formulas."""

import numpy as np
import pytest
from scipy.special import expit, ndtri

from irtcore.planning import answers, decisions, length, pilot
from irtcore.planning.plan import COARSE, Plan
from irtcore.scoring.decisions import wrong_decisions
from tests.sampling import usually

PLANS = {
    "ratings": Plan(10, categories=5),
    "few steep ratings": Plan(5, slope=2, difficulty=1, categories=4),
    "long scale": Plan(20, slope=0.8, spread=2, categories=7),
    "written": Plan(25),
    "choice": Plan(40, difficulty=-0.5, options=4),
    "hard choice": Plan(15, slope=1.6, difficulty=1, options=3),
}
PERSONS, GRID = 40_000, np.linspace(-5, 5, 61)


def at_least(plan, theta):
    """P(X ≥ k) by person, item and k = 1..m."""
    cuts = np.linspace(-2.5, 2.5, plan.categories + 1)[1:-1]
    curves = expit(plan.slope * (np.reshape(theta, (-1, 1, 1)) - plan.difficulties()[:, None] - cuts))
    return 1 / plan.options + (1 - 1 / plan.options) * curves


def sitting(plan):
    random = np.random.default_rng(1)
    theta = ndtri((np.arange(PERSONS) + 0.5) / PERSONS)
    return theta, (random.random((PERSONS, plan.items, 1)) < at_least(plan, theta)).sum(axis=-1)


def recovered(plan):
    """The share of the variance of θ that the EAP scores of simulated persons recover."""
    theta, given = sitting(plan)
    log_p = np.log(-np.diff(at_least(plan, GRID), prepend=1, append=0))
    weights = np.exp(sum(log_p[:, i].T[own] for i, own in enumerate(given.T)) - GRID**2 / 2)
    return 1 - np.mean((weights @ GRID / weights.sum(axis=1) - theta) ** 2)


@pytest.mark.parametrize("name", PLANS)
def test_the_reliability_is_that_of_simulated_persons_and_of_the_bank(name):
    plan = PLANS[name]
    assert plan.reliability() == pytest.approx(recovered(plan), abs=0.01)
    assert plan.reliability() == pytest.approx(plan.bank().reliability("eap"), abs=1e-6)


@pytest.mark.parametrize("name", PLANS)
@pytest.mark.parametrize("able", [0.2, 0.7])
def test_so_many_simulated_persons_pass_and_fail_wrongly(name, able):
    plan, cut = PLANS[name], decisions.cut_for(able)
    (theta, given), found = sitting(plan), decisions.wrong_decisions(plan, cut)
    passes, is_able = given.sum(axis=1) >= at_least(plan, cut).sum() - 0.05, theta >= cut
    counted = [np.mean(passes & ~is_able), np.mean(~passes & is_able), np.mean(passes)]
    assert (is_able.mean(), *found[:3]) == pytest.approx((able, *counted), abs=0.005)
    assert found == pytest.approx(wrong_decisions(plan.bank(), cut), abs=0.002)


@pytest.mark.parametrize("name", PLANS)
def test_the_items_needed_are_enough_and_one_fewer_is_not(name):
    plan = PLANS[name]
    needed = int(length.items_for_reliability(plan, 0.8))
    fewer, enough = (plan.replace(items=n).bank().reliability("eap") for n in (needed - 1, needed))
    assert round(fewer, 2) < 0.8 <= round(enough, 2)
    passed, failed, *_ = decisions.wrong_decisions(plan.replace(items=decisions.LENGTHS), -0.5)
    needed = int(decisions.items_for_decisions(passed + failed, 0.15).item())
    fewer, *more = (
        sum(wrong_decisions(plan.replace(items=needed + n).bank(), -0.5)[:2]) for n in range(-1, 4)
    )
    assert fewer > 0.149 and max(more) < 0.151


def test_a_goal_out_of_reach_has_no_length():
    assert np.isnan(length.items_for_reliability(Plan(10, slope=0.5, options=2), 0.95))
    assert np.isnan(decisions.items_for_decisions(np.full(len(decisions.LENGTHS), 0.2), 0.1))


@pytest.mark.parametrize("name", PLANS)
def test_the_curves_for_drawing_lie_on_the_exact_numbers(name):
    plan = PLANS[name]
    exact = plan.replace(difficulty=length.DIFFICULTIES).reliability()
    np.testing.assert_allclose(length.reliability_by_difficulty(plan), exact, atol=0.004)


def test_a_finer_scale_gains_ever_less_and_stays_under_the_uncut_response():
    plan = Plan(1, slope=2.0)
    compared = answers.by_categories(plan, [*range(2, 12), 200])
    assert (np.diff(compared.gains[:-1]) < 0).all() and (compared.gains > 0).all()
    assert compared.information[-1, len(COARSE) // 2] == pytest.approx(4 / 3, rel=1e-3)
    assert compared.information[0, len(COARSE) // 2] == pytest.approx(4 / 4)
    assert (compared.reliability() < answers.uncut_reliability(plan)).all()


def test_guessing_costs_what_birnbaum_s_formula_says():
    middle = answers.by_options(Plan(1, slope=1.0), [2, 3, 5]).information[:, len(COARSE) // 2]
    assert middle == pytest.approx([(m - 1) / (m + 1) / 4 for m in (2, 3, 5)])


def test_one_more_option_is_worth_about_the_items_that_its_gain_says():
    [gain] = answers.by_options(Plan(35, options=3), [3, 4]).gains
    longer = Plan(round(35 * (1 + gain)), options=3)
    assert recovered(longer) == pytest.approx(recovered(Plan(35, options=4)), abs=0.01)


PILOTS = PLANS | {
    "rasch": Plan(20, family="matched"),
    "partial credit": Plan(8, categories=4, family="matched"),
}


@pytest.mark.parametrize("name", usually(PILOTS, "ratings", "choice", "rasch"))
@pytest.mark.parametrize("times", [1.5, 10])
def test_nine_in_ten_estimates_of_simulated_pilots_lie_within_the_margins(name, times):
    plan = PILOTS[name]
    for_one = pilot.margins_for_one_person(plan)
    persons = int(times * max(pilot.fewest_persons(plan, for_one), 70))
    margins, pilots = for_one.among(persons), [pilot.simulated(plan, persons, seed) for seed in range(80)]
    errors = np.abs([each.difficulties - plan.difficulties() for each in pilots])
    assert np.mean(errors <= margins.difficulty) == pytest.approx(0.9, abs=0.05)
    assert np.mean(errors <= margins.by_level[plan.item_levels()]) == pytest.approx(0.9, abs=0.05)
    if plan.family != "matched":
        # With guessing, the fit's prior draws the slopes together.
        within = np.mean(np.abs([each.slopes - plan.slope for each in pilots]) <= margins.slope)
        assert 0.85 <= within <= (1 if plan.guessing else 0.95)


@pytest.mark.parametrize(
    "plan", [Plan(20, slope=0.7, spread=2), Plan(15, slope=2, difficulty=1, categories=7)]
)
def test_no_promise_is_made_where_it_would_be_broken(plan):
    for_one = pilot.margins_for_one_person(plan)
    within = [
        pilot.simulated(plan, 50, seed).count_within(plan, for_one.among(50).difficulty) for seed in range(30)
    ]
    assert np.mean(within) / plan.items < 0.85
    assert pilot.persons_for(plan, for_one, 5) >= pilot.fewest_persons(plan, for_one) > 50


def test_no_pilot_is_large_enough_for_a_promise_on_steep_items_with_guessing():
    plan = Plan(6, slope=3, options=2)
    for_one = pilot.margins_for_one_person(plan)
    margin = for_one.among(1000).difficulty
    assert np.mean([pilot.simulated(plan, 1000, x).count_within(plan, margin) for x in range(15)]) < 0.8 * 6
    assert pilot.persons_for(plan, for_one, 5) == np.inf
