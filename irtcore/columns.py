"""A column of answers, held as places in a list of its distinct cells."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array
from .errors import InputError
from .limits import MOST_CELLS, MOST_DISTINCT_CELLS, MOST_PERSONS
from .numerals import as_number, quoted, some
from .texts import is_missing

_TRUTH = {"true": 1.0, "false": 0.0}


def cell_value(text: str) -> float:
    """A cell's number; NaN if it is missing, and infinite if it is text."""
    if is_missing(text):
        return np.nan
    number = _TRUTH.get(text.lower(), as_number(text))
    return np.inf if number is None else number


def check_size(persons: int, columns: int, different: int = 0) -> None:
    if persons > MOST_PERSONS or persons * columns > MOST_CELLS or different > MOST_DISTINCT_CELLS:
        raise InputError(
            f"This table is past the limit of {MOST_PERSONS:,} persons, {MOST_CELLS:,} cells or"
            f" {MOST_DISTINCT_CELLS:,} different values."
        )


def check_different(titles: Iterable[str]) -> None:
    if twice := [title for title, times in Counter(titles).items() if times > 1]:
        raise InputError(f"Two columns are called {some(twice)}. Give each item its own name.")


@dataclass(frozen=True, eq=False)
class Column:
    title: str
    cells: Array
    """For each person, a place in `texts` and `values`."""
    texts: list[str]
    values: Array
    row_names: Array
    """What messages call each person's row."""

    @cached_property
    def used(self) -> dict[int, int]:
        """How often each place occurs."""
        if self.cells.max(initial=0) > 5000:
            places, counts = np.unique_counts(self.cells)
        else:
            counts = np.bincount(self.cells)
            places, counts = np.flatnonzero(counts), counts[counts > 0]
        return dict(zip(places.tolist(), counts.tolist(), strict=True))

    @cached_property
    def tally(self) -> dict[float, int]:
        """How often each number occurs. Text counts as infinity."""
        tally: dict[float, int] = defaultdict(int)
        for value, times in zip(self.values[list(self.used)].tolist(), self.used.values(), strict=True):
            if value == value:
                tally[value] += times
        return dict(tally)

    @property
    def filled(self) -> int:
        return sum(self.tally.values())

    @property
    def not_whole(self) -> int:
        return sum(times for value, times in self.tally.items() if not value.is_integer() or abs(value) > 1e9)

    def recoded(self, meanings: Mapping[int, int]) -> Array:
        """Each person's cell as the small number that `meanings` gives for its place."""
        table = np.zeros(len(self.texts), np.int8)
        table[list(meanings)] = list(meanings.values())
        return table[self.cells]

    def cell_of(self, person: int) -> str:
        """The start of a sentence on one person's cell."""
        text = quoted(self.texts[self.cells[person]])
        return f"Row {self.row_names[person]}, column {quoted(self.title)}, holds {text}"

    def first_bad_cell(self) -> str:
        values = self.values[self.cells]
        bad = (np.abs(values) > 1e9) | (np.abs(values - np.round(values).clip(-1e9, 1e9)) > 0)
        return f"{self.cell_of(int(bad.argmax()))}. Answers must be whole numbers, such as 0 and 1 or 1 to 5."
