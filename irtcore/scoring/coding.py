"""Which category of a known item each answer stands for."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..columns import Column, cell_value, meaning
from ..items.curves import codes_of
from ..items.item import Item
from ..numerals import JOINER, as_number, label_numbers
from ..texts import clean, folded
from .answer_scales import as_code, turned_label
from .banding import limits_of
from .responses import NO_ANSWER
from .stacks import Rule, Stacked

BLANK = "blank"
"""The label of a nominal item's first option, if that stands for an omission which counts as wrong."""
STRAY = -2
"""In place of a category, for a cell that its item cannot have."""


@dataclass(frozen=True)
class Coding:
    """How the answers to one item are written."""

    codes: Sequence[int]
    labels: Sequence[str]
    is_ordered: bool
    """Only then can a label such as "2 + 3" join categories. Otherwise it is an option."""
    rule: Rule
    rises: bool = True
    """Higher categories go with a higher θ."""

    @property
    def is_reversed(self) -> bool:
        """Whether its lowest category is written with its highest number."""
        return self.numbers[0] > self.numbers[-1]

    @property
    def options(self) -> Sequence[str]:
        """The options that a multiple-choice item is known to have, with the right ones last."""
        if self.rule.key:
            return (*self.rule.wrong, *self.rule.key)
        return () if self.is_ordered else self.labels

    @cached_property
    def _parts(self) -> list[tuple[str, int]]:
        """Each label, and then each part of a joined one, with its category. The later ones prevail."""
        whole = [(folded(clean(label)), k) for k, label in enumerate(self.labels)]
        joined = [(label, k) for label, k in whole if JOINER in label and self.is_ordered]
        times = Counter(label for label, _ in whole)
        return [
            *((label, k) for label, k in whole if label and times[label] == 1),
            *((part, k) for label, k in joined for part in map(folded, label.split(JOINER))),
        ]

    @cached_property
    def by_word(self) -> dict[str, int]:
        return {label: k for label, k in self._parts if as_number(label) is None}

    @cached_property
    def by_number(self) -> dict[float, int]:
        """The labels that are numbers."""
        return {as_code(x): k for label, k in self._parts if (x := as_number(label)) is not None}

    @cached_property
    def bands(self) -> list[tuple[float, float]]:
        """The lowest and the highest mark of each category, if it was fitted to bands of marks."""
        return limits_of(self.labels) if self.is_ordered else []

    def band_of(self, mark: float) -> int:
        """The nearest, since a new person may have a mark that nobody had in the fit."""
        return int(np.argmin([max(low - mark, mark - high) for low, high in self.bands]))

    @property
    def category_of_a_blank(self) -> int:
        """The category of a blank that counts as wrong. It gets no marks, which is more than a penalty."""
        if self.bands and not self.is_reversed:
            return self.band_of(0)
        return self.by_number.get(0, 0) if self.is_ordered and not self.is_reversed else 0

    @cached_property
    def by_code(self) -> dict[float, int]:
        """Each code's category. Joined words do not tell their codes, so such an item takes only words."""
        is_joined = self.is_ordered and any(JOINER in label for label in self.labels)
        has_blank = not self.is_ordered and BLANK in self.labels and bool(self.by_number)
        return (
            self.by_number
            if is_joined or has_blank or self.has_marks
            else {x: k for k, x in enumerate(self.codes)}
        )

    @cached_property
    def has_marks(self) -> bool:
        """Whether its labels are marks such as 0 and 2.5, which the answers hold in place of codes."""
        return all(map(label_numbers, self.labels)) and any(x % 1 for x in self.by_number)

    @property
    def numbers(self) -> Sequence[float]:
        """What the answers hold for each category."""
        return [as_code(label_numbers(label)[0]) for label in self.labels] if self.has_marks else self.codes

    @property
    def words(self) -> dict[float, str]:
        """The labels that are no plain numbers, by what the answers hold."""
        return {
            x: label for x, label in zip(self.numbers, self.labels, strict=False) if as_number(label) is None
        }

    def numbers_in(self, column: Column) -> dict[float, int]:
        """How often each code occurs, apart from the cells that are read by their label."""
        if self.has_marks or self.bands or not self.by_code:
            return {}
        places = [x for x in column.used if folded(column.texts[x]) in self.by_word]
        labelled = set(column.values[places].tolist())
        labelled |= set(map(cell_value, self.rule.missing))
        return {code: times for code, times in column.tally.items() if code not in labelled}

    def written(self, shift: int) -> str:
        return ", ".join(str(code + shift * (not self.has_marks)) for code in sorted(self.by_code))

    def category_of(self, column: Column, shift: int, missing: Collection[str]) -> dict[int, int]:
        """The category that each of a column's distinct cells stands for."""
        cells = {place: (folded(column.texts[place]), column.values[place]) for place in column.used}
        by_number = {code + shift: k for code, k in self.by_code.items()}
        if self.has_marks or any(text in self.by_word and value == np.inf for text, value in cells.values()):
            by_number = self.by_number  # Beside "1-2" and "4+", a 3 is a label too.
        if self.bands:
            low, high = min(self.bands)[0], max(self.bands)[1]
            marks = (x for _, x in cells.values() if min(low, -high) <= x <= 2 * high)
            by_number = {x: self.band_of(x) for x in marks}
        unanswered, found = {"", *map(meaning, self.rule.missing)}, {}
        for place, (text, value) in cells.items():
            said = {meaning(text), meaning(column.answer(place))}
            other = NO_ANSWER if said & unanswered else STRAY
            category = self.by_word.get(text, by_number.get(value, other))
            found[place] = category if said.isdisjoint(missing) else NO_ANSWER
        return found

    def category_by_key(self, column: Column, missing: Collection[str]) -> dict[int, int]:
        key, wrong = self.rule.key, self.rule.wrong
        column, right = column.with_answers((*key, *wrong)), set(map(meaning, key))
        unanswered = {"", *missing, *map(meaning, self.rule.missing)} - right
        given = {place: column.answer(place) for place in column.used}
        return {
            place: NO_ANSWER
            if meaning(text) in unanswered
            else int(meaning(text) in right and text not in wrong)
            for place, text in given.items()
        }


def codings_of(bank: Stacked) -> list[Coding]:
    """The coding of each item, in order."""
    found = {}
    for positions, items in bank.stacks:
        rising = items.slope > 0 if isinstance(items, Item) else False
        for position, rises in zip(positions.tolist(), np.broadcast_to(rising, positions.shape), strict=True):
            labels = bank.labels.get(bank.names[position], ())
            codes = codes_of(labels, items.lowest_score, items.n_categories)
            rule = bank.rules.get(bank.names[position], Rule())
            rule = rule if len(codes) == 2 else rule._replace(key=())  # It was given more categories since.
            if rule.subtract_from and isinstance(items, Item) and not rule.key:
                total = cell_value(rule.subtract_from)
                codes = tuple(int(total - code) for code in codes)
                labels = tuple(turned_label(label, total) for label in labels)
            found[position] = Coding(codes, labels, isinstance(items, Item), rule, bool(rises))
    return [found[position] for position in range(len(found))]
