"""The few rows that stand for a table in a preview."""

from collections.abc import Collection
from dataclasses import dataclass

from ..columns import Table
from ..reading import Reading
from .response_rows import places_of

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


def excerpt_of(whole: Table, left_out: Collection[int], key_name: str, reading: Reading) -> list[ShownRow]:
    """The first and the last rows, the key, those that the user has named, and some that are left out."""
    rows, names = range(len(whole.index)), whole.columns[0].row_names
    named = [*reading.texts("drop_rows"), *reading.texts("keep_rows"), *filter(None, [key_name])]
    found = sorted(left_out)
    found[_MOST_UNASKED // 2 : -_MOST_UNASKED // 2] = []
    shown = sorted({*rows[:_FIRST], *rows[-_LAST:], *found, *places_of(whole, named)})
    return [
        ShownRow(
            str(names[row]),
            [column.texts[column.cells[row]][:60] for column in whole.columns],
            "out" if row in left_out else "key" if str(names[row]) == key_name else "person",
            row - before - 1,
        )
        for before, row in zip([-1, *shown], shown, strict=False)
    ]
