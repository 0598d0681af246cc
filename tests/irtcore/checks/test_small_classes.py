"""Keys in a class of 28: a wrong one is named, a sound one is left alone, and none is cleared in error."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad

from irtcore import analyse, read_responses
from irtcore.checks import unrelated_items
from irtcore.checks.evidence import Evidence
from irtcore.checks.key_standing import key_standings, keyed_with
from irtcore.progress import quietly
from irtcore.scoring.responses import Chosen, Responses
from irtcore.stats.alpha import alpha_interval, alpha_of
from irtcore.stats.key_odds import _log_rising
from tests.pilots import Pilot


def varied_class(seed):
    """Tests differ in length, difficulty, slopes and guessing."""
    random = np.random.default_rng(seed)
    pilot = Pilot("choice", 28, int(random.integers(10, 26)), seed=seed)
    pilot.b += random.uniform(-1, 0.2)
    pilot.a *= random.uniform(0.6, 1.1)
    pilot.c[:] = random.uniform(0.1, 0.25)
    return pilot


def standings(answers, key):
    chosen = {
        f"q{i}": Chosen("ABCD", ["ABCD"[right]], picks)
        for i, (right, picks) in enumerate(zip(key, answers.T, strict=True))
    }
    responses = Responses((answers == key).astype(int), [0, 1], list(chosen), chosen=chosen)
    return [x.standing for x in key_standings(responses)]


@pytest.mark.parametrize("classes", [100, pytest.param(600, marks=pytest.mark.thorough)])
def test_a_wrong_key_is_named_85_times_in_100_and_5_sound_classes_in_100_are_queried(classes):
    found, alarms = Counter(), 0
    for pilot in map(varied_class, range(classes)):
        answers, i = pilot.answers(), pilot.random.integers(pilot.items)
        alarms += "doubtful" in standings(answers, pilot.key)
        pilot.key[i] = (pilot.key[i] + pilot.random.integers(1, 4)) % 4
        found[standings(answers, pilot.key)[i]] += 1
    assert found["doubtful"] >= 0.85 * classes
    assert alarms <= 0.05 * classes
    assert found["holds"] <= 0.01 * classes


@pytest.mark.filterwarnings("ignore:Everyone was right")
@pytest.mark.parametrize(("slope", "least", "most"), [(1, 0, 3), (0, 75, 100)])
def test_a_sound_class_is_not_taken_for_random_answers_and_random_answers_still_are(slope, least, most):
    blocked = 0
    for pilot in map(varied_class, range(100)):
        pilot.a *= slope
        blocked += bool(unrelated_items.RULE.findings(Evidence(pilot.read(), False, quietly)))
    assert least <= blocked <= most


@pytest.mark.filterwarnings("ignore:Everyone was right")
@pytest.mark.parametrize("persons", [28, 500])
@pytest.mark.parametrize("answers", ["B", "BBBC"])
def test_a_key_that_nobody_chose_is_named_with_the_true_reason(persons, answers):
    pilot = Pilot("choice", persons, 10)
    pilot.read()
    table = pilot.table.assign(q3=list(answers * persons)[:persons])
    key = dict(zip(pilot.names, pilot.keywords["key"], strict=True)) | {"q3": "A"}
    with pytest.warns(UserWarning, match="Nobody"):
        responses = read_responses(table, key=key)
    assert not any("same answer" in note for note in responses.notes)
    (found,) = (x for x in analyse(responses).findings if x.check == "doubtful-key")
    assert dict(found.cases)["q3"] == f"{(table.q3 == 'B').sum()} chose B, and nobody the key A"
    mended = read_responses(table, **next(x for x in found.remedies if x.item == "q3").added_to({"key": key}))
    assert mended.chosen["q3"].key == ["B"]


def test_the_key_of_a_question_that_is_guessed_at_is_not_cleared():
    pilot = Pilot("choice", 28, 15)
    pilot.read()
    table = pilot.table.assign(q1=list("ABCD" * 7))
    assert key_standings(read_responses(table, **pilot.keywords))[0].standing == "open"


def test_another_key_for_one_version_leaves_the_other_version_alone():
    assert keyed_with(["A (version 1)", "B (version 2)"], "C (version 2)") == [
        "A (version 1)",
        "C (version 2)",
    ]
    assert keyed_with(["A", "B"], "C") == ["C"]


def test_the_rising_factorials_give_the_beta_integral():
    start, counts = np.array([3.0]), np.array([4, 2])
    ours = _log_rising(start, counts).sum() - _log_rising(2 * start, counts.sum(keepdims=True)).sum()
    assert np.exp(ours) == pytest.approx(
        quad(lambda p: p**4 * (1 - p) ** 2 * 30 * (p * (1 - p)) ** 2, 0, 1)[0]
    )


def test_the_interval_of_alpha_holds_the_truth_19_times_in_20():
    def alpha(answers):
        return alpha_of(pd.DataFrame(answers).cov().to_numpy()).whole

    everyone = Pilot("2pl", 28_000, 15).answers()
    truth = alpha(everyone)
    intervals = np.array([alpha_interval(alpha(own), 15, 28) for own in np.split(everyone, 1000)])
    covered = ((intervals[:, 0] < truth) & (truth < intervals[:, 1])).mean()
    assert 0.93 < covered < 0.99
