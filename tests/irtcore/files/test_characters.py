"""Files with one character for each item."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from irtcore import ChoiceNeeded, InputError, read_responses
from irtcore.files.cells import File

from .exports import IDS, KEY, LETTERS, NAMES, RIGHT, saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
STRINGS = ["".join(own) for own in LETTERS]


def text_file(lines, ending="\n"):
    return File("scan.dat", (ending.join(lines) + ending).encode())


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("{id}{answers}", 5),
        ("{name} Pupil   {id} {answers}", 18),
        ("{answers} {id}", 1),
        ("{name}, X {id}*{answers}  17", 13),
    ],
)
def test_the_positions_are_proposed_and_the_ids_are_kept(line, first):
    lines = [
        line.format(id=x, name=name, answers=own) for x, name, own in zip(IDS, NAMES, STRINGS, strict=True)
    ]
    with pytest.raises(ChoiceNeeded, match=f"from position {first} to {first + 7}"):
        read_responses(text_file(lines), key=list(KEY))
    responses = read_responses(text_file(lines, "\r\n"), characters=(first, first + 7), key=list(KEY))
    assert_array_equal(responses.answers, RIGHT)
    assert responses.persons in (IDS, NAMES, [f"{name}," for name in NAMES])


def test_a_space_keeps_its_place_even_at_the_end_of_a_line():
    scores = RIGHT.astype(int).astype(str)
    scores[1, 2], scores[2, 6:], scores[3, 0] = " ", " ", "."
    lines = [f"{name} {''.join(own)}".rstrip() for name, own in zip(NAMES, scores, strict=True)]
    found = read_responses(text_file(lines), characters=[5, 12]).to_frame()
    assert_array_equal(found, np.where(np.isin(scores, [" ", "."]), np.nan, RIGHT))


def test_a_title_and_a_key_are_no_persons():
    lines = [
        "The quiz on the cell",
        f"KEY {''.join(KEY)}",
        *(f"{name} {own}" for name, own in zip(NAMES, STRINGS, strict=True)),
    ]
    assert_array_equal(read_responses(text_file(lines), characters=(5, 12)).answers, RIGHT)


def test_a_winsteps_control_file_says_it_all():
    names = [f"Cells {q}" for q in range(8)]
    settings = [
        "&INST",
        "TITLE = Cells, a quiz",
        "NAME1 = 1",
        "ITEM1 = 5 ; the first answer",
        "NI=8",
        "CODES = ABCD",
    ]
    pupils = (f"{name} {own}" for name, own in zip(NAMES, STRINGS, strict=True))
    responses = read_responses(
        text_file([*settings, f"KEY1 = {''.join(KEY)}", "&END", *names, "END NAMES", *pupils])
    )
    assert (responses.items, responses.persons) == (names, NAMES)
    assert_array_equal(responses.answers, RIGHT)


def test_one_cell_may_hold_all_the_answers():
    rows = [[name * (1 + i % 2), own] for i, (name, own) in enumerate(zip(NAMES, STRINGS, strict=True))]
    rows[0][1] = f" {rows[0][1][1:]}"
    expected = RIGHT.copy()
    expected[0, 0] = False
    assert_array_equal(read_responses(saved([["Name", "Answers"], *rows]), key=list(KEY)).answers, expected)


@pytest.mark.parametrize(
    ("positions", "why"),
    [((5, 30), "longest line has 12"), ((0, 3), "counted from 1"), (5, "counted from 1")],
)
def test_impossible_positions_are_refused(positions, why):
    with pytest.raises(InputError, match=why):
        read_responses(
            text_file([f"{name} {own}" for name, own in zip(NAMES, STRINGS, strict=True)]),
            characters=positions,
        )
