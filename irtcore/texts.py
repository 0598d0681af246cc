"""The text of a cell, without what cannot be seen in it."""

import re
from collections.abc import Collection

MISSING = frozenset({"", "na", "n/a", "nan", "<na>", "null", "#n/a", "#null!", ".", "-", "–", "*"})
_BY_PROGRAMS = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "#N/A", "#NULL!", "."})
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


def clean(cell: str) -> str:
    text = " ".join(cell.split())
    return text if text.isprintable() else _INVISIBLE.sub("", text).strip()


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def folded(cell: str) -> str:
    """A cell without letter case, except where that parts Na from NA."""
    return cell if is_missing(cell) else cell.casefold()


def _look(text: str) -> tuple[bool, bool, bool]:
    return len(text) > 1, text.isupper(), any(map(str.isalnum, text))


def resembles(mark: str, words: Collection[str]) -> bool:
    """Whether a mark for no answer looks like one of these words, as NA does beside EU, and - beside +."""
    return mark not in _BY_PROGRAMS - {"NA", "."} and _look(mark) in map(_look, words)


def may_be_an_answer(mark: str, words: Collection[str]) -> bool:
    """Programs write NA, and people put a dash among letters. But Na, null or * among words may be meant."""
    are_letters = all(len(word) == 1 and word.isalpha() for word in words)
    return resembles(mark, words) or not (are_letters or mark in _BY_PROGRAMS)
