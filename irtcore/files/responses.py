"""Read persons × items, asking about whatever may not be an answer."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..limits import MOST_CATEGORIES, MOST_ITEMS_FITTED
from ..numerals import quoted, some
from ..progress import Progress, quietly
from ..scoring.responses import NO_ANSWER, Responses, usable
from . import response_checks as checks
from .cells import Source, sheets_of
from .entries import Reading
from .response_columns import Column, has_persons, read_columns

RESPONSE_MEGABYTES = 100
_COLUMN_OPTIONS = {"drop": "leave them out", "keep": "they are items"}
_CODE_OPTIONS = {"missing": "they mean no answer", "answers": "they are real answers"}


def read_responses(
    path: Source,
    *,
    ignore: Collection[str] = (),
    missing: Collection[int] = (),
    reverse: Collection[str] = (),
    odd_columns: str | None = None,
    stray_codes: str | None = None,
    first_row: str | None = None,
) -> Responses:
    """Read one person in each row and one item in each column, from CSV, TSV or xlsx.

    `ignore` names columns to leave out, `reverse` those to turn round, and `missing` lists codes that
    mean no answer. Any other doubt raises `InputError`, naming the keyword that settles it.
    """
    answers = {
        "ignore": [ignore] if isinstance(ignore, str) else ignore,
        "missing": np.ravel(missing if np.isscalar(missing) else list(missing)).tolist(),
        "reverse": [reverse] if isinstance(reverse, str) else reverse,
        "odd_columns": odd_columns,
        "stray_codes": stray_codes,
        "first_row": first_row,
    }
    return open_responses(path, answers)[0]


def open_responses(
    source: Source, answers: Mapping[str, Any], progress: Progress = quietly
) -> tuple[Responses, Reading]:
    reading = Reading(answers)
    sheets = sheets_of(source, RESPONSE_MEGABYTES)
    sheet = next(filter(has_persons, sheets), None) or next((sheet for sheet in sheets if sheet.head), None)
    if sheet is None:
        raise InputError("The file is empty.")
    reading.note(sheet.remark)
    reading.separator = sheet.separator
    columns = read_columns(sheet, reading, progress)
    progress(1, "Checking the columns")
    ignored, turned = (set(answers.get(keyword) or ()) for keyword in ("ignore", "reverse"))
    if strangers := sorted((ignored | turned) - {column.title for column in columns}):
        raise InputError(f"The file has no column {some(strangers)}.")
    if ignored:
        reading.note(f"Left out on request: {some(sorted(ignored))}.")
    ids = next((column for column in columns if checks.is_id(column, column is columns[0])), None)
    if ids:
        reading.note(
            f"The column {quoted(ids.title)} holds the persons' IDs."
            if ids.title
            else "The first column holds the persons' IDs."
        )
    items = _item_columns(
        [column for column in columns if column is not ids and column.title not in ignored], reading
    )
    codes = _answer_codes(items, reading)

    matrix = np.empty((len(items[0].cells), len(items)), np.int8)
    places = np.full(len(items[0].values), NO_ANSWER, np.int8)
    for place, code in enumerate(codes):
        places[items[0].values == code] = place
    for i, column in enumerate(items):
        matrix[:, i] = places[column.cells]
    persons = [ids.texts[cell] for cell in ids.cells.tolist()] if ids else None
    if turned:
        reading.note(f"Reversed on request: {some(sorted(turned))}.")
    responses = Responses(matrix, codes, [column.title for column in items], persons, reading.notes)
    return usable(responses.reversed(turned) if turned else responses), reading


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
            numeric = [column for column in numeric if not any(column is other for other in odd)]
    if bad := next((column for column in numeric if column.not_whole), None):
        raise InputError(bad.first_bad_cell())
    if not 2 <= len(numeric) <= MOST_ITEMS_FITTED:
        raise InputError(
            f"A test here has 2 to {MOST_ITEMS_FITTED} items, one in each column."
            f" This file has {len(numeric)}."
        )
    numeric = [
        column if column.title else replace(column, title=f"Item {i + 1}") for i, column in enumerate(numeric)
    ]
    if twice := [title for title, times in Counter(column.title for column in numeric).items() if times > 1]:
        raise InputError(f"Two columns are called {some(twice)}. Give each item its own name.")
    return numeric


def _answer_codes(columns: list[Column], reading: Reading) -> list[int]:
    totals = sum((Counter(column.tally) for column in columns), Counter[float]())
    dropped = {code: totals.pop(code) for code in reading.answers.get("missing") or () if code in totals}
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
