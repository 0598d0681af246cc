"""Read persons × items, and tell answers from IDs, background columns and stray codes."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.responses import NO_ANSWER, Progress, Responses, quietly
from ..errors import InputError
from ..numerals import quoted
from .cells import Source, sheets_of
from .entries import MOST_CATEGORIES, Reading, some
from .response_columns import Column, read_columns
from .table import key_of

RESPONSE_MEGABYTES = 100
MOST_ITEMS = 500
_ID_TITLE = re.compile(
    r"(person|subject|respondent|response|participant|student|pupil|candidate|case|user)?(id|nr|no|number|name)?"
)
_BACKGROUND = re.compile(
    r"(age|sex|gender|male|female|group|grade|class|school|year|country|region|education|income|condition|wave|booklet|form|weight"
    r"|total|sum|score|alter|geschlecht|edad|sexo|sexe|leeftijd|geslacht)(score|years?|group|id|code|level)?"
)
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
        "ignore": ignore,
        "missing": missing,
        "reverse": reverse,
        "odd_columns": odd_columns,
        "stray_codes": stray_codes,
        "first_row": first_row,
    }
    return open_responses(path, answers)[0]


def open_responses(
    source: Source, answers: Mapping[str, Any], progress: Progress = quietly
) -> tuple[Responses, Reading]:
    reading = Reading(answers)
    sheet = next((sheet for sheet in sheets_of(source, RESPONSE_MEGABYTES) if sheet.head), None)
    if sheet is None:
        raise InputError("The file is empty.")
    reading.note(sheet.remark)
    columns = read_columns(sheet, reading, progress)
    progress(1, "Checking the columns")
    ignored, turned = (set(answers.get(keyword) or ()) for keyword in ("ignore", "reverse"))
    if strangers := sorted((ignored | turned) - {column.title for column in columns}):
        raise InputError(f"The file has no column {some(strangers)}.")
    if ignored:
        reading.note(f"Left out on request: {some(sorted(ignored))}.")
    ids = next((column for column in columns if _is_id(column, column is columns[0])), None)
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


def _is_id(column: Column, is_first: bool) -> bool:
    key = key_of(column.title)
    if _ID_TITLE.fullmatch(key) and (key or is_first) and column.filled:
        return bool(key) or len(np.unique(column.cells)) > min(MOST_CATEGORIES, len(column.cells) - 1)
    could_be = np.inf in column.tally or (len(column.tally) > MOST_CATEGORIES and not column.not_whole)
    return could_be and len(np.unique(column.cells)) == len(column.cells) > 2


def _usual_codes(columns: list[Column]) -> list[float]:
    """The codes that at least half of the columns use."""
    uses = Counter(
        code for column in columns if len(column.tally) <= MOST_CATEGORIES for code in column.tally
    )
    return sorted(code for code, times in uses.items() if 2 * times >= len(columns)) or sorted(uses) or [0]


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
    usual = _usual_codes(numeric)

    def is_odd(column: Column) -> bool:
        outside = sum(times for code, times in column.tally.items() if not usual[0] <= code <= usual[-1])
        return bool(
            not column.title
            or _BACKGROUND.fullmatch(key_of(column.title))
            or len(column.tally) > min(MOST_CATEGORIES, 2 * len(usual) + 4)
            or (2 * outside > column.filled and usual[0] not in column.tally)
            or 4 * column.not_whole > column.filled
        )

    if odd := [column for column in numeric if is_odd(column)]:
        titles = some([column.title or "(no title)" for column in odd])
        if (
            reading.choose("odd_columns", _COLUMN_OPTIONS, f"These columns do not look like items: {titles}.")
            == "drop"
        ):
            reading.note(f"Left out as not being items: {titles}.")
            numeric = [column for column in numeric if not any(column is other for other in odd)]
    if bad := next((column for column in numeric if column.not_whole), None):
        raise InputError(bad.first_bad_cell())
    if not 2 <= len(numeric) <= MOST_ITEMS:
        raise InputError(
            f"A test here has 2 to {MOST_ITEMS} items, one in each column. This file has {len(numeric)}."
        )
    numeric = [
        column if column.title else replace(column, title=f"Item {i + 1}") for i, column in enumerate(numeric)
    ]
    if twice := [title for title, times in Counter(column.title for column in numeric).items() if times > 1]:
        raise InputError(f"Two columns are called {some(twice)}. Give each item its own name.")
    return numeric


def _strays(totals: Counter[float], usual: list[float]) -> list[float]:
    """Codes cut off from the main run of codes, below zero on their own, or almost never used."""
    runs: list[list[float]] = []
    for code in sorted(totals):
        joins = runs and (code - runs[-1][-1] == 1 or (code - runs[-1][-1] == 2 and code != 9))
        runs[-1].append(code) if joins else runs.append([code])
    main = max(runs, key=lambda run: (len(run) > 1, sum(totals[code] for code in run)))
    centred = main[0] == -main[-1] and len(main) > 3
    return [
        code
        for code in sorted(totals)
        if code not in main
        or (code < 0 and not centred)
        or (not usual[0] <= code <= usual[-1] and totals[code] <= max(2, totals.total() / 2000))
    ]


def _answer_codes(columns: list[Column], reading: Reading) -> list[int]:
    totals = sum((Counter(column.tally) for column in columns), Counter[float]())
    dropped = {code: totals.pop(code) for code in reading.answers.get("missing") or () if code in totals}
    if strays := _strays(totals, _usual_codes(columns)) if totals else []:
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


def usable(responses: Responses) -> Responses:
    """Leave out the items that tell nothing, and note all that a fit will do with the rest."""
    notes, varied = list(responses.notes), (responses.counts > 0).sum(axis=1) > 1
    if not varied.all():
        notes.append(
            f"Everyone gave the same answer to {some(np.array(responses.items)[~varied].tolist())},"
            " so they were left out."
        )
        responses = replace(
            responses, answers=responses.answers[:, varied], items=np.array(responses.items)[varied].tolist()
        )
    if len(responses.items) < 2:
        raise InputError("Fewer than two items got differing answers, so there is nothing to fit.")
    notes.append(
        f"The codes run from {responses.codes[0]} to {responses.codes[-1]}; a higher code is a higher answer."
    )
    skipped: dict[str, list[str]] = {}
    for name, used in zip(responses.items, responses.used_codes, strict=True):
        if (
            unused := [
                str(code)
                for code in range(responses.codes[0], min(used[-1], used[0] + 40))
                if code not in used
            ][:8]
            if used[0] - responses.codes[0] < 40
            else []
        ):
            skipped.setdefault(", ".join(unused), []).append(name)
    for codes, names in list(skipped.items())[:6]:
        where = "any item" if len(names) == len(responses.items) else some(names)
        notes.append(
            f"Nobody chose {codes} on {where}. That category was left out; the others keep their labels."
        )
    if gaps := responses.answers.size - int(responses.counts.sum()):
        notes.append(f"{gaps:,} answers are missing. They are skipped, not scored as wrong.")
    if silent := int((~responses.answered).sum()):
        notes.append(f"Persons without any answer ({silent:,}) are not fitted and get no score.")
    return replace(responses, notes=notes)
