"""The kinds of structure that real tests have, each simulated: scales, testlets, wording and time limits."""

import re

import numpy as np
import pandas as pd
import pytest

from irtcore import InputError, analyse, read_bank, read_responses
from irtcore.checks.review import review
from irtcore.checks.stems import named_runs, stem
from tests import pilots
from tests.pilots import Pilot, alarms


def kinds(found):
    return {finding.kind: set(finding.items) for finding in found.findings}


def faults(found):
    return [finding for finding in found.findings if finding.severity != "note"]


def scales(found):
    return {name: scale.items for name, scale in found.scales.items()}


def with_traits(pilot, sizes, correlation):
    """Runs of items of these sizes get traits of their own."""
    own = np.repeat([pilot.trait() for _ in sizes], sizes, axis=0).T
    pilot.theta = correlation**0.5 * pilot.theta + (1 - correlation) ** 0.5 * own
    return pilot


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("anx12", "anx"),
        ("Q3_10", "Q3"),
        ("E4r", "E"),
        ("sleep_onset", "sleep"),
        ("Trees [oak]", "Trees"),
        ("calm", ""),
    ],
)
def test_a_stem_is_what_the_items_of_a_scale_share(name, expected):
    assert stem(name) == expected


def test_lettered_parts_and_short_runs_of_one_stem_are_proposed_as_testlets():
    names = ["q1", "q2a", "q2b", "q3", "q4", "q5", "R1Q1", "R1Q2", "R2Q1"]
    assert named_runs(names, 3) == [[1, 2], [6, 7]]


def test_stems_name_the_scales_and_keep_an_item_that_leans_to_another():
    pilot = with_traits(Pilot("grm", 600, 12), [6, 6], 0.3)
    pilot.names = [f"{name}_{k}" for name in ("calm", "bold") for k in range(1, 7)]
    pilot.theta[:, 0] = 0.5 * pilot.theta[:, 1] + 0.6 * pilot.theta[:, 11]
    assert scales(analyse(pilot.read())) == {"calm": pilot.names[:6], "bold": pilot.names[6:]}


def test_stems_that_the_answers_do_not_bear_out_make_no_scales():
    pilot = Pilot("grm", 600, 12)
    pilot.names = [f"{name}{k}" for name in "AB" for k in range(1, 7)]
    assert len(analyse(pilot.read()).scales) == 1
    pilot.theta[:, ::2] = pilot.trait()[:, None]
    assert scales(analyse(pilot.read())) == {"1": pilot.names[::2], "2": pilot.names[1::2]}


def test_a_scale_that_runs_against_another_is_not_to_be_reversed():
    pilot = with_traits(Pilot("grm", 800, 15), [5, 5, 5], 0)
    pilot.theta[:, 5:10] = -(0.8 * pilot.theta[:, 0] + 0.6 * pilot.theta[:, 5])[:, None]
    pilot.names = [f"{name}{k}" for name in "ABC" for k in range(1, 6)]
    found = analyse(pilot.read())
    assert (list(found.scales), faults(found)) == (["A", "B", "C"], [])


def test_as_many_scales_are_made_as_are_asked_for():
    pilot = with_traits(Pilot("grm", 800, 12), [4, 4, 4], 0.78)
    responses = pilot.read()
    assert len(analyse(responses).scales) == 1
    assert list(scales(analyse(responses, scales=3)).values()) == [pilot.names[k : k + 4] for k in (0, 4, 8)]
    assert [len(items) for items in scales(analyse(responses, scales=4)).values()] == [3] * 4
    with pytest.raises(InputError, match="from 1 to 4"):
        analyse(responses, scales=5)


def test_items_that_are_worded_the_other_way_round_are_one_scale_before_and_after_their_reversal():
    pilot = with_traits(Pilot("grm", 2000, 14), [7, 7], 0.58)
    answers = pilot.answers()
    answers[:, 7:] = 6 - answers[:, 7:]
    found = analyse(responses := pilot.read(answers))
    assert (len(found.scales), kinds(found)["reversed"]) == (1, set(pilot.names[7:]))
    after = analyse(responses.reversed(pilot.names[7:]))
    assert (len(after.scales), faults(after)) == (1, [])


def test_one_reversed_item_blocks_nothing():
    pilot = Pilot("grm", 600, 8)
    responses, _, (name,) = pilots.reversed_item(pilot)
    found, without = analyse(responses), analyse(responses.only(set(pilot.names) - {name}))
    assert [(each.kind, each.severity) for each in faults(found)] == [("reversed", "fault")]
    assert (found.best, found.reliability) == (without.best, without.reliability)
    assert found.verdict.on_sums.startswith(f"Not with every item as it is. Without “{name}”: ")


def test_a_few_weak_items_that_go_together_are_no_second_trait():
    pilot = Pilot("grm", 1000, 16)
    pilot.theta[:, -3:], pilot.a[-3:] = pilot.trait()[:, None], 0.9
    found = analyse(pilot.read())
    assert (len(found.scales), kinds(found)["clusters"]) == (1, set(pilot.names[-3:]))


@pytest.mark.parametrize("are_named", [True, False])
def test_testlets_are_named_and_are_no_traits(are_named):
    pilot = with_traits(Pilot("2pl", 1500, 24), [4] * 6, 0.4)
    pilot.a[:] = 2.2
    if are_named:
        pilot.names = [f"{text}{k}" for text in "ABCDEF" for k in range(1, 5)]
    found = analyse(pilot.read())
    (note,) = (each for each in found.findings if each.kind == "testlets")
    assert (len(found.scales), faults(found)) == (1, [])
    assert note.sets == [pilot.names[k : k + 4] for k in range(0, 24, 4)]


def test_summed_testlets_give_the_reliability_that_their_note_foretold():
    """That is the squared correlation of the scores with the trait that all the testlets share."""
    pilot = Pilot("2pl", 3000, 24)
    general, pilot.a[:] = pilot.theta[:, 0], 2.2
    pilot.names = [f"{task}{part}" for task in range(1, 7) for part in "abcd"]
    found = analyse(with_traits(pilot, [4] * 6, 0.5).read())
    (note,) = (each for each in found.findings if each.kind == "testlets")
    summed = analyse(read_responses(pilot.table, **note.remedies[0].added_to({})))
    true = np.corrcoef(found.fit.eap.theta, general)[0, 1] ** 2
    excess = float(re.search(r"by about (0\.\d\d)", note.meaning)[1])
    assert (len(summed.items), "testlets" in kinds(summed)) == (6, False)
    assert found.reliability > true + 0.08
    assert [summed.reliability, found.reliability - excess] == pytest.approx([true, true], abs=0.04)


def test_many_mild_pairs_are_one_note_and_no_fault():
    pilot = with_traits(Pilot("grm", 1000, 16), [2] * 8, 0.65)
    pilot.a[:] = 2.4
    found = analyse(pilot.read())
    (note,) = (each for each in found.findings if each.kind == "dependent")
    assert faults(found) == [] and re.search(r"8 pairs.*reliability.*by about 0\.0[2-5]", note.meaning)


def timed(pilot):
    """Whether each person reached each item. Half of them ran out of time, whatever their θ."""
    reached = pilot.random.integers(pilot.items * 0.6, pilot.items * 1.4, pilot.persons)
    return np.arange(pilot.items) < reached[:, None]


@pytest.mark.parametrize("unreached", [0, np.nan], ids=["wrong", "blank"])
@pytest.mark.parametrize("seed", range(2))
def test_items_that_were_not_reached_are_named_and_are_no_trait(unreached, seed):
    pilot = Pilot("2pl", 1000, 30, seed=seed)
    pilot.b -= 0.7
    found = analyse(pilot.read(np.where(timed(pilot), pilot.answers(), unreached)))
    assert len(found.scales) == 1 and set(pilot.names[-5:]) <= kinds(found)["unreached"] <= set(
        pilot.names[18:]
    )


def test_a_harder_second_topic_at_the_end_is_a_scale():
    pilot = with_traits(Pilot("2pl", 1500, 24), [14, 10], 0.35)
    pilot.b[14:] = np.linspace(0, 1.5, 10)
    assert list(scales(analyse(pilot.read())).values()) == [pilot.names[:14], pilot.names[14:]]


def test_an_ending_that_builds_on_itself_is_not_said_to_be_unreached():
    pilot = Pilot("2pl", 1500, 24)
    pilot.b[18:] = -1.5
    answers = pilot.answers()
    answers[:, 18:] = answers[:, 18:].cumprod(axis=1)
    assert not any("not to have reached" in x.title for x in analyse(pilot.read(answers)).findings)


def test_no_scale_is_split_off_whose_score_would_be_mostly_chance():
    pilot = with_traits(Pilot("2pl", 3000, 14), [9, 5], 0.3)
    pilot.a[:9], pilot.a[9:] = 0.9, 0.6
    found = analyse(pilot.read())
    assert len(found.scales) == 1 and kinds(found)["clusters"] == set(pilot.names[9:])


def test_the_sum_of_a_scale_with_parts_is_not_held_to_a_theta_that_follows_one_of_them():
    pilot = with_traits(Pilot("grm", 600, 10), [5, 5], 0.1)
    pilot.a[:5], pilot.a[5:] = 2.5, 1.5
    found = analyse(pilot.read(), as_one=True)
    assert found.verdict.on_sums.startswith("Only as a mix of its parts.")


def test_a_backward_item_in_one_scale_shows_in_the_answer_on_all_the_sums():
    pilot = with_traits(Pilot("grm", 600, 12), [6, 6], 0.2)
    pilot.a[0] *= -1
    on_sums = analyse(pilot.read()).verdict.on_sums
    assert "Within Scale 1: not with every item as it is. Within Scale 2: yes." in on_sums


def test_a_bank_that_is_saved_from_an_analysis_keeps_its_findings():
    responses, kind, items = pilots.repeated(Pilot("2pl", 600, 12))
    saved = read_bank(analyse(responses).bank.to_frame())
    assert any(x.kind == kind and set(x.items) <= items for x in review(saved))


def test_a_shorter_form_is_not_taken_for_running_out_of_time():
    pilot = Pilot("rasch", 600, 20)
    answers = pilot.answers().astype(float)
    answers[::2, 14:] = np.nan
    assert "unreached" not in kinds(analyse(pilot.read(answers)))


def test_persons_without_the_symptoms_of_one_subscale_do_not_make_its_0_a_dont_know():
    pilot = Pilot("grm", 400, 10, seed=1)
    pilot.b -= 1.5
    answers = pilot.answers() - 1
    answers[:10, 5:] = 0
    assert not any("out of line" in each.title for each in analyse(pilot.read(answers)).findings)


@pytest.mark.thorough
@pytest.mark.parametrize(("items", "runs"), [(60, 9), (500, 1)])
def test_wide_files_raise_no_false_alarm(items, runs):
    for seed in range(runs):
        pilot = Pilot(["2pl", "choice", "grm"][seed % 3], 30, items, seed=seed)
        pilot.keywords |= {"odd_columns": "keep", "stray_codes": "answers"}
        found = analyse(pilot.read())
        assert (len(found.scales), alarms(found)) == (1, [])


def test_slopes_that_too_few_persons_cannot_pin_down_leave_rasch_in_place():
    pilot = Pilot("2pl", 150, 35, seed=3)
    found = analyse(pilot.read())
    assert found.fits["rasch"].bic < found.fits["2pl"].bic - 50
    assert (found.best, found.verdict.headline) == ("rasch", "Rasch will do for these 150 persons.")
    assert analyse(Pilot("2pl", 1500, 35, seed=3).read()).best == "2pl"


def test_a_floor_of_next_to_nothing_is_no_guessing():
    pilot = Pilot("2pl", 3000, 8)
    pilot.a[:], pilot.b, pilot.c[:] = np.linspace(2, 5, 8), np.linspace(0, 2, 8), 0.015
    found = analyse(pilot.read())
    assert found.fits["3pl"].bic < found.fits["2pl"].bic
    assert found.best == "2pl" and "guess" not in " ".join(found.verdict.reasons)


def test_an_item_that_only_the_very_best_can_answer_is_a_fault():
    pilot = Pilot("2pl", 4000, 20)
    pilot.a[0], pilot.b[0], pilot.c[:] = 3, 2.4, 0.2
    assert [(each.title, each.items) for each in faults(analyse(pilot.read()))] == [
        ("Nearly everyone guesses", ["q1"])
    ]


def test_the_sum_is_judged_by_its_rank_correlation_and_by_who_changes_sides():
    pilot = Pilot("2pl", 1000, 12)
    pilot.a = np.tile([0.3, 3], 6)
    found = analyse(pilot.read())
    sums, theta = pilot.table.sum(axis=1), pd.Series(found.fit.eap.theta)
    cut = min(range(12), key=lambda x: abs((sums > x).mean() - 0.5))
    changed = ((sums > cut) != (theta.rank(method="first") > (sums <= cut).sum())).mean()
    assert found.verdict.on_sums.startswith(("Roughly.", "Better not."))
    assert (
        f"{sums.corr(theta.round(6), 'spearman'):.2f}. If half were to pass, {100 * changed:.0f} in"
        in found.verdict.on_sums
    )


def test_under_rasch_the_sum_orders_the_persons_and_in_booklets_it_cannot():
    pilot = Pilot("rasch", 900, 24)
    answers = pilot.answers().astype(float)
    assert analyse(pilot.read(answers)).verdict.on_sums.startswith(
        "Yes. The sum puts the persons in the same"
    )
    answers[::2, :8] = np.nan
    assert analyse(pilot.read(answers)).verdict.on_sums.startswith("Only as a percentage.")


def test_twenty_scales_are_not_pressed_into_fewer():
    pilot = with_traits(Pilot("grm", 800, 80), [4] * 20, 0.05)
    pilot.a[:] = 2
    assert list(scales(analyse(pilot.read())).values()) == [pilot.names[k : k + 4] for k in range(0, 80, 4)]
