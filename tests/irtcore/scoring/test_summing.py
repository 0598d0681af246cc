"""Items that are added up into one as they are read."""

import numpy as np
import pandas as pd
import pytest

from irtcore import InputError, read_responses
from irtcore.checks.findings import Remedy
from irtcore.scoring.mark_sheet import mark_sheet

TABLE = pd.DataFrame({"q1": [1, 0, 1, 0], "q2": [1, 0, 0, 1], "q3": [0, 1, 1, 0], "q4": [1, 0, None, 0]})
SUMS = {"Text": ["q2", "q4"]}


def test_a_sum_stands_where_its_first_part_did_and_is_missing_if_a_part_is():
    responses = read_responses(TABLE, sums=SUMS)
    expected = TABLE.assign(q2=TABLE.q2 + TABLE.q4).drop(columns="q4").rename(columns={"q2": "Text"})
    pd.testing.assert_frame_equal(responses.to_frame(), expected.astype(float))
    assert "“Text” is the sum of “q2”, “q4”. It is missing for those" in " ".join(responses.notes)


def test_keyed_items_are_summed_with_their_marks():
    table = pd.DataFrame({"q1": list("ABAB"), "q2": list("CCDD"), "q3": list("ABBA")})
    responses = read_responses(table, key=["A", "C", "B"], sums={"1 and 2": ["q1", "q2"]})
    sheet = mark_sheet(responses)
    assert (sheet.items, sheet.full_marks.tolist(), list(responses.chosen)) == (
        ["1 and 2", "q3"],
        [2, 1],
        ["q3"],
    )
    assert sheet.points.tolist() == [[2, 0], [1, 1], [1, 1], [0, 0]]


def test_a_sum_can_be_dropped_reversed_and_joined_by_a_remedy():
    def after(change):
        return read_responses(TABLE, **Remedy("", change).added_to({"sums": SUMS})).to_frame()

    assert list(after({"ignore": ["Text"]})) == ["q1", "q3"]
    np.testing.assert_equal(after({"reverse": ["Text"]})["Text"].to_numpy(), [0, 2, np.nan, 1])
    np.testing.assert_equal(after({"recode": {"Text": {"2": 1}}})["Text"].to_numpy(), [1, 0, np.nan, 1])
    np.testing.assert_equal(after({"sums": {"More": ["Text", "q1"]}})["More"].to_numpy(), [3, 0, np.nan, 1])


@pytest.mark.parametrize(
    ("sums", "message"),
    [
        (["q1", "q2"], "sums takes each new item"),
        ({"x": 3}, "sums takes each new item"),
        ({"x": ["q1", "q9"]}, "not among the items: “q9”"),
        ({"x": ["q1", "q2"], "y": ["q2", "q3"]}, "only one sum: “q2”"),
        ({"q3": ["q1", "q2"]}, "name of another item"),
        ({"x": ["q2", "q3"]}, "is the same for all"),
    ],
)
def test_sums_that_cannot_be_made_say_why(sums, message):
    with pytest.raises(InputError, match=message):
        read_responses(TABLE, sums=sums)
