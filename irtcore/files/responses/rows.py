"""Which rows of a table are no persons: titles, statistics, remarks, and those that the user names."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from ...columns import Column, Marking, Table
from ...errors import InputError
from ...numerals import quoted, some
from ...reading import Reading
from ...scoring.absences import ABSENT
from ..table import key_of
from .header import KEY_OF_A_VERSION
from .statistics import rows_of_statistics

_FULL_MARKS = re.compile(
    "(max(imum)?|possible|full)(points|score|marks?)|maximum|(points|marks)(possible|available)?|outof"
    "|(max(imale?)?|mögliche|erreichbare|höchst|volle)(punkte|punktzahl|be)"
)
_LIMITS = re.compile(f"{_FULL_MARKS.pattern}|(overall|group|class)average")
_SUMMARIES = re.compile("total|sum|summe|mean|average|mittelwert")
_ON_THE_SCALE = re.compile("min(imum)?|max|median|mode|range|n?missing|omitted|blanks?|n|count|sd")
"""The labels of statistics whose values a person could have too."""
_ROWS_AT_AN_EDGE = 30
_LABEL_COLUMNS = 3
_NOT_IN_LABELS = bytes(x for x in range(256) if not bytes([x]).isalnum() and x != ord("\n"))


def places_of(table: Table, names: Collection[str]) -> list[int]:
    """Where the rows are that messages call so."""
    if not names:
        return []
    known = table.columns[0].row_names
    if known.dtype.kind in "iu":
        places = np.flatnonzero(np.isin(known, [int(x) for x in names if re.fullmatch(r"-?\d{1,18}", x)]))
    else:
        places = np.flatnonzero([str(name) in names for name in known])
    if strangers := set(names) - set(map(str, known[places])):
        raise InputError(
            f"There is no row {some(sorted(strangers))}. They run from {known[0]} to {known[-1]}."
        )
    return list(places.tolist())


def row_called(table: Table, text: str) -> str:
    """What messages call the row with this number, or else the one that holds this text, such as an ID."""
    if re.fullmatch(r"[1-9]\d{0,8}", text) and int(text) in table.columns[0].row_names:
        return text
    wanted, rows = text.casefold(), set[int]()
    for column in table.columns:
        if places := [place for place, own in enumerate(column.texts) if own.casefold() == wanted]:
            rows.update(np.flatnonzero(np.isin(column.cells, places)).tolist())
    if not rows:
        raise InputError(f"None of the persons has {quoted(text)} as the row's number or as the ID.")
    if len(rows) > 1:
        raise InputError(f"Rows {_listed(table, sorted(rows))} hold {quoted(text)}. Give the number of one.")
    return str(table.columns[0].row_names[rows.pop()])


def _texts(table: Table, row: int) -> dict[Column, str]:
    """The row's cells that are not empty."""
    return {x: text for x in table.columns if (text := x.texts[x.cells[row]])}


def _label_column(table: Table, row: int) -> Column:
    """Where a row says what it is. In a numbered list, that is under Name, and its number is empty."""
    first = table.row_labels
    later = (x for x in table.columns[:_LABEL_COLUMNS] if x.values[x.cells[row]] == np.inf)
    return first if first.texts[first.cells[row]] else next(later, first)


def _label(table: Table, row: int) -> str:
    column = _label_column(table, row)
    return key_of(column.texts[column.cells[row]])


def _repeated_titles(table: Table) -> list[int]:
    """Files put end to end repeat their header. But a person may answer A, B, C to items A, B, C."""
    titled, matches = [x for x in table.columns if x.title], np.zeros(len(table.index), np.int16)
    for column in titled:
        if column.title in column.texts:
            matches += np.array([text == column.title for text in column.texts])[column.cells]
    rows: list[int] = np.flatnonzero(matches > max(1, len(titled) / 2)).tolist()
    if not rows or len(rows) == len(table.index):
        return []
    repeated = {x.title for x in titled if x.texts[x.cells[rows[0]]] == x.title}
    answers = {x.texts[place] for x in table.without(rows).columns for place in x.used}
    return [] if repeated <= answers else rows


def _has_no_words(columns: Sequence[Column], row: int) -> bool:
    """A remark in brackets, such as (read only), is none."""
    return all(x.values[x.cells[row]] != np.inf or x.texts[x.cells[row]][0] == "(" for x in columns)


def _rows_labelled(column: Column, labels: Sequence[re.Pattern[str]]) -> list[list[int]]:
    """For each kind of label, the rows whose cell is one. A million names are searched as one text."""
    plain = "\n".join(["", *column.texts, ""]).encode().lower().translate(None, _NOT_IN_LABELS)
    # Letters such as ö drop out of both the text and the labels.
    sought = f"\n(?:{'|'.join(x.pattern for x in labels)})(?=\n)".encode("ascii", "ignore")
    found = re.finditer(sought, plain)
    starts = [0, *(match.start() for match in found)]
    likely = list(accumulate(plain.count(b"\n", *span) for span in pairwise(starts)))
    places = ([x for x in likely if label.fullmatch(key_of(column.texts[x]))] for label in labels)
    return [np.flatnonzero(np.isin(column.cells, own)).tolist() for own in places]


def _labelled_summaries(table: Table) -> list[int]:
    """Sum is a surname too, and Average an answer. Such a row goes only if its numbers are nobody else's."""
    first = table.row_labels
    others = [column for column in table.columns if column is not first]
    limits, suspects = _rows_labelled(first, [_LIMITS, _SUMMARIES])
    edges = {*range(len(table.index))[:_ROWS_AT_AN_EDGE], *range(len(table.index))[-_ROWS_AT_AN_EDGE:]}
    limits += [x for x in edges - {*limits} if _LIMITS.fullmatch(_label(table, x))]
    rows = [x for x in limits if _has_no_words([y for y in others if y is not _label_column(table, x)], x)]
    if suspects:
        foreign, filled = np.zeros((2, len(suspects)), int)
        for column in others:
            values = column.values[column.cells[suspects]]
            usual = column.values[np.unique(np.delete(column.cells, suspects))]
            foreign += np.isfinite(values) & ~np.isin(values, usual)
            filled += ~np.isnan(values)
        rows += np.array(suspects)[2 * foreign > filled].tolist()
    return rows


def _is_only_word(column: Column, row: int) -> bool:
    words = np.flatnonzero(column.values == np.inf)
    return words.tolist() == [column.cells[row]] and np.count_nonzero(column.cells == words[0]) == 1


def _holds_units(table: Table) -> bool:
    """Whether the first row has only dashes, or words such as "points" above numbers, and names nobody."""
    texts, first = _texts(table, 0), table.row_labels
    words = {x: text for x, text in texts.items() if key_of(text) and not np.isnan(x.values[x.cells[0]])}
    if (
        len(texts) < 2
        or table.names
        or any(KEY_OF_A_VERSION.fullmatch(key_of(text)) for text in words.values())
    ):
        return False
    if any(map(ABSENT.fullmatch, texts.values())):
        return False
    if words:
        return len(words) > 1 and all(len(text) > 1 and _is_only_word(x, 0) for x, text in words.items())
    return len(first.texts) >= len(table.index) > 7  # Everyone else has an ID.


def _is_remark(table: Table, row: int, is_set_off: bool) -> bool:
    """Whether a row is one text that cannot be the name or the answer of somebody who gave nothing else."""
    if len(texts := _texts(table, row)) != 1 or len(table.columns) < 3:
        return False
    ((column, text),) = texts.items()
    if column.values[column.cells[row]] != np.inf or column is not table.columns[0]:
        return False
    above = [column.texts[x] for x in column.cells[: min(row // 2 + 1, 1000)].tolist()]
    is_a_sentence = ":" in text or len(text.split()) > 4
    is_longer = is_a_sentence and len(text.split()) > max(len(each.split()) for each in above)
    is_among_numbers = np.isfinite(column.values[column.cells[: row // 2 + 1]]).all()
    return bool(is_set_off or is_longer or is_among_numbers or not text[0].isalnum())


def _margin(table: Table, rows: Sequence[int], found: Collection[int], is_foot: bool) -> list[int]:
    """The `rows` from an edge to the nearest person, if they hold a remark or any that were `found`."""
    margin = list[int]()
    inmost = max((i for i, row in enumerate(rows) if row in found), default=-1)
    for i, row in enumerate(rows):
        label = _label(table, row)
        # Max is a name too, so it counts only among the statistics, and not next to the persons.
        is_statistic = _ON_THE_SCALE.fullmatch(label) and inmost >= 0 and (i < inmost or len(label) > 3)
        is_remark = is_foot and _is_remark(table, row, i < inmost)
        if row in found or is_statistic or is_remark or not _texts(table, row):
            margin.append(row)
        else:
            break
    return margin if any(_texts(table, row) for row in margin) else []


def _no_persons(table: Table) -> set[int]:
    rows = range(len(table.index))
    top, foot = (order[: min(_ROWS_AT_AN_EDGE, len(rows) // 2)] for order in (rows, rows[::-1]))
    doubtful = [row for row in (*top, *foot) if _ON_THE_SCALE.fullmatch(_label(table, row))]
    found = {*_labelled_summaries(table), *rows_of_statistics(table, doubtful), *[0] * _holds_units(table)}
    return {*found, *_margin(table, top, found, False), *_margin(table, foot, found, True)}


def _listed(table: Table, rows: Sequence[int]) -> str:
    return ", ".join(map(str, table.columns[0].row_names[rows[:5]])) + ", …" * (len(rows) > 5)


def _tell(table: Table, rows: Iterable[int], reading: Reading) -> None:
    filled = [row for row in rows if _texts(table, row)]
    # The notes are stored and go into reports, so they only count: a row's label could be a person's ID.
    reading.note(f"Rows that are no persons, and were left out: {len(filled):,}." * bool(filled))
    if len(filled) > 2:
        reading.cautions.append(f"Rows {_listed(table, filled)} are no persons, and were left out.")
        return
    for row in filled:
        place = (labels := _label_column(table, row)).cells[row]
        label = f", {quoted(labels.texts[place])}," if labels.values[place] == np.inf else ""
        reading.cautions.append(f"Row {labels.row_names[row]}{label} is no person and was left out.")


def rows_to_leave_out(table: Table, reading: Reading) -> set[int]:
    """The places of the rows that are no persons. Each that the user has not named is told of."""
    dropped, kept = (set(places_of(table, reading.texts(keyword))) for keyword in ("drop_rows", "keep_rows"))
    titles = _repeated_titles(table)
    others = np.delete(np.arange(len(table.index)), titles)
    found = set(others[sorted(_no_persons(table.without(titles)))].tolist()) - kept - dropped
    if titles := sorted(set(titles) - kept - dropped):
        reading.caution(
            f"The header is repeated in row {_listed(table, titles)}, which is no person and was left out."
        )
    _tell(table, sorted(found), reading)
    reading.note(f"Rows left out on request: {len(dropped):,}." * bool(dropped))
    return {*titles, *found, *dropped}


def persons_of(table: Table, left_out: Collection[int]) -> Table:
    """The other rows. One of full marks among those that are left out says what each question is worth."""
    if len(left_out) == len(table.index):
        raise InputError("The table has no persons.")
    stated = (
        x for x in sorted(left_out) if _FULL_MARKS.fullmatch(label := _label(table, x)) or label == "max"
    )
    row, persons = next(stated, None), table.without(sorted(left_out))
    if row is None:
        return persons
    worths = [float(x.values[x.cells[row]]) for x in table.columns]
    # Among statistics, the maximum is the highest answer that was given.
    if _label(table, row).startswith("max") and any(_label(table, x).startswith("min") for x in left_out):
        return persons
    columns = [
        replace(column, marking=Marking(worth)) if 0 < worth < np.inf else column
        for column, worth in zip(persons.columns, worths, strict=True)
    ]
    return replace(persons, columns=columns)
