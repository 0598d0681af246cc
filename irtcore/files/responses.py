"""Read persons × items, asking about whatever may not be an answer."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..columns import Column, check_different
from ..errors import InputError
from ..frames import index_has_names, is_frame, texts_of
from ..limits import MOST_CATEGORIES, MOST_ITEMS_FITTED
from ..numerals import quoted, some
from ..progress import Progress, quietly
from ..reading import Keywords, Reading
from ..scoring.bank import Bank
from ..scoring.coding import categories_of, codings_of, match_names
from ..scoring.responses import NO_ANSWER, Responses, usable
from ..texts import clean
from . import response_checks as checks
from .cells import Sheet, Source, sheets_of
from .known_items import header_naming, id_column
from .response_columns import has_persons, header_of, read_columns, read_frame

if TYPE_CHECKING:
    import pandas as pd

RESPONSE_MEGABYTES = 100
_COLUMN_OPTIONS = {"drop": "leave them out", "keep": "they are items"}
_CODE_OPTIONS = {"missing": "they mean no answer", "answers": "they are real answers"}


def read_responses(
    source: Source,
    *,
    ignore: str | Collection[str | int] = (),
    missing: int | Collection[int] = (),
    reverse: str | Collection[str | int] = (),
    odd_columns: str | None = None,
    stray_codes: str | None = None,
    first_row: str | None = None,
) -> Responses:
    """Read one person in each row and one item in each column, from a DataFrame, CSV, TSV or xlsx.

    `ignore` names columns to leave out, `reverse` those to turn round, and `missing` lists codes that
    mean no answer. Any other doubt raises `ChoiceNeeded`, naming the keyword that settles it: `odd_columns`
    ("drop" or "keep"), `stray_codes` ("missing" or "answers") or `first_row` ("names" or "answers").

    >>> read_responses(pd.DataFrame({"id": ["x", "y", "z"], "q1": [1, 2, 9], "q2": [3, 1, 2]}), missing=9)
    <Responses: 3 persons, 2 items, codes [1, 2, 3]>
    """
    answers = {
        "ignore": ignore,
        "missing": missing,
        "reverse": reverse,
        "odd_columns": odd_columns,
        "stray_codes": stray_codes,
        "first_row": first_row,
    }
    return open_responses(source, answers)[0]


def open_responses(
    source: Source, answers: Keywords, progress: Progress = quietly
) -> tuple[Responses, Reading]:
    """The responses, and an account of how they were read. `answers` has the keywords of `read_responses`."""
    reading = Reading(answers)
    if is_frame(source):
        columns, index = read_frame(source, reading)
    else:
        sheets = _filled_sheets(source)
        sheet = next(filter(has_persons, sheets), None) or next(sheet for sheet in sheets if sheet.head)
        columns, index = read_columns(sheet, header_of(sheet, reading), reading, progress), None
    progress(1, "Checking the columns")
    ignored, turned = (set(map(clean, reading.listed(keyword))) for keyword in ("ignore", "reverse"))
    if strangers := sorted((ignored | turned) - {column.title for column in columns}):
        raise InputError(f"The table has no column {some(strangers)}.")
    if ignored:
        reading.note(f"Left out on request: {some(sorted(ignored))}.")
    found = (column for column in columns if checks.is_id(column, column is columns[0]))
    ids, persons, index = _persons(index, next(found, None), reading)
    items = _item_columns(
        [column for column in columns if column is not ids and column.title not in ignored], reading
    )
    codes = _answer_codes(items, reading)

    place_of: dict[float, int] = {code: place for place, code in enumerate(codes)}
    matrix = np.column_stack(
        [item.recoded({x: place_of.get(item.values[x], NO_ANSWER) for x in item.used}) for item in items]
    )
    if turned:
        reading.note(f"Reversed on request: {some(sorted(turned))}.")
    responses = Responses(matrix, codes, [column.title for column in items], persons, reading.notes, index)
    return usable(responses.reversed(turned) if turned else responses), reading


def open_responses_for(
    bank: Bank, source: Source, answers: Keywords, progress: Progress = quietly
) -> tuple[Responses, Reading]:
    """Responses in the bank's own codes, for `bank.scores`, and an account of how they were read.

    The columns that are named after the bank's items are read, and none is dropped or renumbered.
    `answers` may hold the keywords `lowest_code`, `missing` and `stray_codes` of `Bank.scores`.
    """
    reading = Reading(answers)
    if is_frame(source):
        columns, index = read_frame(source, reading)
    else:
        sheet, header = header_naming(bank, _filled_sheets(source), reading)
        columns, index = read_columns(sheet, header, reading, progress), None
    progress(1, "Checking the columns")
    ids, persons, index = _persons(index, id_column(columns, bank), reading)
    columns = [column for column in columns if column is not ids]
    matched = match_names([column.title for column in columns], bank.names, reading)
    items = {position: columns[i] for i, position in matched.items()}
    codings = codings_of(bank)
    categories = categories_of(items, codings, reading)
    codes = {column.title: codings[position].codes for position, column in items.items()}
    responses = Responses.from_categories(categories, codes)
    if silent := int((~responses.answered).sum()):
        reading.note(f"Persons without any answer ({silent:,}) get no score.")
    return replace(responses, persons=persons, notes=reading.notes, row_labels=index), reading


def _filled_sheets(source: Source) -> list[Sheet]:
    sheets = sheets_of(source, RESPONSE_MEGABYTES)
    if not any(sheet.head for sheet in sheets):
        raise InputError("The file is empty.")
    return sheets


def _persons(
    index: "pd.Index | None", ids: Column | None, reading: Reading
) -> tuple[Column | None, list[str] | None, "pd.Index | None"]:
    """The column of IDs, the IDs, and the index of results. An index with names goes before a column."""
    if index is not None and index_has_names(index):
        reading.note("The index holds the persons' IDs.")
        return None, list(map(clean, texts_of(index))), index
    if ids is None:
        return None, None, index
    reading.note(
        f"The {f'column {quoted(ids.title)}' if ids.title else 'first column'} holds the persons' IDs."
    )
    return ids, [ids.texts[cell] for cell in ids.cells.tolist()], None


def _item_columns(columns: list[Column], reading: Reading) -> list[Column]:
    if empty := [column.title for column in columns if not column.filled and column.title]:
        reading.note(f"Nobody answered {some(empty)}, so they were left out.")
    worded = [column for column in columns if 2 * column.tally.get(np.inf, 0) > column.filled]
    numeric = [
        column for column in columns if column.filled and 2 * column.tally.get(np.inf, 0) <= column.filled
    ]
    if worded and len(numeric) < 2:
        raise InputError(worded[-1].first_bad_cell())
    if worded:
        reading.note(
            "These columns hold text, not codes, and were left out:"
            f" {some([column.title for column in worded])}."
        )
    if odd := checks.odd_columns(numeric) if numeric else []:
        titles = some([column.title or "(no title)" for column in odd])
        if (
            reading.choose("odd_columns", _COLUMN_OPTIONS, f"These columns do not look like items: {titles}.")
            == "drop"
        ):
            reading.note(f"Left out as not being items: {titles}.")
            numeric = [column for column in numeric if column not in odd]
    if bad := next((column for column in numeric if column.not_whole), None):
        raise InputError(bad.first_bad_cell())
    if not 2 <= len(numeric) <= MOST_ITEMS_FITTED:
        raise InputError(
            f"A test here has 2 to {MOST_ITEMS_FITTED} items, one in each column."
            f" This table has {len(numeric)}."
        )
    numeric = [
        column if column.title else replace(column, title=f"Item {i + 1}") for i, column in enumerate(numeric)
    ]
    check_different(column.title for column in numeric)
    return numeric


def _answer_codes(columns: list[Column], reading: Reading) -> list[int]:
    totals = sum((Counter(column.tally) for column in columns), Counter[float]())
    dropped = {code: totals.pop(code) for code in reading.missing_codes if code in totals}
    if strays := checks.stray_codes(totals, checks.usual_codes(columns)) if totals else []:
        found = ", ".join(f"{code:.0f} ({totals[code]:,}×)" for code in strays[:8])
        column = next(column.title for column in columns if strays[0] in column.tally)
        question = f"Some codes stand apart from the rest: {found}, as in the column {quoted(column)}."
        if reading.choose("stray_codes", _CODE_OPTIONS, question) == "missing":
            dropped |= {code: totals.pop(code) for code in strays}
    if dropped:
        reading.note(
            f"Read as no answer: {', '.join(f'{code:.0f}' for code in sorted(dropped)[:8])}"
            f" ({sum(dropped.values()):,} cells)."
        )
    if not 2 <= len(totals) <= MOST_CATEGORIES:
        raise InputError(
            f"The answers use {len(totals):,} different codes. A test here uses 2 to {MOST_CATEGORIES}."
        )
    return [int(code) for code in sorted(totals)]
