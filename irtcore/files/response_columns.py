"""Read a persons × items sheet into columns of distinct cells, in little memory."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice, pairwise

import numpy as np

from ..arrays import Array
from ..data.responses import Progress
from ..errors import InputError
from ..numerals import as_number, quoted
from .cells import Row, Sheet, clean, is_missing
from .entries import LONGEST_NAME, Reading
from .sheets import unguarded

MOST_PERSONS = 1_000_000
MOST_CELLS = 50_000_000
MOST_DISTINCT_CELLS = 3_000_000
_CELLS_AT_ONCE = 300_000
_TRUTH = {"true": 1.0, "false": 0.0}
_FIRST_ROW = {"names": "it holds the items' names", "answers": "it holds a person's answers"}


def _value(text: str) -> float:
    """A cell's number; NaN if it is missing, and infinite if it is text."""
    if is_missing(text):
        return np.nan
    number = _TRUTH.get(text.lower(), as_number(text))
    return np.inf if number is None else number


@dataclass(frozen=True)
class Column:
    title: str
    cells: Array
    """For each person, a place in `texts` and `values`."""
    texts: list[str]
    values: Array
    row_numbers: Array

    @cached_property
    def tally(self) -> dict[float, int]:
        """How often each number occurs. Text counts as infinity."""
        places, counts = np.unique_counts(self.cells) if self.cells.max() > 5000 else self._few()
        tally: dict[float, int] = defaultdict(int)
        for value, times in zip(self.values[places].tolist(), counts.tolist(), strict=True):
            if value == value:
                tally[value] += times
        return dict(tally)

    def _few(self) -> tuple[Array, Array]:
        counts = np.bincount(self.cells)
        return np.flatnonzero(counts), counts[counts > 0]

    @property
    def filled(self) -> int:
        return sum(self.tally.values())

    @property
    def not_whole(self) -> int:
        return sum(times for value, times in self.tally.items() if not value.is_integer() or abs(value) > 1e9)

    def first_bad_cell(self) -> str:
        values = self.values[self.cells]
        person = int(
            ((np.abs(values) > 1e9) | (np.abs(values - np.round(values).clip(-1e9, 1e9)) > 0)).argmax()
        )
        text = quoted(self.texts[self.cells[person]])
        return (
            f"Row {self.row_numbers[person]}, column {quoted(self.title)}, holds {text}."
            " Answers must be whole numbers, such as 0 and 1 or 1 to 5."
        )


def _kinds(row: Row) -> tuple[int, int]:
    """How many numbers, and how many texts."""
    values = np.array([_value(cell) for cell in row.cells])
    return int(np.isfinite(values).sum()), int(np.isinf(values).sum())


def _header(sheet: Sheet, reading: Reading) -> tuple[list[str], int]:
    """The titles, if there are any, and the row after which the persons start."""
    head = sheet.head
    width = max(len(row.cells) for row in head)
    start = next(
        (i for i, row in enumerate(head) if not _kinds(row)[1] or 2 * sum(map(bool, row.cells)) > width), 0
    )
    first, below = head[start], head[start + 1 :]
    numbers, texts = _kinds(first)
    codes = [value for value in map(_value, first.cells) if np.isfinite(value)]
    if texts <= numbers or (below and numbers and texts <= min(_kinds(row)[1] for row in below)):
        # Items may be titled 1, 2, 3, … and a person may answer so too.
        if len(codes) < 3 or any(high != low + 1 for low, high in pairwise(codes)):
            return [], first.number - 1
        later = [
            _value(row.cells[len(first.cells) - 1]) for row in below if len(row.cells) >= len(first.cells)
        ]
        evident = "names" if codes[-1] > np.nanmax([0, *later]) + 2 else ""
        if (
            reading.choose("first_row", _FIRST_ROW, f"Row {first.number} counts upwards.", evident)
            == "answers"
        ):
            return [], first.number - 1
    last = first
    for row in below[:2]:
        if not _kinds(row)[0] and _kinds(row)[1] > 1 and any(_kinds(other)[0] for other in below):
            first, last = (row if _kinds(row)[1] > _kinds(first)[1] and first is last else first), row
            reading.note(
                f"The items' names were taken from row {first.number};"
                f" the persons start after row {last.number}."
            )
    # R leaves the column of row names out of the header.
    unnamed = (
        bool(below)
        and all(len(row.cells) == len(first.cells) + 1 for row in below)
        and len({row.cells[0] for row in below}) == len(below)
    )
    return [""] * unnamed + first.cells, last.number


def read_columns(sheet: Sheet, reading: Reading, progress: Progress) -> list[Column]:
    titles, after = _header(sheet, reading)
    width = len(titles) or max(len(row.cells) for row in sheet.head if row.number > after)
    places: dict[str, int] = defaultdict(count().__next__)
    rows, blocks, numbers = sheet.rows(after), [], list[int]()
    while chunk := list(islice(rows, max(1, _CELLS_AT_ONCE // width))):
        for number, cells in chunk:
            if len(cells) != width:
                if "".join(cells[width:]).strip() or (sheet.is_console and len(cells) > 1):
                    raise InputError(
                        f"Row {number} has {len(cells)} cells, and the table has {width} columns."
                        " Give every column a title and every row one cell for each."
                    )
                cells[:] = (cells + [""] * width)[:width]
        numbers += [row.number for row in chunk]
        if (
            len(numbers) > MOST_PERSONS
            or len(numbers) * width > MOST_CELLS
            or len(places) > MOST_DISTINCT_CELLS
        ):
            raise InputError(
                f"This file is past the limit of {MOST_PERSONS:,} persons, {MOST_CELLS:,} cells or"
                f" {MOST_DISTINCT_CELLS:,} different values."
            )
        cells_in_order = chain.from_iterable(row.cells for row in chunk)
        blocks.append(
            np.fromiter(map(places.__getitem__, cells_in_order), np.int32, len(chunk) * width)
            .reshape(-1, width)
            .T.copy()
        )
        progress(min(1, numbers[-1] / max(sheet.length, 1)), f"Reading the file: {len(numbers):,} persons")
    if not blocks:
        raise InputError("The file has a header but no persons.")
    texts = [unguarded(clean(text)) for text in places]
    values, row_numbers = np.array(list(map(_value, texts))), np.array(numbers)
    named = [unguarded(title)[:LONGEST_NAME] for title in titles] or [f"Item {i + 1}" for i in range(width)]
    if not titles:
        reading.note("The file has no header, so the items are named by their columns.")
    return [
        Column(title, np.concatenate([block[i] for block in blocks]), texts, values, row_numbers)
        for i, title in enumerate(named)
    ]
