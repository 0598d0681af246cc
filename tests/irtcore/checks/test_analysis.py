"""`analyse` on simulated pilot tests. `make bench ARGS=trust` runs many more of them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import analyse, calibrate, make_item, read_responses, simulate_responses
from tests import pilots
from tests.pilots import FAULTS, FORMATS, Pilot, alarms, is_named

FILES = Path(__file__).parents[2] / "data"


def kinds(found):
    return {finding.kind: set(finding.items) for finding in found.findings}


def mended(pilot, finding, place=0):
    keywords = finding.remedies[place].added_to({"items": pilot.names, **pilot.keywords})
    return analyse(read_responses(pilot.table, **keywords))


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.__name__)
def test_a_planted_fault_is_named_with_its_items(fault):
    formats, named = FAULTS[fault], 0
    for seed in range(5):
        responses, kind, items = fault(Pilot(formats[seed % len(formats)], items=16, seed=seed))
        named += is_named(analyse(responses), kind, items)
    assert named >= 4


@pytest.mark.thorough
def test_sound_tests_raise_hardly_any_alarm():
    designs = [{"persons": 150}, {"skew": 1, "persons": 1500}, {"missing": 0.2}, {"items": 6}]
    tests = [Pilot(format, **{"items": 14} | own) for format in FORMATS for own in designs]
    assert sum(bool(alarms(analyse(pilot.read()))) for pilot in tests) <= len(tests) / 10


@pytest.mark.parametrize(
    ("format", "best"), [("rasch", "rasch"), ("2pl", "2pl"), ("choice", "3pl"), ("grm", "grm")]
)
def test_the_true_model_is_chosen_even_if_theta_is_skewed(format, best):
    assert [analyse(Pilot(format, 2500, 16, skew).read()).best for skew in (0, 1)] == [best, best]


def test_rasch_ratings_get_shared_steps_only_if_they_have_them():
    pilot = Pilot("pcm", 1000, 8)
    pilot.steps[:] = pilot.steps[0]
    assert analyse(pilot.read()).best == "rsm"
    pilot.steps[::2] *= 0.3
    assert analyse(pilot.read()).best == "pcm"


def test_a_small_sample_never_lets_unequal_slopes_pass_for_rasch():
    verdicts = []
    for seed in range(12):
        pilot = Pilot("2pl", 100, 10 + seed, seed=seed)
        pilot.a = np.linspace(0.5, 2.5, pilot.items)
        verdicts.append(analyse(pilot.read()).verdict)
    assert "rasch" not in [each.model for each in verdicts]
    assert {each.headline[:15] for each in verdicts if not each.model} == {"Too few persons"}


@pytest.mark.parametrize(
    ("fault", "format"),
    [
        (pilots.unscored, "choice"),
        (pilots.dont_know, "pcm"),
    ],
)
def test_a_grave_finding_withholds_the_verdict_until_its_remedy_is_taken(fault, format):
    pilot = Pilot(format, 1000, 16)
    responses, kind, _ = fault(pilot)
    found = analyse(responses)
    assert (found.best, list(kinds(found))) == (None, [kind])
    after = mended(pilot, found.findings[0])
    assert found.reliability == (pytest.approx(after.reliability, abs=0.005) if kind == "reversed" else None)
    assert (after.best is not None, alarms(after)) == (True, [])


def test_the_key_that_is_proposed_for_unscored_options_is_the_true_one():
    pilot = Pilot("choice", 800)
    (remedy,) = analyse(pilots.unscored(pilot)[0]).findings[0].remedies
    assert (remedy.is_a_guess, list(remedy.change["key"].values())) == (True, [str(k + 1) for k in pilot.key])


@pytest.mark.parametrize("fault", [pilots.miskeyed, pilots.repeated, pilots.unlinked])
def test_a_lesser_finding_only_qualifies_the_verdict(fault):
    found = analyse(fault(Pilot("choice", 3000, 16))[0])
    assert found.best in ("2pl", "3pl")
    assert found.verdict.reasons[-1].startswith(("This may change", "It takes for granted"))


def test_a_wrong_key_is_mended_by_rekeying_and_is_called_nothing_else():
    pilot = Pilot("choice", 1000)
    responses, _, (name,) = pilots.miskeyed(pilot)
    found = analyse(responses)
    assert found.items["findings"][name] == "miskeyed"
    after = mended(pilot, found.findings[0])
    assert after.responses.chosen[name].key == ["ABCD"[pilot.key[pilot.names.index(name)]]]
    assert alarms(after) == []


def test_hard_items_that_are_guessed_at_are_good_and_a_flat_one_is_weak():
    pilot = Pilot("choice", 4000, 16)
    pilot.a[:3], pilot.b[:3], pilot.c[:3] = [2, 2, 0], [2.1, 2.3, 0], 0.28
    found = analyse(pilot.read())
    assert (found.best, kinds(found)["weak"], kinds(found)["guessing"]) == ("3pl", {"q3"}, {"q1", "q2"})


def test_one_guessed_item_is_named_though_the_test_needs_no_floor():
    responses, kind, items = pilots.guessed(Pilot("2pl", 2500))
    found = analyse(responses)
    assert (found.best, kinds(found)) == ("2pl", {kind: items})


def test_a_steep_item_is_no_fault():
    pilot = Pilot("rasch", 3000)
    pilot.a[0] = 3
    assert analyse(pilot.read()).findings == []


def test_five_scales_are_named_with_the_reversed_items_of_each():
    pilot = Pilot("grm", 800, 25)
    pilot.names = [f"{stem}{k}" for stem in "VWXYZ" for k in range(1, 6)]
    pilot.theta = 0.5 * pilot.theta + 0.87 * np.repeat([pilot.trait() for _ in range(5)], 5, axis=0).T
    answers = pilot.answers()
    answers[:, [0, 8, 9]] = 6 - answers[:, [0, 8, 9]]
    found = analyse(pilot.read(answers))
    assert [x.items for x in found.scales.values()] == [pilot.names[k : k + 5] for k in range(0, 25, 5)]
    backwards = {x.scale: set(x.items) for x in found.findings if x.kind == "reversed"}
    assert backwards == {"V": {"V1"}, "W": {"W4", "W5"}}


@pytest.mark.parametrize("extras", [[range(4)], [range(k, k + 4) for k in range(0, 24, 4)]])
def test_one_strong_trait_with_minor_extras_is_one_trait(extras):
    pilot = Pilot("2pl", 3000, 24)
    for items in extras:
        pilot.theta[:, items] += 0.8 * pilot.trait()[:, None]
    found = analyse(pilot.read())
    assert ("traits" in kinds(found), found.best) == (False, "2pl")


def test_booklets_of_unequal_groups_are_sound_if_they_are_linked():
    pilot = Pilot("rasch", 2000, 24)
    pilot.theta[::2] += 1.2
    answers = pilot.answers().astype(float)
    answers[::2, :8] = answers[1::2, 16:] = np.nan
    found = analyse(pilot.read(answers))
    assert (found.best, alarms(found)) == ("rasch", [])
    assert_allclose(np.ptp([each.mean for each in found.fit.populations.values()]), 1.2, atol=0.15)


def test_unlinked_forms_are_told_that_equal_groups_were_assumed():
    (finding,) = alarms(analyse(pilots.unlinked(Pilot("rasch"))[0]))
    assert "not linked" in finding.text and "Equal groups were assumed" in finding.text


@pytest.mark.parametrize("code", [0, 6])
def test_a_dont_know_code_is_found_when_it_is_a_habit_of_some(code):
    pilot = Pilot("grm", 600, 10, keywords={"stray_codes": "answers"})
    answers = pilot.answers()
    answers[pilot.random.random(answers.shape) < pilot.random.beta(0.3, 4, (600, 1))] = code
    finding = analyse(pilot.read(answers)).findings[0]
    assert (finding.kind, finding.remedies[0].label) == ("categories", f"Treat {code} as missing")


@pytest.mark.parametrize("seed", range(3))
def test_persons_who_like_both_extremes_do_not_make_one_of_them_a_dont_know(seed):
    bank = {f"q{i}": make_item("grm", a=1.1, b=-1.3, steps=[-2, -1, 0, 0.9, 2.1]) for i in range(5)}
    table = simulate_responses(bank, 3000, seed=seed).to_frame() + 1
    table[:450] = np.where(table[:450] > 2, 6, 1)
    assert not any("out of line" in finding.title for finding in analyse(table).findings)


def test_a_seldom_used_category_can_be_joined():
    pilot = Pilot("pcm", 1000, 8)
    answers = pilot.answers()
    answers[(answers[:, 2] == 3) & (pilot.random.random(1000) < 0.85), 2] = 2
    (finding,) = analyse(pilot.read(answers)).findings
    assert (finding.kind, finding.items) == ("categories", ["q3"])
    assert mended(pilot, finding).findings == []


def test_the_table_of_items_has_the_classical_figures():
    table = pd.DataFrame(Pilot("grm", 300, 6).answers(), columns=list("uvwxyz"))
    items = analyse(table).items
    assert_allclose(items["mean"], table.mean())
    assert_allclose(items["item_rest"], [table[x].corr(table.drop(columns=x).sum(axis=1)) for x in table])


def test_options_have_the_counts_and_mean_rest_scores_of_a_cross_table():
    pilot = Pilot("choice", 400, 16)
    answers = pilot.answers()
    unchosen = (pilot.key[0] + 1) % 4
    answers[answers[:, 0] == unchosen, 0] = (unchosen + 1) % 4
    options = analyse(pilot.read(answers)).options["q1"]
    rests = pd.Series((answers == pilot.key)[:, 1:].sum(axis=1)).groupby(answers[:, 0])
    assert_allclose(options.rest_means, rests.mean().reindex(range(4)))
    assert options.counts == rests.size().reindex(range(4), fill_value=0).tolist()
    assert (options.remarks[unchosen], options.remarks[pilot.key[0]]) == ("hardly chosen", "key")


@pytest.mark.parametrize("format", ["2pl", "pcm"])
def test_random_answers_get_one_finding_which_blames_no_item(format):
    for seed in range(3):
        pilot = Pilot(format, 300, 8, seed=seed)
        pilot.a[:] = 0
        assert kinds(analyse(pilot.read())) == {"unrelated": set()}


def test_persons_who_are_much_alike_make_no_item_weak():
    pilot = Pilot("rasch", 1000)
    pilot.theta *= 0.45
    assert kinds(analyse(pilot.read())).keys() - {"off-target"} == {"reliability"}


def test_a_remedy_keeps_a_key_that_stands_in_an_unlabelled_row():
    pilot = Pilot("choice", 800)
    pilots.miskeyed(pilot)
    table = pd.concat(
        [pd.DataFrame([pilot.keywords["key"]], columns=pilot.names), pilot.table], ignore_index=True
    )
    with pytest.warns(UserWarning, match="No row is labelled"):
        remedy = analyse(read_responses(table, key="row")).findings[0].remedies[0]
        after = analyse(read_responses(table, **remedy.added_to({"key": "row"})))
    assert (after.fit.n_persons, alarms(after)) == (800, [])


def test_a_wrong_key_in_marked_answers_is_never_passed_over_nor_only_offered_reversal():
    for seed in range(6):
        pilot = Pilot("choice", 500, 16, seed=seed)
        right = pilot.key.copy()
        right[pilot.middling()] += 1
        marked = pd.DataFrame((pilot.answers() == right % 4) * 1, columns=pilot.names)
        (name,), finding = pilot.named(np.flatnonzero(right != pilot.key)), analyse(marked).findings[0]
        assert (finding.items, "key" in finding.text) == ([name], True)
        assert "Drop" in [remedy.label for remedy in finding.remedies]


def test_guessing_is_allowed_for_beside_items_with_partial_credit():
    pilot = Pilot("2pl", 2500, 20)
    pilot.c[:], pilot.a[:2], pilot.b[:2] = 0.25, 1.9, 2.1
    answers = pilot.answers()
    answers[:, -2:] += pilot.answers()[:, -2:]
    found = analyse(pilot.read(answers))
    assert (found.best, "weak" in kinds(found)) == ("3pl", False)


@pytest.mark.parametrize("share", [0.9, 1])
def test_a_copied_item_condemns_no_other_and_does_not_raise_the_reliability(share):
    pilot = Pilot("pcm", 800, 8)
    answers = pilot.answers()
    answers[:, 0] = np.where(pilot.random.random(800) < share, answers[:, 1], answers[:, 0])
    responses = pilot.read(answers)
    found, without = analyse(responses), analyse(responses.only(pilot.names[1:]))
    assert kinds(found) == {"dependent": {"q1", "q2"}}
    assert (found.best, found.reliability) == (without.best, without.reliability)


@pytest.mark.parametrize(("both", "expected"), [(1, {"unlinked"}), (3, {"unlinked"}), (50, set())])
def test_persons_who_took_both_forms_link_them_if_they_are_enough(both, expected):
    pilot = Pilot("rasch", 600, 24)
    answers = pilot.answers().astype(float)
    answers[both::2, :12] = answers[both + 1 :: 2, 12:] = np.nan
    assert {finding.kind for finding in alarms(analyse(pilot.read(answers)))} == expected


def test_a_small_unrelated_scale_is_a_trait_which_can_be_overruled():
    pilot = Pilot("grm", 600, 25)
    pilot.theta[:, 20:] = pilot.trait()[:, None]
    responses = pilot.read()
    assert [x.items for x in analyse(responses).scales.values()] == [pilot.names[:20], pilot.names[20:]]
    overruled = analyse(responses, as_one=True)
    assert overruled.best and "on request" in " ".join(overruled.verdict.reasons)


def test_taken_as_one_scale_a_cluster_that_runs_backwards_is_to_be_reversed():
    pilot = Pilot("grm", 800, 14)
    pilot.theta[:, 8:] = -(0.4 * pilot.theta[:, 0] + 0.92 * pilot.trait())[:, None]
    responses = pilot.read()
    assert kinds(analyse(responses)).keys() == {"traits"}
    found = analyse(responses, as_one=True)
    assert kinds(found) == {"reversed": set(pilot.names[8:]), "traits": set(pilot.names)}
    assert (found.items["item_rest"] < 0).tolist() == [False] * 8 + [True] * 6
    turned = responses.reversed(pilot.names[8:])
    found, table = analyse(turned, as_one=True), turned.to_frame()
    assert found.best and kinds(found).keys().isdisjoint({"reversed", "weak"})
    assert_allclose(found.items["item_rest"], table.corrwith(table.rsub(table.sum(axis=1), axis=0)))


def drawn_at_random(pilot, count):
    answers = pilot.answers().astype(float)
    answers[pilot.random.random(answers.shape).argsort(axis=1) >= count] = np.nan
    return pilot.read(answers)


def test_a_random_draw_of_items_gets_a_verdict_although_one_slope_is_infinite():
    found = analyse(read_responses(FILES / "random_20_of_100.csv"))
    assert (found.best, found.findings) == ("rasch", [])
    assert not found.fits["2pl"].converged


@pytest.mark.parametrize(
    ("slope", "traits", "expected"), [(1, 1, []), (0, 1, ["unrelated"]), (1, 2, ["traits"])]
)
def test_a_random_draw_of_items_still_shows_how_many_traits_there_are(slope, traits, expected):
    pilot = Pilot("rasch", 400, 80)
    pilot.a[:] = slope
    if traits == 2:
        pilot.theta[:, ::2] = pilot.trait()[:, None]
    found = analyse(drawn_at_random(pilot, 16))
    of_the_test = [x.kind for x in found.findings if not x.scale]
    assert [kind for kind in of_the_test if kind in {"unrelated", *pilots.ALARMS}] == expected


def test_the_reliability_of_a_fit_counts_only_the_items_that_each_person_answered():
    """It is the squared correlation of the scores with the true θ."""
    pilot = Pilot("rasch", 4000, 40)
    fit = calibrate(drawn_at_random(pilot, 12), "rasch")
    assert fit.reliability() == pytest.approx(
        np.corrcoef(fit.eap.theta, pilot.theta[:, 0])[0, 1] ** 2, abs=0.02
    )
    assert fit.bank.reliability("eap") > fit.reliability() + 0.15


def test_a_true_or_false_test_is_not_blamed_for_its_floor_and_is_asked_for_its_key():
    pilot = Pilot("2pl", 3000, 20)
    pilot.c[:] = 0.5
    right = pilot.answers()
    assert "Heavy guessing" not in repr(analyse(pilot.read(right)))
    key = np.arange(20) % 2
    (finding,) = analyse(pilot.read(1 + np.where(right, key, 1 - key))).findings
    assert list(finding.remedies[1].change["key"].values()) == [str(k + 1) for k in key]


def test_a_very_easy_item_is_off_target_even_if_its_slope_is_unsure():
    rows = []
    for seed in range(5):
        pilot = Pilot("2pl", 300, 10, seed=seed)
        pilot.a[0], pilot.b[0] = 0.4, -8
        rows.append(analyse(pilot.read()).items.loc["q1"])
    assert {row["findings"] for row in rows if 0.2 < row["a"] < 0.5} == {"off-target"}


def test_swapped_codes_are_named():
    pilot = Pilot("pcm", 600, 10)
    answers = pilot.answers()
    answers[:, 2] = np.array([0, 1, 4, 3, 2, 5])[answers[:, 2]]
    (finding,) = analyse(pilot.read(answers)).findings
    assert (finding.title, finding.items) == ("Answers out of order", ["q3"])


@pytest.mark.parametrize("seed", range(12))
def test_tiny_and_senseless_tables_get_no_verdict_and_no_fault(seed):
    random = np.random.default_rng(seed)
    shape, codes = (random.integers(4, 40), random.integers(2, 9)), random.integers(2, 6)
    answers = random.integers(codes, size=shape).astype(float)
    answers[random.random(shape) < seed % 3 / 5] = np.nan
    answers[:, -1] = answers[:, 0] if seed % 4 == 0 else answers[:, -1]
    answers[:2] = [[0], [1]]
    found = analyse(
        read_responses(pd.DataFrame(answers).add_prefix("q"), odd_columns="keep", stray_codes="answers")
    )
    assert found.best is None
    assert "nan" not in repr(found) and len(found.items) == len(found.diagnostics) == shape[1]


def test_an_item_whose_key_the_answers_do_not_tell_is_left_out_and_not_guessed():
    pilot = Pilot("choice", 1500, 12)
    pilot.a[4] = 0
    responses = pilots.unscored(pilot)[0]
    (finding,) = analyse(responses).findings
    assert "do not tell the key of “q5”" in finding.text
    keys = {name: own.key for name, own in mended(pilot, finding).responses.chosen.items()}
    assert keys == {
        name: [str(k + 1)] for name, k in zip(pilot.names, pilot.key, strict=True) if name != "q5"
    }


def test_a_true_or_false_item_that_goes_with_nothing_gets_no_key():
    pilot = Pilot("2pl", 1500, 13)
    pilot.a[12], pilot.b = 0, pilot.b - 0.7
    key = np.arange(13) % 2
    found = analyse(pilot.read(np.where(pilot.answers(), key, 1 - key)))
    (change,) = (remedy.change for each in found.findings for remedy in each.remedies if remedy.is_a_guess)
    assert change == {"key": {f"q{i + 1}": str(key[i]) for i in range(12)}, "ignore": ["q13"]}


def test_the_slopes_in_the_verdict_are_those_of_the_usual_2pl_even_if_theta_is_skewed():
    found = analyse(Pilot("2pl", 2500, 16, skew=1).read())
    slopes = found.fits["2pl"].parameters()["a"]
    assert found.fit.skewed
    assert f"from {slopes.min():.2f} to {slopes.max():.2f} in the 2PL" in found.verdict.reasons[0]


def test_a_verdict_against_the_lowest_bic_for_a_normal_theta_says_why():
    found = analyse(Pilot("rasch", 8000, 16, skew=1.5).read())
    assert found.best == "rasch" and found.fits["3pl"].bic < found.fits["rasch"].bic
    assert "The 3PL has a lower BIC only if θ is taken as normal." in found.verdict.reasons


def test_a_useless_item_is_found_even_if_slopes_cannot_be_fitted():
    pilot = Pilot("2pl", 80, 8, seed=1)
    pilot.a[:] = 0, 200, *[3] * 6
    pilot.b[:2] = 0
    found = analyse(pilot.read())
    assert not found.fits["2pl"].converged
    assert kinds(found)["weak"] == {"q1"}


def test_findings_on_a_reversed_item_name_the_answer_in_the_file():
    pilot = Pilot("grm", 1500, 8)
    pilot.steps[0] = -1.5, -0.1, 0, 1.5
    pilot.steps[1] = -1.5, -1.4, 0.5, 1.5
    pilot.b[2] = 3.5
    answers = pilot.answers()
    answers[:, 1:3] = 6 - answers[:, 1:3]
    pilot.keywords["reverse"] = ["q2", "q3"]
    evidence = {name: text for each in analyse(pilot.read(answers)).findings for name, text in each.cases}
    assert (evidence["q1"], evidence["q2"]) == ("category 3", "the answer “4”, which scores 2")
    assert re.fullmatch("most score low on it.*a higher score is a lower answer in the file", evidence["q3"])


def test_an_item_that_guessing_has_flattened_is_not_called_too_hard():
    pilot = Pilot("2pl", 4000, 14)
    pilot.a[1], pilot.b[1], pilot.c[1] = 2.5, 1.9, 0.2
    found = analyse(pilot.read())
    assert (found.best, kinds(found)) == ("2pl", {"guessing": {"q2"}})
    assert found.fit.bank["q2"].b > 2.5
