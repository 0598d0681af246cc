"""Read a persons × items sheet into columns of distinct cells, in little memory."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice, pairwise

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..limits import MOST_CELLS, MOST_PERSONS
from ..numerals import as_number, quoted
from ..progress import Progress
from .cells import Row, Sheet, clean, is_missing
from .entries import LONGEST_NAME, Reading
from .sheets import unguarded
from .table import key_of

MOST_DISTINCT_CELLS = 3_000_000
_CELLS_AT_ONCE = 300_000
ID_TITLE = re.compile(
    "(person|subject|respondent|response|participant|student|pupil|candidate|case|user)?(id|nr|no|number|name)?"
)
_NO_PERSONS = {"key", "answer key", "max points", "max score", "maximum", "total", "sum", "mean", "average"}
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


def has_persons(sheet: Sheet) -> bool:
    """A cover sheet has none."""
    return sum(_kinds(row)[0] > 1 for row in sheet.head) > 1


def _is_header(first: Row, below: list[Row], reading: Reading) -> bool:
    values = np.array([_value(cell) for cell in first.cells])
    codes = [value for value in values[np.isfinite(values)].tolist() if value.is_integer()]
    texts = int((~np.isnan(values)).sum()) - len(codes)
    later = np.array([value for row in below for value in map(_value, row.cells[1:]) if np.isfinite(value)])
    beyond = 2 * sum(code > later.max(initial=0) + 2 for code in codes) > len(codes)
    if not reading.answers.get("first_row"):
        if beyond or any(key_of(cell) and ID_TITLE.fullmatch(key_of(cell)) for cell in first.cells):
            return True
        if texts > min((_kinds(row)[1] for row in below), default=0) and texts >= len(codes):
            return True
        if len(codes) < 3 or any(high <= low for low, high in pairwise(codes)):
            return not codes
    # Items may be titled 1, 2, 3, … and a person may answer so too.
    evident = "names" if max(codes, default=0) > later.max(initial=0) + 2 else ""
    return reading.choose("first_row", _FIRST_ROW, f"Row {first.number} counts upwards.", evident) == "names"


def _header(sheet: Sheet, reading: Reading) -> tuple[list[str], int]:
    """The titles, if there are any, and the row after which the persons start."""
    width = max(len(row.cells) for row in sheet.head)
    has_names = any(_kinds(row) == (0, width) for row in sheet.head[:5])
    is_title = [
        (has_names or _kinds(row)[1]) and 2 * sum(map(bool, row.cells)) <= width for row in sheet.head
    ]
    first, *below = sheet.head[0 if all(is_title) else list(map(bool, is_title)).index(False) :]
    if not _is_header(first, below, reading):
        return [], first.number - 1
    last = first
    # Survey tools put the questions' wording under their names.
    while len(below) > 1 and not _kinds(below[0])[0] and len(set(below[0].cells) - {""}) >= max(2, width - 1):
        if not any(_kinds(row)[0] for row in below[1:3]):
            break
        first, last = (
            below[0] if _kinds(below[0])[1] > _kinds(first)[1] and first is last else first,
            below.pop(0),
        )
        reading.note(
            f"The items' names were taken from row {first.number}; the persons start after row {last.number}."
        )
    # R leaves the column of row names out of the header.
    longer = [len(row.cells) - len(first.cells) for row in below]
    unnamed = 2 * longer.count(1) > len(below) and len({row.cells[0] for row in below}) == len(below)
    return [""] * unnamed + first.cells, last.number


def _persons(rows: Iterator[Row], reading: Reading) -> Iterator[Row]:
    for row in rows:
        if row.cells[0].strip().lower() in _NO_PERSONS:
            reading.leave_out(f"Row {row.number}, {quoted(row.cells[0])}, is no person and was left out.")
        else:
            yield row


def read_columns(sheet: Sheet, reading: Reading, progress: Progress) -> list[Column]:
    titles, after = _header(sheet, reading)
    width = len(titles) or max(len(row.cells) for row in sheet.head if row.number > after)
    places: dict[str, int] = defaultdict(count().__next__)
    rows, blocks, numbers = _persons(sheet.rows(after), reading), [], list[int]()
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
