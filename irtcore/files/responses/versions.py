"""The versions of a test that have a key each, in columns beside the answers or in rows of their own."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...columns import Column, Table, in_order_of_appearance
from ...errors import InputError
from ...numerals import quoted, some
from ...reading import Reading
from ...texts import is_missing
from ..table import key_of
from .header import KEY_OF_A_VERSION
from .marking import marked, marks_by_key

VERSION_TITLE = re.compile(
    "(key|test|exam|quiz|paper)?(version|form|booklet|variante?)(id|no|code)?|key|testheft"
)
MOST_VERSIONS = 40


def _names(column: Column) -> Array:
    return np.array([column.answer(place) for place in range(len(column.texts))], object)[column.cells]


def _titled(table: Table) -> list[Column]:
    return [
        x for x in table.columns if VERSION_TITLE.fullmatch(key_of(x.title)) and 1 < x.n_used <= MOST_VERSIONS
    ]


def _tell(versions: Array, reading: Reading) -> Array:
    names = sorted(set(versions.tolist()) - {""})
    reading.caution(
        f"The test has {len(names)} versions, each scored by its own key. A question is taken to be the same"
        " in all of them."
    )
    return versions


def versions_of(table: Table, keys: Sequence[Column], reading: Reading, must_differ: bool) -> Array | None:
    """Each person's version, if the `keys` differ between persons, or if the keys `must_differ`."""
    varied = [x for x in keys if sum(bool(x.answer(place)) for place in x.used) > 1]
    if not varied and (keys or not must_differ):
        return None
    if titled := _titled(table):
        return _tell(_names(titled[0]), reading)
    if not varied:
        return None
    rows = np.column_stack([column.cells for column in varied])
    places, distinct = in_order_of_appearance(np.unique(rows, axis=0, return_inverse=True)[1].ravel())
    if len(distinct) > min(MOST_VERSIONS, len(rows) / 3):
        return None
    names = np.array([str(number + 1) for number in range(len(distinct))], object)[places]
    return _tell(np.where(np.logical_and.reduce([x.is_empty for x in varied]), "", names), reading)


def _key_rows(table: Table) -> dict[int, str]:
    """The rows that are labelled as keys, each with the version that its label names, if it names one."""
    for column in (table.row_labels, *table.columns[:6]):
        if 2 * len(column.texts) > len(column.cells) > 7 and len(column.cells) < 100_000:
            labels = {
                place: found
                for place, text in enumerate(column.texts)
                if (found := KEY_OF_A_VERSION.fullmatch(key_of(text)))
            }
            rows = np.flatnonzero(np.isin(column.cells, list(labels))).tolist()
            if 1 < len(rows) <= min(MOST_VERSIONS, len(column.cells) / 4):
                return {row: (x := labels[column.cells[row]])["after"] or x["before"] or "" for row in rows}
    return {}


def _version_column(table: Table, rows: dict[int, str]) -> tuple[Column, dict[str, int]] | None:
    """The column that gives each person one of the keys, and the row of each version's key."""
    titled = _titled(table)
    for column in [*titled, *(x for x in table.columns[:6] if x.n_used <= len(rows) + 1)]:
        names = [name.lower() for name in _names(column)]
        keys = {names[row] or label: row for row, label in rows.items()}
        others = {name for row, name in enumerate(names) if row not in rows} - {""}
        if len(keys) == len(rows) and others and (others == keys.keys() or column in titled):
            return (column, keys) if others & keys.keys() else None
    return None


def with_keys_of_versions(table: Table, reading: Reading) -> Table:
    """The table with each person marked by her version's key, if several rows are keys. Those rows go."""
    if (isinstance(key := reading.answers.get("key"), str) and key == "none") or not (
        rows := _key_rows(table)
    ):
        return table
    if not (found := _version_column(table, rows)):
        # Key is a surname too, and a key may stand both above and below the persons.
        if any(rows.values()) or _titled(table):
            named = ", ".join(str(table.columns[0].row_names[row]) for row in rows)
            raise InputError(
                f"Rows {named} hold keys, but nothing tells whose they are. Fill a column titled Version,"
                " for the keys and for each person."
            )
        return table
    column, row_of = found
    persons = np.delete(np.arange(len(table.index)), list(rows))
    versions = _names(column)[persons]
    key_rows = np.array([row_of.get(name.lower(), -1) for name in versions])
    joined = []
    for whole, own in zip(table.columns, (taken := table.take(persons)).columns, strict=True):
        keys = [whole.texts[whole.cells[row]] for row in rows]
        is_label = any(KEY_OF_A_VERSION.fullmatch(key_of(key)) for key in keys)
        is_given = any(key in {own.texts[place] for place in own.used} for key in keys)
        if whole is column or is_label or all(map(is_missing, keys)) or not (is_given or len(keys[0]) == 1):
            joined.append(own)
            continue
        if (lost := (key_rows < 0) & ~own.is_empty).sum() and (own.values[own.cells[lost]] == np.inf).any():
            lacking = [x for x in np.flatnonzero(lost).tolist() if len(own.texts[own.cells[x]]) == 1]
            if lacking:
                raise InputError(
                    f"Row {own.row_names[lacking[0]]} has answers, but no key for its {quoted(column.title)}."
                    f" There are keys for {some(sorted(row_of))}. Correct it, or leave the row out."
                )
        own_keys = replace(own, cells=np.where(key_rows < 0, 0, whole.cells[key_rows]))
        full = own.marking.full if own.marking and own.marking.full else 1
        joined.append(marked(own.title, own, marks_by_key(own, own_keys, full), full, own_keys, versions))
    _tell(versions, reading)
    return replace(taken, columns=joined)
