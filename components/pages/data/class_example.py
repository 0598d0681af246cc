"""The morning after an exam: one class's answers to 15 questions, with a wrong key among them."""

from functools import cache

import numpy as np

from irtcore import Bank, NominalItem
from irtcore.arrays import Array
from irtcore.columns import Column
from irtcore.scoring.responses import NO_ANSWER

from .choice_example import OPTIONS

NAME, TITLE, PUPILS, SEED, ID = "class", "A class's exam", 29, 10, "Pupil"
_RIGHT = "CADBBCBDACADBCA"
_DIFFICULTIES = [-2.0, -1.3, -0.9, -1.6, -0.2, -1.0, -0.7, 0.2, -1.2, -0.4, 0.9, -0.6, 0.0, -1.4, 0.4]
KEY = {f"Q{i}": option for i, option in enumerate(_RIGHT, 1)} | {"Q7": "A"}
NOTE = "Q7 is keyed A, though B is right. Two pupils ran out of time, and one was absent."
_ABSENT = 11
_UNREACHED = {4: 2, 19: 1}
"""How many questions at the end these rows leave blank."""


@cache
def bank() -> Bank:
    items = {}
    for name, right, b in zip(KEY, _RIGHT, _DIFFICULTIES, strict=True):
        is_wrong = np.array(list(OPTIONS)) != right
        items[name] = NominalItem(-1.2 * is_wrong, (1.2 * b - np.log(3)).round(2) * is_wrong)
    return Bank(items)


def with_blanks(drawn: Array) -> Array:
    answers = drawn.copy()
    answers[_ABSENT] = NO_ANSWER
    for row, count in _UNREACHED.items():
        answers[row, -count:] = NO_ANSWER
    return answers


def pupils(rows: Array) -> Column:
    return Column.of(ID, rows - 1, [f"P{row:02}" for row in rows], rows)
