"""As much of a table as it takes to give its columns their roles. It is small, whatever the table's size."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from ...columns import Column, Table, cell_value
from ...limits import MOST_ITEMS_FITTED
from ...numerals import quoted, write_number
from ...scoring.attempts import person_of_each_row
from ...texts import may_be_an_answer
from ..table import key_of
from .excerpt import ShownRow
from .header import ID_TITLE, KEY_LABEL, OCCASION_TITLE, PERSONAL_TITLE
from .top_codes import out_of_line

_SAYS_WHO = re.compile("|".join(x.pattern for x in (ID_TITLE, PERSONAL_TITLE, OCCASION_TITLE)))
_FIRST_ROWS = 7
_ROWS_SAMPLED = 500


@dataclass(frozen=True)
class Profile:
    title: str
    """No other column has it."""
    written_title: str
    first: list[str]
    """Its cells in the first rows."""
    answers: dict[str, int]
    """How often each answer occurs; only the first few, if there are many."""
    different: int
    filled: int
    key: str
    """Its cell in the row that is labelled as a key, or else in the first row."""
    labels: dict[str, str]
    rare: dict[str, str]
    """The row in which each of its rarest answers is first met."""
    marks: dict[str, int]
    """How often each cell such as NA or - occurs, which usually means no answer."""
    names: list[str]
    """Its cells as written, if there are few and the `answers` are not just those: 7.10 names no item 7.1."""
    is_sum: bool = False
    is_summed: bool = False
    """Another column adds it up with its neighbours."""
    full_marks: float | None = None
    own_key: str = ""
    """The right options, if the file gives them with this column. A bar stands between several."""

    @cached_property
    def doubtful_marks(self) -> list[str]:
        return [mark for mark in self.marks if may_be_an_answer(mark, self.words)]

    def with_answers(self, marks: Collection[str]) -> "Profile":
        return replace(self, answers=self.answers | {x: n for x, n in self.marks.items() if x in marks})

    def holding(self, answer: str) -> str:
        """A sentence on where an answer is."""
        title = quoted(self.title)
        where = f"Row {self.rare[answer]}, column {title}," if answer in self.rare else f"The column {title}"
        return f"{where} holds {quoted(answer)}."

    @cached_property
    def numbers(self) -> dict[float, int]:
        values = Counter[float]()
        for text, times in self.answers.items():
            values[cell_value(text)] += times
        return {value: times for value, times in values.items() if np.isfinite(value)}

    @cached_property
    def words(self) -> list[str]:
        return [text for text in self.answers if not np.isfinite(cell_value(text))]

    @cached_property
    def is_worded(self) -> bool:
        """Mostly words, or many such as "1-2" and "4 or more" among its numbers."""
        total, spans = sum(self.answers.values()), [x for x in self.words if x[0].isdigit()]
        return 2 * sum(self.numbers.values()) < total or 10 * sum(self.answers[x] for x in spans) > max(
            total, 20
        )


@dataclass(frozen=True)
class Outline:
    columns: list[Profile]
    rows: int
    row_names: list[str]
    """The names of the first rows."""
    has_ids: bool
    """Whether its index holds IDs."""
    key_row: int | None
    """The place of a row at the top or the foot that is labelled as a key."""
    long: list[str]
    """The columns of a person, an item and an answer, if the table seems to hold one answer in each row."""
    patterns: list[str]
    """The columns of few values, if no two rows agree on them all, as persons' rows would."""
    out_of_line: list[int]
    """Those of the codes 8 and 9 that were given by ordinary persons, and so are no top of a scale."""
    excerpt: list[ShownRow] = field(default_factory=list)
    together: list[tuple[Sequence[str], int]] = field(default_factory=list)
    """Some sets of columns that may name a person together, each with how many persons it names."""


def stem_of(title: str) -> str:
    """What the items of a scale have in common: N for N3, Q1_ for Q1_4, and Trees for Trees [oak]."""
    found = re.fullmatch(r"(.+?)\s*\[.*\]|(.*?)\d+[a-z]?(?:\s*/[\d.,]+)?|(\D*)\d+\W.*", title)
    return (found[1] or found[2] or found[3] or "#") if found else ""


def _sums(columns: Sequence[Column]) -> tuple[list[bool], list[bool]]:
    """Which columns add up a run of others, as totals and subtotals do; and which are in such a run."""
    sample = np.array([column.values[column.cells[:_ROWS_SAMPLED]] for column in columns])
    sample = np.round(np.where(np.abs(sample) < 1e4, sample, 0) * 100).astype(np.int64)
    # Equal columns have equal weighted sums, and others hardly ever.
    marks = sample @ np.random.default_rng(0).integers(1, 2**20, sample.shape[1])
    edges, tops = np.unique(np.append(0, np.cumsum(marks))), sample.max(axis=1)
    usual_top, times = np.median(tops), Counter(marks.tolist())
    are_sums = [
        bool(top > usual_top and np.isin(edges + mark, edges).sum() > times[mark] and sample.shape[1] > 7)
        for mark, top in zip(marks.tolist(), tops, strict=True)
    ]
    running, are_summed = np.append(0, np.cumsum(marks)), np.zeros(len(columns), bool)
    for total in np.flatnonzero(are_sums).tolist():
        for start, end in np.argwhere(running[:, None] + marks[total] == running).tolist():
            are_summed[start:end] |= not start <= total < end
    return are_sums, are_summed.tolist()


def _profile(column: Column, title: str, most: int, key_row: int) -> Profile:
    counts, is_blank = column.counts.copy(), np.isnan(column.values)
    marks = {column.texts[x]: int(counts[x]) for x in np.flatnonzero(counts * is_blank) if column.texts[x]}
    counts[is_blank] = 0
    places = np.flatnonzero(counts)
    is_many = len(places) > most
    answers = Counter[str]()
    for place in places[: 12 if is_many else most].tolist():
        answers[column.answer(place)] += int(counts[place])
    first = [column.texts[place][:60] for place in column.cells[:_FIRST_ROWS].tolist()]
    different, keyed = len(places) if is_many else len(answers), column.cells[key_row]
    key = column.answer(keyed) or column.texts[keyed]
    names = [] if is_many else [*dict.fromkeys(column.texts[x] for x in places), *marks]
    labels = {write_number(code): label for code, label in column.labels.items()}
    rarest = [] if is_many else [x for x in places.tolist() if counts[x] < 3 + len(column.cells) / 100][:8]
    rare = {column.answer(x): str(column.row_names[(column.cells == x).argmax()]) for x in rarest}
    return Profile(
        title,
        column.title,
        first,
        dict(answers),
        different,
        int(counts.sum()),
        key,
        labels,
        rare,
        marks,
        names * (names != [*answers]),
        full_marks=column.marking.full if column.marking else None,
        own_key="|".join(column.marking.key) if column.marking else "",
    )


def _long(table: Table, profiles: list[Profile]) -> list[str]:
    """Two columns whose values recur, and never together; and after them the answers."""
    rows, stems = len(table.index), [stem for x in profiles if (stem := stem_of(x.title))]
    if any(x.full_marks for x in profiles) or rows < 12 or len(profiles) > 8 or len(stems) > len(set(stems)):
        return []
    recurring = [i for i, x in enumerate(profiles) if 1 < x.different <= x.filled / 2]
    for who, what in ((i, j) for i in recurring for j in recurring if i < j < len(profiles) - 1):
        pairs = table.columns[who].cells.astype(np.int64) * (rows + 1) + table.columns[what].cells
        others = [x for x in profiles[what + 1 :] if x.different <= 31]
        if 0 < len(others) <= 2 and len(np.unique(pairs)) > 0.98 * rows:
            first, second = profiles[who], profiles[what]
            if re.match("item|question", first.title, re.IGNORECASE):
                first, second = second, first
            return [first.title, second.title, others[0].title]
    return []


def _patterns(table: Table, profiles: list[Profile]) -> list[str]:
    rows = len(table.index)
    few = [i for i, x in enumerate(profiles) if 1 < x.different <= rows**0.5]
    possible = math.prod(float(profiles[i].different) for i in few)
    # Persons are likeliest to differ if all patterns are equally common.
    if rows > min(possible, 5000) or np.prod(1 - np.arange(rows) / possible) > 0.005:
        return []
    different = set(zip(*(table.columns[i].cells.tolist() for i in few), strict=True))
    return [profiles[i].title for i in few] * (len(different) == rows)


def _is_at_the_foot(table: Table, row: int) -> bool:
    """Whether a row is followed only by empty rows and remarks, which fill one or two cells."""
    filled = sum(~np.isnan(column.values[column.cells[row + 1 :]]) for column in table.columns)
    return int(np.count_nonzero(np.asarray(filled) > min(2, len(table.columns) / 2))) < 2


def _key_row(table: Table) -> int | None:
    """Further from the edges, Key is somebody's name. Said twice in a column, Correct is an answer."""
    rows = range(len(table.index))
    for row in [*rows[:3], *rows[-8:]]:
        for column in (table.row_labels, *table.columns):
            place = column.cells[row]
            holds_names = column is table.row_labels or 2 * len(column.texts) > len(rows) > 7
            if (
                holds_names
                and (row < 3 or _is_at_the_foot(table, row))
                and KEY_LABEL.fullmatch(key_of(column.texts[place]))
                and (column.cells == place).sum() == 1
            ):
                return row
    return None


def _together(columns: Sequence[Column], ids: Sequence[str]) -> list[tuple[Sequence[str], int]]:
    """The `ids`, and each pair of the columns whose titles say who or when, unless one tells all apart."""
    recurring = [x for x in columns if x.title in ids or _SAYS_WHO.fullmatch(key_of(x.title))]
    recurring = [x for x in recurring if 1 < x.n_used < len(x.cells)]
    sets = [*combinations(recurring[:8], 2), tuple(x for x in recurring if x.title in ids)]
    return [([x.title for x in own], len(np.unique(person_of_each_row(own)))) for own in sets if len(own) > 1]


def outline_of(table: Table, ids: Sequence[str] = ()) -> tuple[Table, Outline]:
    """The table with a title of its own for each column, and its outline. The user has named the `ids`."""
    rows, titles = len(table.index), list[str]()
    for number, column in enumerate(table.columns, 1):
        title = column.title or f"Column {number}"
        while title in titles:
            title = f"{title[:110]} ({number})"
        titles.append(title)
    key_row = _key_row(table)
    most = MOST_ITEMS_FITTED if len(titles) <= 60 else 64
    profiles = [
        replace(_profile(column, title, most, key_row or 0), is_sum=is_sum, is_summed=is_summed)
        for column, title, is_sum, is_summed in zip(table.columns, titles, *_sums(table.columns), strict=True)
    ]
    columns = [
        x if x.title == own else replace(x, title=own) for x, own in zip(table.columns, titles, strict=True)
    ]
    row_names = list(map(str, table.columns[0].row_names[:_FIRST_ROWS]))
    outline = Outline(
        profiles,
        rows,
        row_names,
        bool(table.names),
        key_row,
        _long(table, profiles),
        _patterns(table, profiles),
        out_of_line(table.columns),
        together=_together(columns, ids),
    )
    return replace(table, columns=columns), outline
