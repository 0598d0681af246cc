"""A table of answers, each column held as places in a list of its distinct cells."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .arrays import Array
from .errors import InputError
from .limits import MOST_CELLS, MOST_DISTINCT_CELLS, MOST_PERSONS
from .numerals import as_number, quoted, some, write_number
from .texts import MISSING, clean, folded

if TYPE_CHECKING:
    import pandas as pd

_NAMED_VALUES = {"true": 1.0, "false": 0.0} | dict.fromkeys(MISSING, np.nan)
_DIGIT, _SIGN, _OTHER = 1, 2, 4
_BYTE_KINDS = bytes(
    0 if x == ord("\n") else _DIGIT if x in b"0123456789" else _SIGN if x in "+-−–.,eE".encode() else _OTHER
    for x in range(256)
)


def cell_value(text: str) -> float:
    """A cell's number; NaN if it is missing, and infinite if it is text."""
    if (number := _NAMED_VALUES.get(text.lower())) is None and not text[0].isalpha():
        number = as_number(text)
    return np.inf if number is None else number


def cell_values(texts: Sequence[str]) -> Array:
    """The `cell_value` of each of some clean texts. A million IDs are told by the kinds of their bytes."""
    kinds = np.frombuffer("\n".join([*texts, ""]).encode().translate(_BYTE_KINDS), np.uint8)
    ends = np.flatnonzero(kinds == 0)
    lengths = np.diff(ends, prepend=-1) - 1
    found, values = np.bitwise_or.reduceat(kinds, ends - lengths), np.full(len(texts), np.inf)
    is_open = (found < _OTHER) | ((found & _DIGIT == 0) & (lengths <= max(map(len, _NAMED_VALUES))))
    is_plain = is_open & (found & _DIGIT > 0) & (lengths < 100)
    with suppress(ValueError):  # Such as a decimal comma or a date.
        numbers = np.array(list(compress(texts, is_plain.tolist())), float)
        values[is_plain], is_open = np.where(np.isfinite(numbers), numbers, np.inf), is_open & ~is_plain
    values[is_open] = [cell_value(texts[i]) for i in np.flatnonzero(is_open).tolist()]
    return values


def meaning(text: str) -> str:
    """One spelling for the cells that say the same, such as 1 and 1,00 or Yes and yes."""
    value = cell_value(text := clean(text))
    return write_number(value) if np.isfinite(value) else folded(text)


def check_size(persons: int, columns: int, different: int = 0) -> None:
    if persons > MOST_PERSONS or persons * columns > MOST_CELLS or different > MOST_DISTINCT_CELLS:
        raise InputError(
            f"This table is past the limit of {MOST_PERSONS:,} persons, {MOST_CELLS:,} cells or"
            f" {MOST_DISTINCT_CELLS:,} different values."
        )


def check_different(titles: Iterable[str]) -> None:
    if twice := [title for title, times in Counter(titles).items() if times > 1]:
        raise InputError(f"Two columns are called {some(twice)}. Give each item its own name.")


def in_order_of_appearance(values: Array) -> tuple[Array, Array]:
    """Each value's place among the distinct ones, and those."""
    distinct, first, places = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order).astype(np.min_scalar_type(len(order)))[places], distinct[order]


def rows_alike(texts: Sequence[str]) -> Array:
    """Where the texts are that may recur, since their hashes do. That is far sooner found than a set."""
    hashes = np.fromiter(map(hash, texts), np.intp, len(texts))
    ranked = np.sort(hashes)
    return np.flatnonzero(np.isin(hashes, ranked[1:][ranked[1:] == ranked[:-1]]))


class Marking(NamedTuple):
    """What a file says of how a question was marked."""

    full: float | None
    """What it is worth. A question that is worth 0 is no part of the test."""
    key: tuple[str, ...] = ()
    """The right options, if the column holds options. Otherwise it holds the marks."""
    points: Array | None = None
    """For each place in a column of options, the marks that it got."""
    versions: Sequence[str] = ()
    """For each such place, the version of the test, if the versions have a key each."""


@dataclass(frozen=True, eq=False)
class Column:
    title: str
    cells: Array
    """For each person, a place in `texts` and `values`."""
    texts: list[str]
    values: Array
    row_names: Array
    """What messages call each person's row."""
    labels: Mapping[float, str] = field(default_factory=dict)
    """What its codes stand for, if the file says so."""
    declared_missing: int | None = None
    """The place of the cells whose code the file declares as missing."""
    marking: Marking | None = None

    @classmethod
    def of(cls, title: str, codes: Array, written: Sequence[str], row_names: Array) -> "Column":
        """A column from each person's place in a list of `written` cells, which columns may share."""
        places, used = in_order_of_appearance(codes)
        return cls.of_distinct(title, places + 1, ["", *(written[code] for code in used.tolist())], row_names)

    @classmethod
    def of_distinct(cls, title: str, places: Array, written: list[str], row_names: Array) -> "Column":
        """A column from each person's place in its own list of cells, which starts with an empty one."""
        # A million IDs are cleaned much sooner as one text.
        together = "|".join(written) + "|"
        has_stray_spaces = " " in together and any(x in together for x in ("  ", "| ", " |"))
        texts = written if together.isprintable() and not has_stray_spaces else list(map(clean, written))
        return cls(title, places, texts, cell_values(texts), row_names)

    @cached_property
    def counts(self) -> Array:
        """How often each place occurs."""
        if len(self.texts) > 16 or len(self.cells) < 5000:
            return np.bincount(self.cells, minlength=len(self.texts))
        return np.array([np.count_nonzero(self.cells == place) for place in range(len(self.texts))])

    @property
    def n_used(self) -> int:
        return int(np.count_nonzero(self.counts))

    @cached_property
    def used(self) -> dict[int, int]:
        """The same for the places that occur. The items of a long table share a list of all its cells."""
        if len(self.texts) > 5000:
            places, counts = np.unique_counts(self.cells)
        else:
            places, counts = np.flatnonzero(self.counts), self.counts[self.counts > 0]
        return dict(zip(places.tolist(), counts.tolist(), strict=True))

    @cached_property
    def tally(self) -> dict[float, int]:
        """How often each number occurs. Text counts as infinity."""
        tally: dict[float, int] = defaultdict(int)
        for value, times in zip(self.values[list(self.used)].tolist(), self.used.values(), strict=True):
            if value == value:
                tally[value] += times
        return dict(tally)

    def answer(self, place: int) -> str:
        """A cell as it is shown and compared: 1 for 1,00, True for TRUE, and nothing for NA."""
        text, value = self.texts[place], self.values[place]
        if not np.isfinite(value):
            return text if value == np.inf else ""
        return text.capitalize() if _NAMED_VALUES.get(text.lower()) == value else write_number(value)

    def with_answers(self, marks: Collection[str]) -> "Column":
        """The column in which these marks, such as Na or -, are answers."""
        if not marks:
            return self
        return replace(self, values=np.where([text in marks for text in self.texts], np.inf, self.values))

    def with_declared_missing(self, is_declared: Array) -> "Column":
        """The column in which these persons' cells hold no answer, and yet are not empty."""
        place = len(self.texts)
        cells = self.cells.astype(np.min_scalar_type(place))
        cells[is_declared] = place
        values = np.append(self.values, np.nan)
        return replace(self, cells=cells, texts=[*self.texts, ""], values=values, declared_missing=place)

    @property
    def is_empty(self) -> Array:
        """Whether each person's cell is empty, or holds a mark such as NA. Only these may count as wrong."""
        places = np.isnan(self.values)
        if self.declared_missing is not None:
            places[self.declared_missing] = False
        return places.take(self.cells)

    def take(self, rows: Array) -> "Column":
        return replace(self, cells=self.cells[rows], row_names=self.row_names[rows])

    def recoded(self, meanings: Mapping[int, int]) -> Array:
        """Each person's cell as the small number that `meanings` gives for its place."""
        table = np.zeros(len(self.texts), np.int8)
        table[list(meanings)] = list(meanings.values())
        return table.take(self.cells)

    def cell_of(self, person: int) -> str:
        """The start of a sentence on one person's cell."""
        text = quoted(self.texts[self.cells[person]])
        return f"Row {self.row_names[person]}, column {quoted(self.title)}, holds {text}"


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    index: "pd.Index | Array"
    """What results are indexed by, unless a column holds the IDs: a DataFrame's index, or rows from 1."""
    names: Column | None = None
    """The index, if it holds the IDs."""

    @property
    def row_labels(self) -> Column:
        """Where a row that is no person says what it is."""
        return self.names or self.columns[0]

    def take(self, rows: Array) -> "Table":
        taken = self.columns[0].row_names[rows]  # One copy for all the columns.
        columns = [replace(column, cells=column.cells[rows], row_names=taken) for column in self.columns]
        return Table(columns, self.index[rows], self.names and self.names.take(rows))

    def without(self, rows: Sequence[int]) -> "Table":
        return self.take(np.delete(np.arange(len(self.index)), rows)) if rows else self
