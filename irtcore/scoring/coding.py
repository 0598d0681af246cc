"""Which category of a known item each answer stands for.

Nothing is learnt from which codes happen to occur, so one person is read just as a thousand are.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, some_rows
from ..columns import Column, cell_value, meaning
from ..errors import InputError
from ..items.curves import codes_of
from ..items.item import Item
from ..limits import MOST_CATEGORIES
from ..numerals import JOINER, as_number, label_numbers, quoted, some
from ..reading import Reading
from ..texts import clean, folded
from .answer_scales import as_code, turned_label, turning_sums
from .responses import NO_ANSWER
from .stacks import Rule, Stacked

BLANK = "blank"
"""The label of a nominal item's first option, if that stands for an omission which counts as wrong."""
_STRAY = -2
_REVERSED_ITEMS = {"reversed": "they are reversed already", "given": "they are as people gave them"}
_KEYED_ITEMS = {"options": "they are the options that were chosen", "scores": "they are scored already"}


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
        """Its lowest category is written with its highest number."""
        return self.numbers[0] > self.numbers[-1]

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
    def by_code(self) -> dict[float, int]:
        """Joined words do not tell which codes they had, so such an item takes only its words."""
        is_joined = self.is_ordered and any(JOINER in label for label in self.labels)
        has_blank = not self.is_ordered and BLANK in self.labels and bool(self.by_number)
        return (
            self.by_number
            if is_joined or has_blank or self.has_marks
            else {x: k for k, x in enumerate(self.codes)}
        )

    @cached_property
    def has_marks(self) -> bool:
        """Its labels are marks such as 0 and 2.5, which the answers hold in place of codes."""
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
        if self.has_marks or not self.by_code:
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
        unanswered, found = {"", *map(meaning, self.rule.missing)}, {}
        for place, (text, value) in cells.items():
            said = {meaning(text), meaning(column.answer(place))}
            other = NO_ANSWER if said & unanswered else _STRAY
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
    """One for each item, in order."""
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


def _settle_shift(
    coded: Sequence[tuple[Column, Coding]],
    lowest: int,
    missing: Collection[str],
    reading: Reading,
) -> int:
    """How far the answers' codes lie above the bank's, whose lowest is `lowest`."""
    tallies = [coding.numbers_in(column) for column, coding in coded]
    passed_over = {np.inf, *map(cell_value, missing)}

    def outside(shift: int) -> list[tuple[int, float, int]]:
        return [
            (i, code, times)
            for i, (tally, (_, coding)) in enumerate(zip(tallies, coded, strict=True))
            for code, times in tally.items()
            if code not in passed_over and not min(coding.by_code) <= code - shift <= max(coding.by_code)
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
            f"The column {quoted(coded[i][0].title)} holds {code:g}, but in the bank its codes are"
            f" {coded[i][1].written(0)}. The answers look counted from {next(iter(options))}."
        )
        reading.choose("lowest_code", options, question)
    if given_codes := set().union(*tallies) - passed_over:
        # A bank without labels counts from 0 by custom, which says nothing about its answer sheet.
        is_stated = lowest or any(coding.by_number for _, coding in coded)
        if not is_stated and min(given_codes) > 0 and max(len(coding.codes) for _, coding in coded) > 2:
            question = "No answer is 0, so these answers could be counted from 0, like the bank's, or from 1."
            reading.assume("lowest_code", options | {"1": "1 is the lowest category"}, question, "0")
        reading.note(f"The codes were read as the bank's own, which start at {lowest}.")
    return 0


def _hold_options(keyed: Sequence[tuple[Column, Coding]], missing: Collection[str], reading: Reading) -> bool:
    """Whether the columns of the items that have a key are still to be scored by it."""
    given, keys = Counter[str](), list[float]()
    for column, coding in keyed:
        places = [x for x, k in coding.category_by_key(column, missing).items() if k != NO_ANSWER]
        keys += map(cell_value, coding.rule.key if places else ())
        for place, value in zip(places, column.values[places].tolist(), strict=True):
            given["score" if value in (0, 1) else "number" if np.isfinite(value) else "word"] += column.used[
                place
            ]
    if not given:
        return False
    options, evident = dict(_KEYED_ITEMS), ""
    question = "The bank has a key, and the answers to its items could be options or scores."
    if not given["word"] and not np.isfinite(keys).any():
        question = "The bank's key has letters or words, but the answers to its items are numbers."
        del options["options"]
    if given["score"] == given.total() and not np.isfinite(keys).all():
        evident = "scores"
    elif given["score"] < 0.8 * given.total():  # Otherwise the rest may be slips among scores.
        evident = "options"
    return reading.choose("keyed_items", options, question, evident) == "options"


def _turned_back(column: Column, coding: Coding, total: float | None) -> Column:
    """A reversed item takes the numbers that people write, so those that were reversed already go back."""
    if total is None or not coding.is_reversed:
        return column
    values = np.where(np.isfinite(column.values), (total - column.values).round(9), column.values)
    return replace(column, texts=[turned_label(text, total) for text in column.texts], values=values)


def _turning_sums(codings: Sequence[Coding]) -> list[float]:
    """What each item's numbers were subtracted from, if it was reversed."""
    used = [{*coding.numbers, *coding.by_code} for coding in codings]
    scale = sorted(set().union(*used))
    return turning_sums(np.array([[x in own for x in scale] for own in used]), scale)


def _run_backwards(categories: Array, codings: Sequence[Coding]) -> bool:
    """Whether the persons who score high on the reversed items clearly score low on the others."""
    sample = categories[:, some_rows(categories.shape[1], 5000)]
    given = sample > NO_ANSWER
    means = (sample * given).sum(axis=1, keepdims=True) / given.sum(axis=1, keepdims=True).clip(1)
    apart = (sample - means) * given * np.array([[coding.rises] for coding in codings])
    is_reversed = np.array([coding.is_reversed for coding in codings])
    agreement = apart[is_reversed].sum(axis=0) * apart[~is_reversed].sum(axis=0)
    return bool(agreement.sum() < -2 * np.linalg.norm(agreement))


def categories_of(
    items: Mapping[int, Column],
    whole_bank: Sequence[Coding],
    reading: Reading,
    turned: Mapping[str, float] | None = None,
) -> Array:
    """Persons × columns of categories 0..m or `NO_ANSWER`, from columns by their item's place in the bank.

    `turned` is that of the `Responses` which the columns come from.
    """
    codings, turned = [whole_bank[position] for position in items], turned or {}
    columns = [_turned_back(x, whole_bank[i], turned.get(x.title)) for i, x in items.items()]
    # A fitted item may lack the lowest code of its scale, so the scale starts where any item does.
    lowest = min(min(coding.codes) for coding in whole_bank)
    if max(len(coding.codes) for coding in codings) > MOST_CATEGORIES:
        raise InputError(f"Answers are scored on items of up to {MOST_CATEGORIES} categories.")
    missing, pairs = (
        set(map(meaning, reading.listed("missing"))) - {""},
        list(zip(columns, codings, strict=True)),
    )
    keyed = [(column, coding) for column, coding in pairs if coding.rule.key]
    by_key = _hold_options(keyed, missing, reading)
    reading.note(f"{len(keyed):,} items were scored by the bank's key." * by_key)
    coded = [(column, coding) for column, coding in pairs if not (by_key and coding.rule.key)]
    shift = _settle_shift(coded, lowest, missing, reading)
    said = reading.answers.get("reversed_items")
    if said and reading.choose("reversed_items", _REVERSED_ITEMS, "Are they reversed already?") == "reversed":
        sums = _turning_sums(whole_bank)
        columns = [
            column if column.title in turned else _turned_back(column, whole_bank[i], sums[i] + 2 * shift)
            for i, column in zip(items, columns, strict=True)
        ]
        reading.note("The answers to the bank's reversed items were taken as reversed already.")
    categories = np.empty((len(columns), len(columns[0].cells)), np.int8)
    strays, question = Counter[str](), ""
    for row, column, coding in zip(categories, columns, codings, strict=True):
        if by_key and coding.rule.key:
            meanings = coding.category_by_key(column, missing)
        else:
            meanings = coding.category_of(column, shift, missing)
        row[:] = column.recoded(meanings)
        strays.update(
            {column.texts[place]: column.used[place] for place, k in meanings.items() if k == _STRAY}
        )
        if strays and not question:
            words = [label for label in coding.labels if as_number(label) is None]
            takes = [f"codes are {coding.written(shift)}"] * bool(coding.by_code)
            takes += [f"labels are {some(words)}"] * bool(words)
            question = (
                f"{column.cell_of(int((row == _STRAY).argmax()))}, which is no answer to that item."
                f" Its {', and its '.join(takes)}."
            )
    if strays:
        found = f"{some([text for text, _ in strays.most_common()])} ({strays.total():,} in all)"
        question += f" The cells that their item cannot have hold {found}."
        question += " Options of multiple choice must be scored first." * (
            2 * strays.total() > categories.size
        )
        reading.choose("stray_codes", {"missing": "they mean no answer"}, question)
        reading.note(f"Read as no answer where the item has no such category: {found}.")
    np.maximum(categories, NO_ANSWER, out=categories)
    in_doubt = [
        column.title
        for column, coding in coded
        if coding.is_reversed and column.title not in turned and coding.numbers_in(column)
    ]
    if in_doubt and not said and _run_backwards(categories, codings):
        question = (
            f"The bank reverses {some(in_doubt)}, but these answers then run against the other items."
            " They look reversed already."
        )
        reading.assume("reversed_items", _REVERSED_ITEMS, question, "given")
    is_present = categories.max(axis=0) > NO_ANSWER  # The others were absent, rather than wrong throughout.
    for row, (column, coding) in zip(categories, pairs, strict=True):
        if reading.blanks_are_wrong(coding.rule.blanks_are_wrong):
            is_blank = column.is_empty & (row == NO_ANSWER) & is_present
            row[is_blank] = 0
            reading.note("Empty cells count as wrong." * bool(is_blank.any()))
    return np.ascontiguousarray(categories.T)
