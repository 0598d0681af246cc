"""Which columns hold the marks of a test. Each of them has a scale of its own."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ...limits import MOST_CATEGORIES
from ...numerals import quoted, write_number
from .outline import Profile, stem_of

_TOTAL = re.compile(
    r"(total|overall|final|grade|score|sum|summe|gesamt|bewertung|note|calificación|percent)\D*([(\[/].*)?",
    re.IGNORECASE,
)
_NO_ANSWER = {7, 8, 9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999}
_HIGHEST_MARK = 1000


def stated_questions(columns: Sequence[Profile]) -> list[Profile]:
    """The columns whose key or worth the file gives, if there are two or more. A total is not among them."""
    stated = [x for x in columns if x.full_marks and not x.is_sum and (x.own_key or not x.is_worded)]
    stated += [x for x in columns if x.full_marks and x.is_worded and x.different < 12 and x not in stated]
    whole = sum(x.full_marks or 0 for x in stated)
    questions = {
        x.title
        for x in stated
        if x.own_key
        or not (
            _TOTAL.fullmatch(x.title)
            or (len(stated) > 4 and 2 * (x.full_marks or 0) == whole and not stem_of(x.title))
        )
    }
    return [x for x in columns if x.title in questions] * (len(questions) > 1)


def on_another_total(columns: Sequence[Profile], items: Sequence[Profile]) -> str:
    """What must be said if the file's own total is out of more or less than these questions are worth."""
    worth = sum(x.full_marks or 1 for x in items)
    totals = (x for x in columns if x.full_marks and _TOTAL.fullmatch(x.title) and x not in items)
    stated = {x.title: x.full_marks or 0 for x in totals}
    if not stated or any(abs(full - worth) < 0.005 for full in stated.values()):
        return ""
    title, full = next(iter(stated.items()))
    return (
        f"The file's {quoted(title)} is out of {write_number(full)}, but the marks here are out of"
        f" {write_number(round(worth, 2))}. A question may be left out, or be worth more than the file says."
    )


def _top(column: Profile) -> float:
    """A column's highest mark, below any code such as 99 that stands far above the rest."""
    values = sorted(column.numbers)
    last = max((x for x in values if x not in _NO_ANSWER), default=0)
    return next((low for low, high in pairwise(values) if low >= last and high >= 2 * low > 0), values[-1])


def _numbered(columns: Sequence[Profile]) -> list[Profile]:
    """The columns that are titled like others, and whose numbers recur or are round, as marks do and are."""
    numeric = [x for x in columns if x.numbers and not (x.is_worded or x.is_sum or x.full_marks == 0)]
    numeric = [
        x for x in numeric if 2 * x.different <= x.filled or all(mark % 0.25 == 0 for mark in x.numbers)
    ]
    stems = Counter(stem_of(x.title) for x in numeric)
    return [x for x in numeric if (stem := stem_of(x.title)) and stems[stem] > 1 and _top(x) <= _HIGHEST_MARK]


def _has_a_penalty(column: Profile) -> bool:
    """A wrong answer costs a share of what a right one gives, as −0.25 beside 1 or −1 beside 4."""
    low, top = min(column.numbers), _top(column)
    return -top < low < 0 and not any(low < x < top for x in column.numbers if x) and (top != 2 or low != -1)


def likely_questions(columns: Sequence[Profile]) -> list[Profile]:
    """The columns that hold marks, though the file does not say so.

    Their tops differ widely, or a wrong answer costs marks, or a total adds up marks from 0.
    """
    numbered, summed = _numbered(columns), [x for x in columns if x.is_summed and x.numbers and not x.is_sum]
    if len(numbered) > 2 and 2 * sum(map(_has_a_penalty, numbered)) > len(numbered):
        return numbered
    tops = Counter(map(_top, summed))
    are_right_or_wrong = 2 * tops[1] > len(summed) and all(min(x.numbers) >= 0 for x in summed)
    if len(summed) > 2 and (are_right_or_wrong or (len(tops) > 2 and max(tops) >= 2 * min(tops))):
        return summed
    tops = Counter(map(_top, numbered))
    is_uneven = len(tops) > 3 and max(tops) >= 3 * min(tops) and 3 * max(tops.values()) <= 2 * len(numbered)
    # The codes of a questionnaire mostly start at 1.
    return numbered * (is_uneven and 3 * sum(min(x.numbers) == 0 for x in numbered) > len(numbered))


def with_own_scales(items: Sequence[Profile]) -> list[Profile]:
    """The items that have many more marks than the others, as an essay has beside short questions."""
    numbered = _numbered(items)
    tops = sorted(_top(x) for x in items if x.numbers and not x.is_worded)
    usual = tops[len(tops) // 2] if tops else 0
    return [
        x
        for x in numbered
        if min(x.numbers) >= 0
        and (
            (x.different > MOST_CATEGORIES and usual <= 100)
            or sum(mark > 2 * usual for mark in x.numbers) > 5
        )
    ]


def strays_among_marks(items: Sequence[Profile]) -> list[float]:
    """Codes such as 99 and −9, which lie further from a question's marks than a bonus or a penalty."""
    strays = set[float]()
    for column in items:
        if column.numbers and not column.own_key:
            full = column.full_marks or _top(column)
            strays |= {x for x in column.numbers if x > max(2 * full, full + 5) or x < min(-full, -5)}
    return sorted(strays)
