"""The exports of exam tools: several columns for a question, versions, attempts, and marks."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from irtcore import ChoiceNeeded, InputError, analyse, calibrate, read_responses, stats
from irtcore.files.cells import File
from irtcore.files.responses.opening import open_table
from irtcore.files.sheets import workbook_bytes
from irtcore.reading import Reading
from irtcore.scoring.mark_sheet import mark_sheet
from irtcore.scoring.marks import Marks
from tests.opening import open_responses_for

from . import exports
from .exports import IDS, KEY, LETTERS, NAMES, POINTS, PUPILS, QUESTIONS, RIGHT, WORTH, saved
from .test_roles import DATA

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
WITH_POINTS = [
    exports.zipgrade,
    exports.canvas,
    exports.canvas_new_quizzes,
    exports.microsoft_forms,
    exports.google_forms,
    exports.blackboard,
    exports.blackboard_by_question,
    exports.bubble_sheets,
    exports.by_hand,
]


def sheet_of(rows, **keywords):
    return mark_sheet(read_responses(saved(rows), **keywords))


@pytest.mark.parametrize("export", [*WITH_POINTS, exports.moodle_grades])
def test_an_export_gives_each_pupil_s_points_unasked(export):
    sheet = sheet_of(export())
    assert_array_equal(sheet.points, POINTS)
    assert_array_equal(sheet.full_marks, WORTH)
    assert NAMES in sheet.identity.values()


@pytest.mark.parametrize("export", [*WITH_POINTS, exports.moodle_responses, exports.kahoot])
def test_the_answers_are_kept_with_their_key(export):
    responses = read_responses(saved(export()))
    assert_array_equal(responses.answers, RIGHT)
    for name, right in zip(responses.items, RIGHT.T, strict=True):
        chosen = responses.chosen[name]
        assert_array_equal(np.isin(np.array(chosen.options)[chosen.picks], chosen.key), right)
        assert len(chosen.options) > len(chosen.key) + 1


@pytest.mark.parametrize(
    "rows",
    [
        exports.zipgrade(),
        exports.zipgrade(version=False),
        exports.with_key_rows(),
        exports.with_key_rows(("Key A", "Key B"), ("", "")),
    ],
)
def test_each_version_is_scored_by_its_own_key(rows):
    with pytest.warns(UserWarning, match="2 versions, each scored by its own key"):
        responses = read_responses(saved(rows))
    assert_array_equal(responses.answers, RIGHT)
    chosen = responses.chosen["Q1"]
    assert [option[0] for option in chosen.key] == ["B", "C"]
    assert len(set(chosen.versions)) == 2


def test_one_key_for_two_versions_is_not_used_in_silence():
    rows = exports.with_key_rows()
    with pytest.warns(UserWarning, match="“Version” names several versions, and all are scored by one key"):
        read_responses(saved([*rows[:2], *rows[3:]]))
    rows[5][1] = "C"
    with pytest.raises(InputError, match="Row 6 has answers, but no key for its “Version”"):
        read_responses(saved(rows))


def test_another_key_marks_a_question_anew_at_its_worth():
    expected = POINTS.copy()
    expected[:, 2] = 2 * np.isin(LETTERS[:, 2], ["A", "B"])
    assert_array_equal(sheet_of(exports.zipgrade(KEY), key={"Q3": "A|B"}).points, expected)
    # The other version keeps its key.
    is_a, letters = exports.VERSIONS == "A", exports.chosen(exports.KEYS)
    expected[:, 2] = np.where(is_a, 2 * (letters[:, 2] == "D"), POINTS[:, 2])
    assert_array_equal(sheet_of(exports.zipgrade(), key={"Q3": "D (version A)"}).points, expected)


def test_points_that_were_given_by_hand_stand():
    rows, pupil = exports.by_hand(), int(np.argmin(RIGHT[:, 2]))
    rows[pupil + 1][6] = 0.5
    assert sheet_of(rows).points[pupil, 2] == 0.5


def test_a_key_that_nobody_chose_keeps_its_question():
    rows = exports.zipgrade(KEY)
    for row in rows[1:]:
        row[8], row[9], row[10] = "E", "X", 0
    responses = read_responses(saved(rows))
    assert (responses.chosen["Q1"].key, mark_sheet(responses).items[0]) == (["E"], "Q1")


def test_what_a_pupil_wrote_is_no_key():
    rows = exports.canvas()
    for pupil, row in enumerate(rows[1:]):
        row[4] = f"An essay by {NAMES[pupil]}"
    responses = read_responses(saved(rows))
    assert responses.items[0] not in responses.chosen
    assert_array_equal(responses.to_frame(), POINTS)
    rows = exports.canvas()
    rows[int(np.argmax(RIGHT[:, 0])) + 1][4] = "ribosome, says P01"
    assert "P01" not in repr(read_responses(saved(rows)).rules)


def test_the_columns_of_a_question_can_still_be_named_one_by_one():
    named = [f"Q{q + 1}_points" for q in range(QUESTIONS)]
    responses = read_responses(saved(exports.by_hand()), items=named)
    assert (responses.items, responses.chosen) == (named, {})


def with_second_attempts(rows, when):
    """The first ten pupils try again and get nothing right. Those rows come first, and are dated later."""
    again = [[x if i < 4 or i % 2 == 0 else 0 for i, x in enumerate(row)] for row in rows[1:11]]
    for row in rows[1:]:
        row[3] = when[0]
    return [rows[0], *([*row[:3], when[1], *row[4:]] for row in again), *rows[1:]]


@pytest.mark.parametrize(
    "when",
    [
        ("2031-03-09 10:00:00 UTC", "2031-03-10 09:00:00 UTC"),
        ("2031/03/01 11:50:00 AM GMT", "2031/03/01 1:05:00 PM GMT"),
        ("30 January 2031 10:00 AM", "2 February 2031 9:00 AM"),
        ("12/31/30 10:00:00", "1/2/31 9:00:00"),
        ("28.02.2031 10:00", "01.03.2031 09:00"),
    ],
)
def test_the_first_attempt_is_the_earliest_wherever_it_stands(when):
    rows = with_second_attempts(exports.canvas(), when)
    with pytest.raises(ChoiceNeeded, match="names 28 in 38 rows"):
        read_responses(saved(rows))
    first, last = (read_responses(saved(rows), repeats=x) for x in ("first", "last"))
    assert_array_equal(first.to_frame(), POINTS)
    assert_array_equal(last.to_frame().loc[IDS], POINTS * (np.arange(PUPILS) >= 10)[:, None])
    assert len(read_responses(saved(rows), repeats="all").answers) == 38


def test_a_form_s_own_numbering_hides_no_second_attempt():
    rows = exports.microsoft_forms()
    rows += [[PUPILS + i, "3/2/31 10:00:00", *row[2:]] for i, row in enumerate(rows[1:6], 1)]
    with pytest.raises(ChoiceNeeded, match="names 28 in 33 rows"):
        read_responses(saved(rows))


def test_one_repeated_id_only_warns_and_a_shared_number_is_no_attempt():
    rows = exports.canvas()
    with pytest.warns(UserWarning, match="29 rows have 28 different IDs"):
        assert len(read_responses(saved([*rows, rows[1]])).answers) == 29
    for row in rows[1:12]:
        row[1] = 0
    assert len(read_responses(saved(rows)).answers) == PUPILS


def test_several_columns_make_one_id():
    visits = pd.DataFrame(np.tile(RIGHT, (2, 1)).astype(int)).add_prefix("q")
    visits = visits.assign(record=IDS * 2, occasion=["before"] * PUPILS + ["after"] * PUPILS)
    responses = read_responses(visits, id=["record", "occasion"])
    assert responses.to_frame().loc[(IDS[1], "after")].tolist() == RIGHT[1].tolist()
    with pytest.raises(ChoiceNeeded, match="repeats="):
        read_responses(visits, id="record", odd_columns="drop")


def test_a_group_that_is_given_at_enrolment_holds_for_each_visit():
    file = DATA / "files/responses/redcap_longitudinal.csv"
    groups = read_responses(file, odd_columns="drop", repeats="last", group="sex").groups
    assert_array_equal(groups.members, pd.read_csv(file)["sex"].dropna())


def long_questions(pupils, seed=0, worth=(2, 3, 3, 5, 10, 35, 30)):
    random = np.random.default_rng(seed)
    chance = 1 / (
        1 + np.exp(-random.normal(0.5, 1, (pupils, 1)) - random.normal(0, 0.5, (pupils, len(worth))))
    )
    return random.binomial(2 * np.array(worth), chance) / 2, list(worth)


@pytest.mark.parametrize("pupils", [12, 28, 200])
@pytest.mark.parametrize("how", ["titles", "row", "total"])
def test_marks_keep_their_real_values_and_are_banded_for_the_fit(pupils, how):
    for seed in range(5):
        marks, worth = long_questions(pupils, seed)
        titles = [f"{q + 1} ({x}.0 pts)" if how == "titles" else f"Q{q + 1}" for q, x in enumerate(worth)]
        rows = [["Name", *titles, "Total"], *[["Max points", *worth, sum(worth)]] * (how == "row")]
        rows += [[f"P{i:03}", *own, own.sum()] for i, own in enumerate(marks)]
        with pytest.warns(UserWarning, match="For the fit only"):
            responses = read_responses(saved(rows), odd_columns="drop" if how == "total" else None)
        assert_array_equal(responses.to_frame(), marks)
        assert max(map(len, responses.used_codes)) <= 11
        assert mark_sheet(responses).full_marks.tolist() == (
            marks.max(axis=0).tolist() if how == "total" else worth
        )
        for real, band in zip(marks.T, responses.answers.T, strict=True):
            assert (np.diff(band[np.argsort(real)]) >= 0).all()


def marks_frame(pupils, seed=0):
    marks, worth = long_questions(pupils, seed)
    return pd.DataFrame(marks, columns=[f"Q{q + 1} ({x} pts)" for q, x in enumerate(worth)])


def test_alpha_is_that_of_the_real_marks_and_no_mark_is_called_a_fault():
    frame = marks_frame(300)
    alpha = 7 / 6 * (1 - frame.var().sum() / frame.sum(axis=1).var())
    responses = read_responses(frame)
    assert_allclose(stats.classical(responses).alpha, alpha)
    assert not [x.title for x in analyse(responses).findings if x.severity != "note" and x.kind == "codes"]


def test_a_bank_puts_new_marks_into_its_bands():
    frame = marks_frame(150)
    fit = calibrate(read_responses(frame), "pcm")
    assert_allclose(fit.bank.scores(frame), fit.scores(), atol=1e-6)
    # Fewer persons are banded otherwise when they are read by themselves.
    assert_allclose(fit.bank.scores(read_responses(frame[:30])), fit.scores()[:30], atol=1e-6)


def test_banded_marks_are_reversed_and_joined_for_a_bank_too():
    frame = marks_frame(150)
    last = frame.columns[-1]
    turned = frame.assign(**{last: 30 - frame[last]})
    responses = read_responses(turned, reverse=last)
    assert_array_equal(responses.to_frame(), frame)
    fit = calibrate(responses, "pcm")
    for again in (turned, responses, responses.to_frame()):
        assert_allclose(fit.bank.scores(again), fit.scores(), atol=1e-6)
    low, next_up = read_responses(frame).used_codes[-1][:2]
    fit = calibrate(read_responses(frame, recode={last: {low: next_up}}), "pcm")
    assert_array_equal(fit.responses.to_frame(), frame)
    assert_allclose(fit.bank.scores(frame), fit.scores(), atol=1e-6)


@pytest.mark.parametrize(("right", "wrong"), [(1, -0.25), (4, -1), (1, -0.33)])
def test_a_penalty_is_a_mark_and_a_blank_costs_nothing(right, wrong):
    marks = np.where(RIGHT, right, wrong).astype(float)
    given = pd.DataFrame(marks).add_prefix("Q")
    given.iloc[0, :2], marks[0, :2] = np.nan, 0
    assert_array_equal(read_responses(given).to_frame(), marks)


def test_a_code_for_no_answer_is_still_found_among_marks():
    frame = marks_frame(60)
    frame.iloc[0, 0], frame.iloc[1, 4] = 9, 9
    with pytest.raises(ChoiceNeeded, match=r"stand apart from the rest: 9 \("):
        read_responses(frame)
    found = read_responses(frame, stray_codes="missing").to_frame()
    assert (np.isnan(found.iloc[0, 0]), found.iloc[1, 4]) == (True, 9)


@pytest.mark.parametrize(
    "export", [exports.zipgrade, exports.canvas, exports.moodle_grades, exports.with_key_rows]
)
def test_a_bank_scores_the_export_that_it_was_fitted_to(export):
    file = saved(export())
    fit = calibrate(read_responses(file), "rasch")
    again = open_responses_for(fit.bank, file, {})[0]
    assert_allclose(fit.bank.scores(again, keyed_items="scores"), fit.scores(), atol=1e-6)
    assert_allclose(fit.bank.scores(fit.responses.to_frame()), fit.scores(), atol=1e-6)
    assert NAMES in mark_sheet(again).identity.values()


def test_a_long_option_is_shown_with_both_its_ends_and_its_marks():
    options = ["The mitochondrion of an animal", "The mitochondrion of a plant"]
    rows = [["Name", "Q1", "Points - Q1", "Q2", "Points - Q2"]]
    rows += [[f"P{i:02}", options[i % 2], i % 2, options[i % 3 > 0], int(i % 3 > 0)] for i in range(12)]
    shown = repr(open_table(saved(rows), Reading({}))[1].excerpt)
    assert "…animal · 0" in shown and "…a plant · 1" in shown


def test_of_a_workbook_the_sheet_with_every_answer_is_read():
    counts = [[name, int(own.sum()), int((~own).sum())] for name, own in zip(NAMES, RIGHT, strict=True)]
    sheets = {
        "Final Scores": [["Player", "Correct Answers", "Incorrect Answers"], *counts],
        "Raw": exports.kahoot(),
    }
    sheet = mark_sheet(read_responses(File("quiz.xlsx", workbook_bytes(sheets))))
    assert_array_equal(sheet.points, RIGHT)
    assert sheet.identity == {"Player": NAMES}


def test_marks_that_were_scaled_and_rounded_still_pass_at_exactly_half():
    scaled, totals = POINTS * 10 / WORTH.sum(), POINTS.sum(axis=1)
    titles = [
        "Last name",
        "Grade/10.00",
        *(f"Q. {q + 1} /{x * 10 / WORTH.sum():.2f}" for q, x in enumerate(WORTH)),
    ]
    rows = [[name, *(f"{x:.2f}" for x in (own.sum(), *own))] for name, own in zip(NAMES, scaled, strict=True)]
    marks = Marks.of(sheet_of([titles, *rows]))
    assert_allclose(marks.points, scaled.sum(axis=1))
    assert_allclose(marks.possible, 10)
    assert 6 in totals
    assert_array_equal(marks.passes(50), totals >= 6)


def test_in_a_numbered_list_the_full_marks_are_labelled_under_name():
    titles, top = (
        ["Nr.", "Name", *(f"A{q + 1}" for q in range(QUESTIONS))],
        ["", "max. Punktzahl", *(WORTH + 1)],
    )
    sheet = sheet_of([titles, top, *([p + 1, NAMES[p], *POINTS[p]] for p in range(PUPILS))])
    assert_array_equal(sheet.points, POINTS)
    assert_array_equal(sheet.full_marks, WORTH + 1)


def test_written_options_may_be_numbers_or_true_or_na_and_all_may_agree():
    odd = [("7", "14"), ("TRUE", "FALSE"), ("Na", "So"), ("Paris", "Paris")]
    options = [
        *odd,
        *((f"right {q}", f"wrong {q}") for q in range(4)),
        *((f"yes {q}", f"no {q}") for q in range(4)),
    ]
    is_right = np.hstack([RIGHT[:, :3], np.ones((PUPILS, 1), bool), RIGHT])
    titles = ["Timestamp", "Score", "Your name", *(f"What is {x}?" for x in "abcdefghijkl")]
    rows = [
        [
            f"11/3/2026 9:{10 + p}:07",
            f"{own.sum() + own[0]} / 13",
            NAMES[p],
            *(x[not ok] for x, ok in zip(options, own, strict=True)),
        ]
        for p, own in enumerate(is_right)
    ]
    with pytest.warns(UserWarning, match="out of 13, but the marks here are out of 12"):
        responses = read_responses(saved([titles, *rows]), key=[x for x, _ in options], odd_columns="drop")
    assert_array_equal(mark_sheet(responses).points, is_right)
    assert mark_sheet(responses).identity == {"Your name": NAMES}
    assert responses.chosen["What is b?"][:2] == (["False", "True"], ["True"])
