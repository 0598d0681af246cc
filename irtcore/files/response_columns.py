"""Read a persons × items sheet or DataFrame into columns of distinct cells, in little memory."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import chain, count, islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..columns import Column, cell_value, check_size
from ..errors import InputError
from ..frames import columns_of_frame, index_has_names, texts_of
from ..numerals import quoted
from ..progress import Progress
from ..reading import Reading
from ..texts import clean
from .cells import Row, Sheet
from .entries import LONGEST_NAME
from .sheets import unguarded
from .table import key_of

if TYPE_CHECKING:
    import pandas as pd

_CELLS_AT_ONCE = 300_000
ID_TITLE = re.compile(
    "(person|subject|respondent|response|participant|student|pupil|candidate|case|user)?(id|nr|no|number|name)?"
)
_NO_PERSONS = {"key", "answer key", "max points", "max score", "maximum", "total", "sum", "mean", "average"}
_FIRST_ROW = {"names": "it holds the items' names", "answers": "it holds a person's answers"}


class Header(NamedTuple):
    titles: list[str]
    """Empty if the file has none."""
    last_row: int
    """The persons start after it."""


def _kinds(row: Row) -> tuple[int, int]:
    """How many numbers, and how many texts."""
    values = np.array([cell_value(cell) for cell in row.cells])
    return int(np.isfinite(values).sum()), int(np.isinf(values).sum())


def has_persons(sheet: Sheet) -> bool:
    """A cover sheet has none."""
    return sum(_kinds(row)[0] > 1 for row in sheet.head) > 1


def _is_header(first: Row, below: list[Row], reading: Reading) -> bool:
    values = np.array([cell_value(cell) for cell in first.cells])
    codes = [value for value in values[np.isfinite(values)].tolist() if value.is_integer()]
    texts = int((~np.isnan(values)).sum()) - len(codes)
    later = np.array(
        [value for row in below for value in map(cell_value, row.cells[1:]) if np.isfinite(value)]
    )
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


def header_of(sheet: Sheet, reading: Reading) -> Header:
    width = max(len(row.cells) for row in sheet.head)
    has_names = any(_kinds(row) == (0, width) for row in sheet.head[:5])
    is_title = [
        (has_names or _kinds(row)[1]) and 2 * sum(map(bool, row.cells)) <= width for row in sheet.head
    ]
    first, *below = sheet.head[0 if all(is_title) else list(map(bool, is_title)).index(False) :]
    if not _is_header(first, below, reading):
        return Header([], first.number - 1)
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
    return Header(with_row_names(first, below), last.number)


def with_row_names(header: Row, below: list[Row]) -> list[str]:
    """R leaves the column of row names out of the header."""
    longer = [len(row.cells) - len(header.cells) for row in below]
    unnamed = 2 * longer.count(1) > len(below) and len({row.cells[0] for row in below}) == len(below)
    return [""] * unnamed + header.cells


def _is_person(row: object, first_cell: str, reading: Reading) -> bool:
    if is_summary := first_cell.strip().lower() in _NO_PERSONS:
        reading.leave_out(f"Row {row}, {quoted(first_cell)}, is no person and was left out.")
    return not is_summary


def read_frame(frame: "pd.DataFrame", reading: Reading) -> tuple[list[Column], "pd.Index"]:
    """Its columns, and the index of the rows that are persons."""
    check_size(*frame.shape)
    if not frame.empty:
        firsts = texts_of(frame.index if index_has_names(frame.index) else frame.iloc[:, 0])
        kept = [_is_person(*pair, reading) for pair in zip(frame.index.tolist(), firsts, strict=True)]
        frame = frame if all(kept) else frame.loc[kept]
    if frame.empty:
        raise InputError("The table has no persons, or no columns.")
    columns = columns_of_frame(frame, range(frame.shape[1]))
    return [replace(column, title=column.title[:LONGEST_NAME]) for column in columns], frame.index


def read_columns(sheet: Sheet, header: Header, reading: Reading, progress: Progress) -> list[Column]:
    reading.note(sheet.remark)
    reading.separator = sheet.separator
    titles, after = header
    width = len(titles) or max(len(row.cells) for row in sheet.head if row.number > after)
    places: dict[str, int] = defaultdict(count().__next__)
    rows = (row for row in sheet.rows(after) if _is_person(row.number, row.cells[0], reading))
    blocks, numbers = [], list[int]()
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
        check_size(len(numbers), width, len(places))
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
    values, row_numbers = np.array(list(map(cell_value, texts))), np.array(numbers)
    named = [unguarded(title)[:LONGEST_NAME] for title in titles] or [f"Item {i + 1}" for i in range(width)]
    if not titles:
        reading.note("The file has no header, so the items are named by their columns.")
    return [
        Column(title, np.concatenate([block[i] for block in blocks]), texts, values, row_numbers)
        for i, title in enumerate(named)
    ]
