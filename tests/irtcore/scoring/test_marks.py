"""Totals, passes and changes, worked out by hand."""

import numpy as np
from numpy.testing import assert_allclose

from irtcore.scoring.mark_sheet import MarkSheet
from irtcore.scoring.marks import Marks, changes

N = np.nan


def marks(points, full_marks):
    points = np.array(points, float)
    absent = np.isnan(points).all(axis=1)
    return Marks.of(MarkSheet([], points, np.array(full_marks, float), ~np.isnan(points), absent, {}))


def test_a_mark_is_out_of_what_the_person_was_given_and_an_absent_one_has_none():
    found = marks([[2, 0.5, 35], [-0.25, N, 10], [N, N, N]], [2, 3, 35])
    assert_allclose(found.points, [37.5, 9.75, N])
    assert_allclose(found.percent, [93.75, 975 / 37, N])
    assert found.answered.tolist() == [3, 2, 0]
    assert found.passes(0).tolist() == [True, True, False]


def test_exactly_the_pass_mark_passes():
    assert marks([[0.1, 0.2, 0.27], [0.1, 0.2, 0.26]], [0.2, 0.3, 0.5]).passes(57).tolist() == [True, False]


def test_dropping_a_question_costs_those_who_had_it_right():
    points = np.array([[1, 1, 0, 0], [0, 1, 0, 0], [1, 1, 1, 1], [0, 1, 1, 0], [N, N, N, N]])
    found = changes(marks(points, [1] * 4), marks(points[:, 1:], [1] * 3), 50)
    assert [np.flatnonzero(x).tolist() for x in found] == [[1, 3], [0], [], [0]]
    assert changes(marks(points, [1] * 4), marks(points[:, 1:], [1] * 3), 60).now_passes.sum() == 1
