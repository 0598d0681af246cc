"""Turn new persons' answers into the categories of a bank's items, and ask where they could be misread.

Which codes happen to occur may raise a question, but never settles one. So one person is read just as a
thousand are.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array, some_rows
from ..columns import Column, cell_value, meaning
from ..errors import InputError
from ..limits import MOST_CATEGORIES
from ..numerals import as_number, quoted, some
from ..reading import Reading
from .answer_scales import turned_label, turning_sums
from .blanks import not_given
from .coding import STRAY, Coding
from .keyed_answers import hold_options, scores_by_key
from .misreadings import expected_count, log_odds
from .options import respelled
from .responses import NO_ANSWER
from .stacks import Stacked

_REVERSED_ITEMS = {"reversed": "they are reversed already", "given": "they are as people gave them"}
_TELLING_ODDS = 3
_PERSONS_TO_JUDGE_BY = 1000
_FEWEST_SCORES = 10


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
    if set().union(*tallies) - passed_over:
        reading.note(f"The codes were read as the bank's own, which start at {lowest}.")
    return 0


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


def _refuse_scores_for_options(coded: Sequence[tuple[Column, Coding]]) -> None:
    """A nominal item would take 0 and 1 for its first two options."""
    nominal = [(x, own) for x, own in coded if not own.is_ordered and len(own.by_word) > 2]
    given = sum((Counter(column.tally) for column, _ in nominal), Counter[float]())
    if given.keys() <= {0, 1} and given.total() >= _FEWEST_SCORES:
        raise InputError(
            f"The answers to {some([column.title for column, _ in nominal])} are all 0 or 1, as scores are."
            f" These items need the options that were chosen, such as {some(nominal[0][1].labels)}."
        )


def _question_lowest_code(
    bank: Stacked, codings: Mapping[int, Coding], categories: Array, lowest: int, reading: Reading
) -> None:
    """Ask which code is the lowest, where the answers leave it in doubt.

    Answers from 1 leave a bank's 0 unused but for slips, and answers from 0 leave its top code so.
    """
    if lowest not in (0, 1) or all(len(coding.codes) == 2 for coding in codings.values()):
        return
    ends = [coding.by_code[(max if lowest else min)(coding.by_code)] for coding in codings.values()]
    found, given = int(np.equal(categories.T, ends).sum()), int((categories > NO_ANSWER).sum())
    if not given or 20 * found > given:
        return
    expected = expected_count(bank, list(codings), categories, ends)
    # A bank without labels counts from 0 by custom, which says nothing about its answer sheet.
    is_stated = lowest or any(coding.by_number for coding in codings.values())
    if 4 * found < expected > 10 or (not is_stated and found <= max(1, expected / 3)):
        other, code = 1 - lowest, "the highest code" if lowest else "0"
        question = (
            f"{'Hardly any' if found else 'No'} answer is {code}, so these answers could be counted"
            f" from {lowest}, like the bank's, or from {other}."
        )
        options = {str(start): f"{start} is the lowest category" for start in (lowest, other)}
        options[str(lowest)] += ", as in the bank"
        reading.assume("lowest_code", options, question, str(lowest))


def _settle_strays(
    pairs: Sequence[tuple[Column, Coding]], categories: Array, shift: int, reading: Reading
) -> None:
    strays, question = Counter[str](), ""
    for i in np.flatnonzero(categories.min(axis=1, initial=0) == STRAY).tolist():
        (column, coding), is_stray = pairs[i], categories[i] == STRAY
        for place, times in zip(*np.unique_counts(column.cells[is_stray]), strict=True):
            strays[column.texts[place]] += int(times)
        if not question:
            words = [label for label in coding.labels if as_number(label) is None]
            takes = [f"codes are {coding.written(shift)}"] * bool(coding.by_code)
            takes += [f"labels are {some(words)}"] * bool(words)
            question = (
                f"{column.cell_of(int(is_stray.argmax()))}, which is no answer to that item."
                f" Its {', and its '.join(takes)}."
            )
    if strays:
        if not reading.answers.get("stray_codes"):
            reading.raise_doubts()  # They may be no strays if the answers are counted otherwise.
        found = f"{some([text for text, _ in strays.most_common()])} ({strays.total():,} in all)"
        question += f" The cells that their item cannot have hold {found}."
        question += " Options of multiple choice must be scored first." * (
            2 * strays.total() > categories.size
        )
        reading.choose("stray_codes", {"missing": "they mean no answer"}, question)
        reading.note(f"Read as no answer where the item has no such category: {found}.")


def _with_known_spellings(
    items: Mapping[int, Column], whole_bank: Sequence[Coding], reading: Reading
) -> dict[int, Column]:
    missing = reading.listed("missing")
    options = {
        i: (*missing, *whole_bank[i].rule.missing, *own) for i in items if (own := whole_bank[i].options)
    }
    spelt = respelled([items[i] for i in options], list(options.values()), reading)
    return {**items, **dict(zip(options, spelt, strict=True))}


def categories_of(
    items: Mapping[int, Column],
    bank: Stacked,
    whole_bank: Sequence[Coding],
    reading: Reading,
    turned: Mapping[str, float] | None = None,
) -> Array:
    """Persons × columns of categories 0..m or `NO_ANSWER`, from columns by their item's place in the bank.

    `turned` is that of the `Responses` which the columns come from.
    """
    items, turned = _with_known_spellings(items, whole_bank, reading), turned or {}
    positions = list(items)
    pairs = [(_turned_back(x, whole_bank[i], turned.get(x.title)), whole_bank[i]) for i, x in items.items()]
    # A fitted item may lack the lowest code of its scale, so the scale starts where any item does.
    lowest = min(min(coding.codes) for coding in whole_bank)
    if max(len(coding.codes) for _, coding in pairs) > MOST_CATEGORIES:
        raise InputError(f"Answers are scored on items of up to {MOST_CATEGORIES} categories.")
    missing = set(map(meaning, reading.listed("missing"))) - {""}
    keyed = {i: pair for i, pair in enumerate(pairs) if pair[1].rule.key}
    keyed = keyed if hold_options(list(keyed.values()), missing, reading) else {}
    reading.note(f"{len(keyed):,} items were scored by the bank's key." * bool(keyed))
    coded = {i: pair for i, pair in enumerate(pairs) if i not in keyed}
    _refuse_scores_for_options(list(coded.values()))
    shift = _settle_shift(list(coded.values()), lowest, missing, reading)

    categories = np.empty((len(pairs), len(pairs[0][0].cells)), np.int8)
    for i, scores in zip(
        keyed, scores_by_key(list(keyed.values()), whole_bank, missing, reading), strict=True
    ):
        categories[i] = pairs[i][0].recoded(scores)
    for i, (column, coding) in coded.items():
        categories[i] = column.recoded(coding.category_of(column, shift, missing))
    in_numbers = [i for i, (column, coding) in coded.items() if coding.numbers_in(column)]
    sample = some_rows(categories.shape[1], _PERSONS_TO_JUDGE_BY)

    unbanded = {i: pair for i, pair in coded.items() if not pair[1].bands}
    if reversible := [i for i, (x, own) in unbanded.items() if own.is_reversed and x.title not in turned]:
        sums, otherwise = _turning_sums(whole_bank), categories.copy()
        for i in reversible:
            column = _turned_back(*pairs[i], sums[positions[i]] + 2 * shift)
            otherwise[i] = column.recoded(pairs[i][1].category_of(column, shift, missing))
        odds = log_odds(bank, positions, otherwise[:, sample], categories[:, sample])
        question = (
            f"The bank reverses {some([pairs[i][0].title for i in reversible])}, but these answers then run"
            " against the other items. They look reversed already."
        )
        evident = "given" if odds < np.log(_TELLING_ODDS) else ""
        if reading.choose("reversed_items", _REVERSED_ITEMS, question, evident) == "reversed":
            categories = otherwise
            reading.note("The answers to the bank's reversed items were taken as reversed already.")
    if reading.answers.get("lowest_code") in (None, ""):
        codings = {positions[i]: pairs[i][1] for i in in_numbers}
        _question_lowest_code(bank, codings, categories[:, sample][in_numbers], lowest, reading)
    _settle_strays(pairs, categories, shift, reading)

    np.maximum(categories, NO_ANSWER, out=categories)
    is_present = categories.max(axis=0) > NO_ANSWER  # The others were absent, rather than wrong throughout.
    rules = [reading.blanks("wrong" if coding.rule.blanks_are_wrong else "missing") for _, coding in pairs]
    if set(rules) != {"missing"}:
        blank = np.array([column.is_empty for column, _ in pairs]) & (categories == NO_ANSWER) & is_present
        if "if_given" in rules:
            blank[:, is_present] &= ~not_given(blank[:, is_present].T).T
        for row, is_blank, rule, (_, coding) in zip(categories, blank, rules, pairs, strict=True):
            if rule != "missing":
                row[is_blank] = coding.category_of_a_blank
                reading.note("Empty cells count as wrong." * bool(is_blank.any()))
    return np.ascontiguousarray(categories.T)
