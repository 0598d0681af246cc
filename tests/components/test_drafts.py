"""What the preview proposes for a file."""

import numpy as np
import pytest

from irt_explorer.pages.data.draft import Draft
from irtcore.files.responses.opening import open_table
from irtcore.reading import Reading
from tests.irtcore.files.exports import NAMES, RIGHT, saved


@pytest.mark.parametrize(
    ("has_names", "top", "blanks"), [(True, 1, "if_given"), (False, 1, "missing"), (True, 4, "missing")]
)
def test_blanks_among_a_class_s_noughts_and_ones_are_proposed_as_wrong(has_names, top, blanks):
    rows = [["Name", *"abcdefgh"], *([name, *(own * top)] for name, own in zip(NAMES, RIGHT, strict=True))]
    rows[1][4:] = [""] * 5
    file, reading = saved([row[not has_names :] for row in rows]), Reading({})
    draft = Draft.of("quiz.csv", "", open_table(file, reading)[1], reading)
    assert draft.proposal(draft.afresh({})).roles.blanks == blanks


def test_a_written_out_question_whose_options_are_numbers_waits_for_its_key():
    titles = ["Name", "What is 3/4 of 20?", *(f"Which is {x}?" for x in "abcdefg")]
    rows = [
        [name, 12 + 3 * own[0], *(f"{x} {q}" for q, x in enumerate(np.where(own[1:], "this", "that")))]
        for name, own in zip(NAMES, RIGHT, strict=True)
    ]
    draft = Draft.of("quiz.csv", "", open_table(saved([titles, *rows]), reading := Reading({}))[1], reading)
    key = {title: f"this {q}" for q, title in enumerate(titles[2:])}
    assert draft.proposal({"key": key}).problem == "Give the right answer to “What is 3/4 of 20?”."
    assert not draft.proposal({"key": key | {titles[1]: "15"}}).problem
