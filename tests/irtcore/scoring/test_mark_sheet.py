"""The marks that a teacher hands back."""

import numpy as np
import pandas as pd
import pytest

from irtcore import read_responses
from irtcore.scoring.mark_sheet import mark_sheet


def test_every_question_and_every_person_keeps_its_place() -> None:
    quiz = pd.DataFrame(
        {
            "ID": ["P3", "P1", "P2", "P4"],
            "q1": [*"AAA", None],
            "q2": ["B", None, "C", None],
            "q3": [*"DCD", None],
        }
    )
    with pytest.warns(UserWarning, match="q1"):
        sheet = mark_sheet(read_responses(quiz, key="ABD", blanks="wrong"))
    assert sheet.items == ["q1", "q2", "q3"]
    assert sheet.identity == {"ID": ["P3", "P1", "P2", "P4"]}
    np.testing.assert_equal(sheet.points, [[1, 1, 1], [1, 0, 0], [1, 0, 1], [np.nan] * 3])
    assert sheet.answered.sum(axis=1).tolist() == [3, 2, 3, 0]
    assert sheet.absent.tolist() == [False, False, False, True]
    assert sheet.full_marks.tolist() == [1, 1, 1]
