"""Tables in which a row is not one person."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..columns import Column, Table, check_size, in_order_of_appearance
from ..errors import InputError
from ..numerals import quoted
from .responses import NO_ANSWER


def _distinct(column: Column, texts: Sequence[str]) -> tuple[Array, list[str]]:
    """Each row's place among the `texts` that the column uses, or `NO_ANSWER`; and those texts."""
    rows, used = in_order_of_appearance(column.cells)
    known: dict[str, int] = {}
    places = [known.setdefault(texts[x], len(known)) if texts[x] else NO_ANSWER for x in used.tolist()]
    return np.array(places)[rows], list(known)


def widened(table: Table, long: Sequence[str], kept: Collection[str], marks: Collection[str]) -> Table:
    """One row for each person, from one row for each answer. The `marks`, such as Na, are answers."""
    titled = {column.title: column for column in table.columns}
    person, item, answer = (titled[title] for title in long)
    who, ids = _distinct(person, person.texts)
    what, names = _distinct(item, item.texts)
    is_answer = ~np.isnan(answer.with_answers(marks).values[answer.cells])
    if (unplaced := is_answer & ((who < 0) | (what < 0))).any():
        raise InputError(f"{answer.cell_of(int(unplaced.argmax()))}, but the row names no person or no item.")
    check_size(len(ids), len(names))
    given, rows = np.flatnonzero(is_answer), np.full((len(names), len(ids)), -1, np.int32)
    if answer.declared_missing is not None:
        declared = np.flatnonzero((answer.cells == answer.declared_missing) & (who >= 0) & (what >= 0))
        rows[what[declared], who[declared]] = declared
    rows[what[given], who[given]] = given
    if (twice := given[rows[what[given], who[given]] != given]).size:
        first, second = answer.row_names[[twice[0], rows[what[twice[0]], who[twice[0]]]]]
        raise InputError(
            f"Rows {first} and {second} both hold one person's answer to {quoted(names[what[twice[0]]])}."
            " Keep one of them, or give each occasion its own ID."
        )
    persons = table.take(np.flatnonzero(who >= 0)[np.unique(who[who >= 0], return_index=True)[1]])
    texts, values = [*answer.texts, ""], np.append(answer.values, np.nan)
    cells = np.append(answer.cells, len(answer.texts)).astype(np.min_scalar_type(len(texts)))
    row_names = persons.columns[0].row_names
    items = [
        replace(answer, title=title, cells=cells[own], texts=texts, values=values, row_names=row_names)
        for title, own in zip(names, rows, strict=True)
    ]
    return Table([*(x for x in persons.columns if x.title in kept), *items], persons.index)


def repeated(table: Table, counts: Column) -> Table:
    """One row for each person, from one row for each pattern of answers."""
    times = counts.values[counts.cells]
    is_blank = np.logical_and.reduce([np.isnan(x.values)[x.cells] for x in table.columns])
    times[is_blank] = 0
    if (bad := ~np.isfinite(times) | (times < 0) | (times != np.round(times))).any():
        raise InputError(f"{counts.cell_of(int(bad.argmax()))}. A count of persons is a whole number from 0.")
    check_size(int(times.clip(0, 1e9).sum()), len(table.columns))
    if not times.any():
        raise InputError(f"The counts in {quoted(counts.title)} are all 0, so there are no persons.")
    return table.take(np.repeat(np.arange(len(times)), times.astype(int)))
