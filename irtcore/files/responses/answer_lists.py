"""Exports that list one marked answer in each row, as Blackboard's and Kahoot's do."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...columns import Column, Table, check_size, in_order_of_appearance
from ...limits import MOST_ITEMS_FITTED
from ...reading import Reading
from ...scoring.attempts import person_of_each_row
from ..table import key_of
from .header import ID_TITLE, PERSONAL_TITLE

# Of each part, the first pattern that a title matches counts. Kahoot's score also rewards speed.
_PARTS = {
    "Answer": ["answer|response"],
    "Points": ["correct", "(auto)?score|points"],
    "Manual Score": ["manualscore"],
    "Possible Points": ["possiblepoints|pointspossible"],
    "Key": ["correctanswers?|rightanswer"],
}
_QUESTION = ["question", "question(id|number|no)"]
"""The wording comes first, since a number may be only the question's place in a shuffled test."""


class _Places(NamedTuple):
    person: list[int]
    question: list[int]
    parts: dict[str, int]


def _places(titles: Sequence[str]) -> _Places | None:
    keys = list(map(key_of, titles))

    def titled(patterns: Sequence[str]) -> list[int]:
        return [i for pattern in patterns for i, key in enumerate(keys) if key and re.fullmatch(pattern, key)]

    parts = {part: found[0] for part, patterns in _PARTS.items() if (found := titled(patterns))}
    places = _Places(sorted({*titled([ID_TITLE.pattern, PERSONAL_TITLE.pattern])}), titled(_QUESTION), parts)
    is_one = places.person and places.question and parts.keys() >= {"Answer", "Points"}
    return places if is_one and len(set(keys)) == len(keys) else None


def lists_answers(titles: Sequence[str]) -> bool:
    return _places(titles) is not None


def _rows(person: Array, question: Column) -> Array | None:
    """The row of each person's answer to each question, or -1. It is None if someone answered one twice."""
    asked, distinct = in_order_of_appearance(question.cells)
    if not 1 < len(distinct) <= MOST_ITEMS_FITTED:
        return None
    check_size(persons := int(person.max()) + 1, len(distinct))
    rows = np.full((persons, len(distinct)), -1)
    rows[person, asked] = np.arange(len(person))
    return rows if np.count_nonzero(rows >= 0) == len(person) else None


def with_a_row_each(table: Table, reading: Reading) -> Table:
    """The table with one row for each person if it is such a list of answers, and otherwise as it is."""
    if reading.answers.get("long") or not (places := _places([x.title for x in table.columns])):
        return table
    who = [table.columns[i] for i in places.person]
    person = in_order_of_appearance(person_of_each_row(who))[0]
    for question in (table.columns[i] for i in places.question):
        if (rows := _rows(person, question)) is not None and len(person) >= 2 * len(rows):
            break
    else:
        return table
    columns = [x.take(np.unique(person, return_index=True)[1]) for x in who]
    for own in rows.T:
        name = question.texts[question.cells[own.max()]]
        for part, place in places.parts.items():
            column, title = table.columns[place], name if part == "Answer" else f"{part} - {name}"
            cells = np.where(own < 0, 0, column.cells[own]).astype(column.cells.dtype)
            columns.append(replace(column, title=title, cells=cells, row_names=columns[0].row_names))
    reading.caution("The file has a row for each answer. They were gathered into one for each person.")
    return Table(columns, np.arange(1, len(rows) + 1))
