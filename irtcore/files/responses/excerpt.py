"""The few rows that stand for a table in a preview."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...columns import Column, Table
from ...names import shortened
from ...numerals import write_number
from ...reading import Reading
from .rows import places_of

_FIRST, _LAST = 4, 2
_MOST_UNASKED = 12


@dataclass(frozen=True)
class ShownRow:
    name: str
    cells: list[str]
    role: str
    """It is a "person" or the "key", or else is left "out"."""
    skipped: int
    """How many rows lie between it and the one that is shown before it."""


def _cell(column: Column, row: int) -> str:
    """An option is shown with its marks."""
    place, points = column.cells[row], column.marking and column.marking.points
    text = column.texts[place]
    if points is None or np.isnan(points[place]):
        return text[:60]
    return f"{shortened(text.partition(' (version ')[0], 16) or '–'} · {write_number(points[place])}"


def excerpt_of(
    whole: Table, persons: Table, left_out: Collection[int], key_row: int | None, reading: Reading
) -> list[ShownRow]:
    """The first and the last rows, the keys, those that the user has named, and some that are left out.

    The `whole` table is as the file has it, and that of the `persons` has one column for each question.
    """
    rows, names = range(len(whole.index)), whole.columns[0].row_names
    kept = np.delete(np.arange(len(rows)), sorted(left_out))
    keys = [] if key_row is None else [int(kept[key_row])]
    if len(kept) > len(persons.index):
        is_person = np.isin(names[kept], persons.columns[0].row_names)
        kept, keys = kept[is_person], kept[~is_person].tolist()
    found = sorted(left_out)
    found[_MOST_UNASKED // 2 : -_MOST_UNASKED // 2] = []
    named = places_of(whole, [*reading.texts("drop_rows"), *reading.texts("keep_rows")])
    shown = sorted({*rows[:_FIRST], *rows[-_LAST:], *found, *keys, *named})
    written = {column.title: column for column in whole.columns}

    def cells(row: int) -> list[str]:
        place = int(np.searchsorted(kept, row))
        if row in kept[place : place + 1]:
            return [_cell(column, place) for column in persons.columns]
        is_alike = len(whole.columns) == len(persons.columns)
        own = whole.columns if is_alike else [written.get(column.title) for column in persons.columns]
        return [_cell(column, row) if column else "" for column in own]

    return [
        ShownRow(
            str(names[row]),
            cells(row),
            "out" if row in left_out else "key" if row in keys else "person",
            row - before - 1,
        )
        for before, row in zip([-1, *shown], shown, strict=False)
    ]
