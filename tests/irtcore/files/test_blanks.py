"""What an empty cell means in a test, and who was absent."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from irtcore import read_responses
from irtcore.scoring.blanks import not_given
from irtcore.scoring.mark_sheet import mark_sheet

from . import exports
from .exports import KEY, LETTERS, NAMES, POINTS, RIGHT, saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def scored(blank, **columns):
    """Which of the `blank` cells of a keyed test were left without marks."""
    letters = np.random.default_rng(0).choice([*"AAABCD"], blank.shape)
    frame = pd.DataFrame(letters).mask(blank).add_prefix("q").assign(**columns)
    return np.isnan(mark_sheet(read_responses(frame, key=["A"] * blank.shape[1], odd_columns="drop")).points)


def omissions(persons, items, seed, rate=0.05):
    """At random, more on the hard questions, and at the end for a third of the persons."""
    random = np.random.default_rng(seed)
    reached = items - random.integers(1, items // 2, persons) * (random.random(persons) < 0.3)
    return (random.random((persons, items)) < rate * random.exponential(size=items)) | (
        np.arange(items) >= reached[:, None]
    )


@pytest.mark.parametrize("persons", [12, 28, 300])
def test_what_pupils_skip_or_do_not_reach_is_wrong(persons):
    for seed in range(10):
        blank = omissions(persons, 20, seed)
        blank[0, 3:], blank[0, :3] = True, False
        assert not scored(blank).any()


BOOKLETS = {
    "two with a common part": [[0, 1], [1, 2]],
    "each pair of blocks": [[0, 1], [1, 2], [0, 2]],
    "a short form": [[0, 1], [0, 1, 2]],
}


@pytest.mark.parametrize("persons", [36, 300])
@pytest.mark.parametrize("design", BOOKLETS)
def test_a_question_that_was_not_in_her_booklet_does_not_count(design, persons):
    booklets = np.arange(persons) % len(BOOKLETS[design])
    not_given = np.array([~np.isin(np.arange(18) // 6, BOOKLETS[design][x]) for x in booklets])
    blank = not_given | (np.random.default_rng(1).random(not_given.shape) < 0.02)
    assert_array_equal(scored(blank), not_given)
    assert_array_equal(scored(blank, booklet=booklets), not_given)


def test_a_choice_of_questions_and_a_random_draw_are_no_omissions():
    choice = np.zeros((28, 10), bool)
    choice[::2, 8] = choice[1::2, 9] = True
    assert_array_equal(scored(choice), choice)
    draw = np.random.default_rng(2).permuted(np.tile(np.arange(30) >= 12, (80, 1)), axis=1)
    assert_array_equal(scored(draw), draw)


def test_the_file_s_points_tell_a_skipped_question_from_one_that_was_not_drawn():
    rows = exports.canvas()
    rows[1][4:6] = "", "0.0"
    for row in rows[2:15]:
        row[4:8] = "", "", *row[6:8]
    for row in rows[15:]:
        row[6:8] = "", ""
    sheet = mark_sheet(read_responses(saved(rows)))
    assert (sheet.points[0, 0], sheet.answered[0, 0]) == (0, False)
    assert np.isnan(sheet.points[1:14, 0]).all()
    assert np.isnan(sheet.points[14:, 1]).all()


def test_a_questionnaire_s_blanks_stay_missing():
    ratings = pd.DataFrame(np.random.default_rng(3).integers(0, 5, (40, 6))).add_prefix("q")
    ratings = ratings.assign(total=ratings.sum(axis=1)).astype(float)
    ratings.iloc[0, 0] = np.nan
    assert read_responses(ratings, odd_columns="drop").to_frame().isna().sum().sum() == 1


@pytest.mark.parametrize("pupil", [0, 13, 27])
@pytest.mark.parametrize("cells", [["absent"] * 8, ["ABS", *[""] * 7], ["krank", *["-"] * 7]])
@pytest.mark.parametrize("is_keyed", [True, False])
def test_an_absent_pupil_keeps_her_row_and_gets_no_score(pupil, cells, is_keyed):
    rows = [[name, *own] for name, own in zip(NAMES, LETTERS if is_keyed else RIGHT.astype(int), strict=True)]
    rows[pupil][1:] = cells
    file = saved([["Name", *(f"Q{q + 1}" for q in range(8))], *rows])
    sheet = mark_sheet(read_responses(file, key=list(KEY) if is_keyed else None))
    assert sheet.identity == {"Name": NAMES}
    assert np.flatnonzero(sheet.absent).tolist() == [pupil]
    assert_array_equal(np.delete(sheet.points, pupil, 0), np.delete(RIGHT, pupil, 0))


def test_a_status_tells_noughts_from_an_absence():
    rows = exports.moodle_grades()[:-1]
    rows[1][2:], rows[2][3:] = ["Missing", *[0] * 9], [0] * 9
    sheet = mark_sheet(read_responses(saved(rows)))
    assert np.flatnonzero(sheet.absent).tolist() == [0]
    assert_array_equal(sheet.points[1:], [[0] * 8, *POINTS[2:]])


def test_a_sign_that_is_absent_is_an_answer():
    words = ["absent", "mild", "severe"]
    signs = pd.DataFrame(np.random.default_rng(4).choice(words, (30, 5))).add_prefix("sign")
    signs.iloc[0] = "absent"
    assert read_responses(signs, order=words).answers[0].tolist() == [0] * 5


@pytest.mark.parametrize(("persons", "skipping"), [(28, 0.6), (120, 0.6), (120, 0.9)])
def test_hard_questions_that_many_skip_are_no_booklet_but_a_hard_block_that_half_lack_is(persons, skipping):
    random, spared, found = np.random.default_rng(persons), 0, 0
    for _ in range(50):
        chances = 1 / (1 + np.exp(np.roll(np.linspace(-2, 2, 15), 7) - random.normal(size=(persons, 1))))
        is_hard, is_wrong = np.isin(range(15), [4, 5, 6]), random.random(chances.shape) > chances
        draws, lacking = random.random(chances.shape), np.outer(np.arange(persons) % 2, is_hard) > 0
        spared += not_given(is_wrong & (draws < np.where(is_hard, skipping, 0.03))).any()
        found += not_given(lacking | is_wrong & (draws < np.where(is_hard, 0.15, 0.03)))[lacking].all()
    assert spared <= 2 and found >= 48
