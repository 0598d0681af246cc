"""From a sheet or a DataFrame to columns of distinct cells, in little memory."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...columns import Column, Table, check_size
from ...errors import InputError
from ...frames import columns_of_frame, index_has_names, is_frame, title_of
from ...names import shared_starts, told_apart
from ...progress import Progress
from ...reading import Reading
from ...texts import clean
from ..cells import Sheet, Source
from ..entries import LONGEST_LABEL, LONGEST_NAME
from ..separated import Block, SeparatedText
from ..workbooks import never_calculated
from .distinct_cells import DistinctCells
from .header import Header, header_of

if TYPE_CHECKING:
    import pandas as pd

_CELLS_IN_A_REPORT = 300_000
_LONGEST_TITLE = 5000
_ROWS_AT_ONCE = 200
"""Rows that are kept for longer make the garbage collector take as long as the reading."""


class _Rows(NamedTuple):
    numbers: Sequence[int]
    cells: list[list[str]]


def _person_rows(sheet: Sheet, after: int, width: int) -> Iterator[Block | _Rows]:
    """Some rows at a time, with their numbers.

    A row of empty cells between persons keeps its place, so that the scores line up with the file.
    """
    is_text, empty, source = bool(sheet.separator) or sheet.is_console, list[int](), sheet.raw_rows
    parts: Iterable[Block | tuple[int, Iterator[list[str]]]]
    if isinstance(source, SeparatedText):
        parts = source.blocks(after, width)
    else:
        parts = [(after + 1, islice(source(), after, None))]
    for part in parts:
        if isinstance(part, Block):
            if empty:
                yield _Rows(empty, [[""] * width] * len(empty))
            yield part
            empty = []
            continue
        first, raw = part
        while some := list(islice(raw, _ROWS_AT_ONCE)):
            numbers, first = range(first, first + len(some)), first + len(some)
            if not empty and all(len(cells) == width and cells[0].strip() for cells in some):
                yield _Rows(numbers, some)
                continue
            kept, rows = list[int](), list[list[str]]()
            for number, cells in zip(numbers, some, strict=True):
                if any(map(str.strip, cells)):
                    kept += *empty, number
                    rows += *[[""] * width] * len(empty), _of_width(cells, width, number, sheet)
                    empty.clear()
                elif len(cells) > 1 or not is_text:
                    empty.append(number)
            if kept:
                yield _Rows(kept, rows)


def _of_width(cells: list[str], width: int, number: int, sheet: Sheet) -> list[str]:
    if len(cells) == width:
        return cells
    if "".join(cells[width:]).strip() or (sheet.is_console and len(cells) > 1):
        raise InputError(
            f"Row {number} has {len(cells)} cells, and the table has {width} columns."
            " Give every column a title and every row one cell for each."
        )
    return (cells + [""] * width)[:width]


def _of_cells(sheet: Sheet, header: Header, progress: Progress) -> Table:
    """Messages name a row by its number in the file."""
    titles, after = header
    width = len(titles) or max(len(row.cells) for row in sheet.head if row.number > after)
    read, numbers, reported = DistinctCells(width), array("q"), 0
    for rows in _person_rows(sheet, after, width):
        numbers.frombytes(np.asarray(rows.numbers, np.int64).tobytes())
        check_size(len(numbers), width)
        if isinstance(rows, Block):
            read.add_block(rows)
        else:
            read.add_rows(rows.cells)
        check_size(len(numbers), width, read.different())
        if (len(numbers) - reported) * width > _CELLS_IN_A_REPORT:
            reported = len(numbers)
            progress(min(1, numbers[-1] / max(sheet.length, 1)), f"Reading the file: {reported:,} rows")
    if not numbers:
        raise InputError("The file has a header but no persons.")
    progress(1, "Checking the columns")
    row_names, titles = np.array(numbers), titles or [f"Item {i + 1}" for i in range(width)]
    columns = [Column.of_distinct(title_of(x)[:_LONGEST_TITLE], *read.pop(), row_names) for x in titles]
    return Table(columns, np.arange(1, len(numbers) + 1))


def _in_order(column: Column, order: list[str]) -> Column:
    """An ordered categorical of words is a column of codes with labels."""
    codes = {clean(word): code for code, word in enumerate(order, int(len(order) > 2))}
    values = np.array([codes.get(text, np.nan) for text in column.texts], float)
    return replace(column, values=values, labels={code: word[:LONGEST_LABEL] for word, code in codes.items()})


def _of_frame(frame: "pd.DataFrame", sheet: Sheet, is_the_users: bool, reading: Reading) -> Table:
    import pandas as pd  # Slow to import, and only tables need it.

    frame = frame if is_the_users else frame.set_axis(frame.index + 1)
    check_size(*frame.shape)
    if frame.empty:
        raise InputError("The table has no persons, or no columns.")
    columns, is_open = [], all(reading.answers.get(keyword) is None for keyword in ("order", "key"))
    for column, kind in zip(columns_of_frame(frame, range(frame.shape[1])), frame.dtypes, strict=True):
        given = sheet.labels.get(column.title, {})
        labels = {code: clean(label)[:LONGEST_LABEL] for code, label in given.items()}
        if column.title in sheet.declared_missing:
            column = column.with_declared_missing(sheet.declared_missing[column.title])
        column = replace(column, title=column.title[:_LONGEST_TITLE], labels=labels)
        if isinstance(kind, pd.CategoricalDtype) and kind.ordered and np.inf in column.values and is_open:
            column = _in_order(column, list(map(str, kind.categories)))
        columns.append(column)
    names = None
    if is_the_users and index_has_names(frame.index):
        names = columns_of_frame(pd.DataFrame({"": frame.index.to_flat_index()}, index=frame.index), [0])[0]
    return Table(columns, frame.index if is_the_users else np.arange(1, len(frame) + 1), names)


def _refuse_uncalculated(table: Table, sheet: Sheet, reading: Reading, items: Collection[str]) -> None:
    """A formula without a value would pass for an empty cell, so its column must be one that is left out."""
    named = {x.casefold() for x in (*items, *reading.texts("items"))}
    roles = {x for keyword in ("id", "group", "counts", "long") for x in reading.texts(keyword)}
    for place, cell in sheet.uncalculated.items():
        title = "".join(column.title for column in table.columns[place : place + 1]) or f"Column {place + 1}"
        is_needed = not named or title.casefold() in named or title in roles
        if is_needed and title[:LONGEST_NAME] not in reading.texts("ignore"):
            raise InputError(never_calculated(cell))


def with_short_titles(table: Table) -> Table:
    """A long title loses its end, unless that is what tells it from the others."""
    titles = [column.title for column in table.columns]
    if max(map(len, titles)) <= LONGEST_NAME:
        return table
    shared = shared_starts(titles)
    columns = [
        replace(x, title=short if shared[x.title] > LONGEST_NAME - 30 else x.title[:LONGEST_NAME].strip())
        for x, short in zip(table.columns, told_apart(titles, LONGEST_NAME), strict=True)
    ]
    return replace(table, columns=columns)


def table_of(
    source: Source,
    sheet: Sheet,
    reading: Reading,
    progress: Progress,
    items: Collection[str] = (),
    words: Collection[str] = (),
) -> Table:
    """The user's own DataFrame keeps its index. The rows of a file count from 1."""
    sheet.tell(reading)
    if sheet.frame is None:
        table = _of_cells(sheet, header_of(sheet, reading, items, words), progress)
        _refuse_uncalculated(table, sheet, reading, items)
    else:
        progress(1, "Checking the columns")
        table = _of_frame(sheet.frame, sheet, is_frame(source), reading)
    return table
