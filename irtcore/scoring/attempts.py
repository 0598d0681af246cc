"""Keep one row for each person who has several."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..columns import Column, rows_alike
from ..numerals import quoted
from ..reading import Reading

REPEATS = {"first": "her first attempt counts", "last": "her last attempt counts", "all": "each row counts"}
_MONTHS = ["jan", "feb", "mar|mär", "apr", "may|mai", "jun", "jul", "aug", "sep", "oct|okt", "nov", "dec|dez"]
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?\s*([ap](?=\.?m))?", re.IGNORECASE)


def are_many(repeated: int, persons: int) -> bool:
    """A few repeated IDs are as likely to be slips of the pen."""
    return repeated > 1 and 10 * repeated >= persons


def _moment(text: str, day_first: bool) -> float:
    """A number that rises with the date and time; NaN if the text is no date."""
    clock = _CLOCK.search(text)
    date = text[: clock.start()] if clock else text
    numbers = [int(digits) for digits in re.findall(r"\d{1,4}", date)]
    month = next((k for k, name in enumerate(_MONTHS, 1) if re.search(name, date, re.IGNORECASE)), 0)
    if len(numbers) != 3 - bool(month):
        return np.nan
    if month:
        day, year = sorted(numbers) if max(numbers) > 31 else numbers
    elif numbers[0] > 31:
        year, month, day = numbers
    else:
        day, month, year = numbers if day_first else (numbers[1], numbers[0], numbers[2])
    hour, minute, second = (int(x or 0) for x in clock.groups()[:3]) if clock else (0, 0, 0)
    if clock and clock[4]:
        hour = hour % 12 + 12 * (clock[4].lower() == "p")
    days = (year * 12 + month) * 31 + day
    return ((days * 24 + hour) * 60 + minute) * 60.0 + second if month <= 12 else np.nan


def _times(column: Column) -> Array:
    """Each row's number or moment. 3/4 is read so as to give most dates, and then the shortest span."""
    if np.inf not in column.values:
        return column.values[column.cells]
    readings = [np.array([_moment(text, day_first) for text in column.texts]) for day_first in (True, False)]
    best = min(readings, key=lambda x: (np.isnan(x).sum(), np.fmax.reduce(x) - np.fmin.reduce(x)))
    return best[column.cells]


def person_of_each_row(ids: Sequence[Column]) -> Array:
    """A number that the rows of one person share. A row without any ID is a person by itself."""
    persons, is_nameless = np.zeros(len(ids[0].cells), np.int64), np.ones(len(ids[0].cells), bool)
    for column in ids:
        known: dict[str, int] = {}
        places = np.array([known.setdefault(text, len(known)) for text in column.texts])[column.cells]
        persons = np.unique(persons * len(known) + places, return_inverse=True)[1].astype(np.int64)
        is_nameless &= column.is_empty
    return np.where(is_nameless, -1 - np.arange(len(persons)), persons)


def rows_that_count(
    ids: Sequence[Column], items: Sequence[Column], order: Column | None, repeats: str, reading: Reading
) -> Array | None:
    """The places of the attempts that count, or None for all. A row with answers goes before one without."""
    if any(column.n_used == len(column.cells) and not len(rows_alike(column.texts)) for column in ids):
        return None
    persons = person_of_each_row(ids)
    rows, count = len(persons), len(np.unique(persons))
    if count == rows:
        return None
    found = f"{rows:,} rows have {count:,} different IDs"
    if repeats == "all":
        told = reading.note if reading.answers.get("repeats") else reading.caution
        told(f"{found}. Each row counts as a person.")
        return None
    times = _times(order) if order else np.full(rows, np.nan)
    sign = 1 if repeats == "first" else -1
    is_empty = np.logical_and.reduce([column.is_empty for column in items])
    ranked = np.lexsort((sign * np.arange(rows), np.nan_to_num(sign * times, nan=np.inf), is_empty))
    by = quoted(order.title) if order and not np.isnan(times).all() else "the order of the rows"
    reading.note(f"{found}. Only each person's {repeats} attempt counts, going by {by}.")
    return np.sort(ranked[np.unique(persons[ranked], return_index=True)[1]])


def for_all_her_rows(column: Column, ids: Column) -> Column:
    """What only one of a person's rows says, such as her group at enrolment, holds for the others too."""
    is_empty = np.array([not text for text in column.texts])[column.cells]
    if not is_empty.any() or ids.n_used == len(ids.cells):
        return column
    persons = np.unique(person_of_each_row([ids]), return_inverse=True)[1]
    said = np.full(len(persons), -1)
    said[persons[~is_empty]] = column.cells[~is_empty]
    if (said[persons] != column.cells)[~is_empty].any():
        return column
    return replace(
        column, cells=np.where(said[persons] < 0, column.cells, said[persons]).astype(column.cells.dtype)
    )
