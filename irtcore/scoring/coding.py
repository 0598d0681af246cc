"""Which category of a known item each answer stands for.

Nothing is learnt from which codes happen to occur, so one person is read just as a thousand are.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..columns import Column, cell_value, check_different
from ..errors import InputError
from ..items.curves import codes_of
from ..limits import MOST_CATEGORIES
from ..numerals import as_number, quoted, some
from ..reading import Reading
from ..texts import clean
from .responses import NO_ANSWER, as_code
from .stacks import Stacked

_STRAY = -2


class Coding(NamedTuple):
    """How the answers to one item are written."""

    codes: Sequence[int]
    labels: Sequence[str]

    @property
    def has_marks(self) -> bool:
        """Its labels are marks such as 0 and 2.5, which the answers hold in place of codes."""
        marks = list(map(as_number, self.labels))
        return None not in marks and any(mark and not mark.is_integer() for mark in marks)

    @property
    def numbers(self) -> Sequence[float]:
        """What the answers hold for each category."""
        return [as_code(cell_value(label)) for label in self.labels] if self.has_marks else self.codes

    def numbers_in(self, column: Column) -> dict[float, int]:
        """How often each code occurs, apart from the cells that are read by their label."""
        if self.has_marks:
            return {}
        words = {clean(label).casefold() for label in self.labels if as_number(label) is None}
        places = [x for x in column.used if column.texts[x].casefold() in words] if words else []
        labelled = set(column.values[places].tolist())
        return {code: times for code, times in column.tally.items() if code not in labelled}

    def written(self, shift: int) -> str:
        return ", ".join(str(code + shift * (not self.has_marks)) for code in self.numbers)

    def category_of(self, column: Column, shift: int, missing: Sequence[float]) -> dict[int, int]:
        """The category that each of a column's distinct cells stands for."""
        labels = [clean(label).casefold() for label in self.labels]
        cells = {place: (column.texts[place].casefold(), column.values[place]) for place in column.used}
        words = {label for label in labels if label and as_number(label) is None and labels.count(label) == 1}
        by_word = {word: labels.index(word) for word in words}
        by_number: dict[float, int] = {code + shift: k for k, code in enumerate(self.codes)}
        if self.has_marks or any(text in words and value == np.inf for text, value in cells.values()):
            # Beside "1-2" and "4+", a 3 is a label too.
            by_number = {
                cell_value(label): k for k, label in enumerate(labels) if as_number(label) is not None
            }
        by_number |= dict.fromkeys(missing, NO_ANSWER)
        return {
            place: by_word.get(text, NO_ANSWER if np.isnan(value) else by_number.get(value, _STRAY))
            for place, (text, value) in cells.items()
        }


def codings_of(bank: Stacked) -> list[Coding]:
    """One for each item, in order."""
    found = {}
    for positions, items in bank.stacks:
        for position in positions.tolist():
            labels = bank.labels.get(bank.names[position], ())
            found[position] = Coding(codes_of(labels, items.lowest_score, items.n_categories), labels)
    return [found[position] for position in range(len(found))]


def _settle_shift(
    columns: Sequence[Column],
    codings: Sequence[Coding],
    lowest: int,
    missing: Sequence[float],
    reading: Reading,
) -> int:
    """How far the answers' codes lie above the bank's, whose lowest is `lowest`."""
    tallies = [coding.numbers_in(column) for column, coding in zip(columns, codings, strict=True)]

    def outside(shift: int) -> list[tuple[int, float, int]]:
        return [
            (i, code, times)
            for i, (tally, (codes, _)) in enumerate(zip(tallies, codings, strict=True))
            for code, times in tally.items()
            if code not in (np.inf, *missing) and not min(codes) <= code - shift <= max(codes)
        ]

    misfits = {start: sum(times for *_, times in outside(start - lowest)) for start in (lowest, 0, 1)}
    options = {
        str(start): f"{start} is the lowest category" + ", as in the bank" * (start == lowest)
        for start in sorted(misfits, key=misfits.__getitem__)
        if start == lowest or misfits[start] < misfits[lowest]
    }
    if (given := reading.answers.get("lowest_code")) not in (None, ""):
        if (start := as_number(str(given))) is None or not start.is_integer():
            raise InputError(f"lowest_code must be a whole number, not {given!r}.")
        answer = str(int(start))
        reading.choices["lowest_code"] = answer, {answer: f"{answer} is the lowest category"} | options
        reading.note(f"The code {answer} was read as the lowest category, which is {lowest} in the bank.")
        return int(start) - lowest
    if len(options) > 1:
        i, code, _ = outside(0)[0]
        question = (
            f"The column {quoted(columns[i].title)} holds {code:g}, but in the bank its codes are"
            f" {codings[i].written(0)}. The answers look counted from {next(iter(options))}."
        )
        reading.choose("lowest_code", options, question)
    if any(code != np.inf for tally in tallies for code in tally):
        reading.note(f"The codes were read as the bank's own, which start at {lowest}.")
    return 0


def categories_of(items: Mapping[int, Column], whole_bank: Sequence[Coding], reading: Reading) -> Array:
    """Persons × columns of categories 0..m or `NO_ANSWER`, from columns by their item's place in the bank."""
    columns, codings = list(items.values()), [whole_bank[position] for position in items]
    # A fitted item may lack the lowest code of its scale, so the scale starts where any item does.
    lowest = min(min(coding.codes) for coding in whole_bank)
    if max(len(coding.codes) for coding in codings) > MOST_CATEGORIES:
        raise InputError(f"Answers are scored on items of up to {MOST_CATEGORIES} categories.")
    missing = reading.missing_codes
    shift = _settle_shift(columns, codings, lowest, missing, reading)
    categories = np.empty((len(columns), len(columns[0].cells)), np.int8)
    strays, question = Counter[str](), ""
    for row, column, coding in zip(categories, columns, codings, strict=True):
        meanings = coding.category_of(column, shift, missing)
        row[:] = column.recoded(meanings)
        strays.update(
            {column.texts[place]: column.used[place] for place, k in meanings.items() if k == _STRAY}
        )
        if strays and not question:
            words = [label for label in coding.labels if as_number(label) is None]
            question = (
                f"{column.cell_of(int((row == _STRAY).argmax()))}, which is no answer to that item."
                f" Its codes are {coding.written(shift)}{f', and its labels {some(words)}' if words else ''}."
            )
    if strays:
        found = f"{some([text for text, _ in strays.most_common()])} ({strays.total():,} in all)"
        question += f" The cells that their item cannot have hold {found}."
        question += " Options of multiple choice must be scored first." * (
            2 * strays.total() > categories.size
        )
        reading.choose("stray_codes", {"missing": "they mean no answer"}, question)
        reading.note(f"Read as no answer where the item has no such category: {found}.")
    return np.ascontiguousarray(np.maximum(categories, NO_ANSWER).T)


def match_names(titles: Sequence[str], names: Sequence[str], reading: Reading) -> dict[int, int]:
    """For each column that is named after an item, that item's position. The others are noted."""
    position_of = {clean(str(name)): position for position, name in enumerate(names)}
    matched = {i: position_of[title] for i, title in enumerate(titles) if title in position_of}
    if not matched:
        raise InputError(
            f"No column is named after an item of the bank. The columns are {some(titles) or 'none'};"
            f" the items are {some(list(position_of)) or 'none'}."
        )
    check_different([titles[i] for i in matched])
    strangers = [title for title in titles if title and title not in position_of]
    present = set(titles)
    absent = [name for name in position_of if name not in present]
    notes = [
        f"These columns are no items of the bank and were left out: {some(strangers)}." * bool(strangers),
        f"These items have no column and count as not given: {some(absent)}." * bool(absent),
    ]
    if all(notes):  # Either is usual by itself. Together they may be a misspelt name.
        reading.leave_out(" ".join(notes))
    else:
        reading.note("".join(notes))
    return matched
