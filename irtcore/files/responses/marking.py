"""Make one column of a question's answers, key and points. The points decide, and the answers are kept."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...columns import Column, Marking, cell_value, meaning
from ...limits import MOST_CATEGORIES
from ...numerals import write_number
from ...scoring.rare_answers import FEWEST_TO_SHOW
from ...texts import may_be_an_answer

UNKNOWN_KEY = "an option that nobody chose"
_MOST_OPTIONS = 8
_UNANSWERED = "<Unanswered>"
"""Blackboard writes it for a blank."""


def _of_rows(like: Column, title: str, *parts: Array) -> tuple[Column, Array]:
    """A column with a place for each combination of the `parts`, and the first row that has each."""
    combined = np.zeros(len(like.cells), np.int64)
    for part in parts:
        places = np.unique(part, return_inverse=True)[1]
        combined = combined * (int(places.max()) + 1) + places
    _, rows, cells = np.unique(combined, return_index=True, return_inverse=True)
    return replace(like, title=title, cells=cells.astype(np.min_scalar_type(len(rows))), labels={}), rows


def of_points(like: Column, title: str, points: Array, full: float | None) -> Column:
    """A column of marks."""
    column, rows = _of_rows(like, title, points)
    texts = ["" if np.isnan(x) else write_number(x) for x in points[rows].tolist()]
    return replace(column, texts=texts, values=points[rows], declared_missing=None, marking=Marking(full))


def _said(answers: Column) -> Array:
    """Each person's answer. A dash is none, but Na among words is one."""
    words = [text for text, value in zip(answers.texts, answers.values, strict=True) if value == np.inf]
    texts = [
        answers.answer(place) or text * (text != "-" and bool(words) and may_be_an_answer(text, words))
        for place, text in enumerate(answers.texts)
    ]
    return np.array([text * (text != _UNANSWERED) for text in texts], object)[answers.cells]


def _each(column: Column, spelt: Sequence[str]) -> Array:
    return np.array(spelt, object)[column.cells]


def marks_by_key(answers: Column, keys: Column, full: float) -> Array:
    """Each person's marks by her own key. They are NaN where she has no key or gave no answer."""
    given, right = (_each(x, list(map(meaning, x.texts))) for x in (answers, keys))
    is_right = [own in (key, *key.split("|")) for own, key in zip(given, right, strict=True)]
    is_open = (right == "") | (right == "-") | (_said(answers) == "")
    return np.where(is_open, np.nan, full * np.array(is_right, float))


def contradictions(answers: Column, points: Array) -> int:
    """How many persons got other marks than most of those who gave the same answer."""
    pairs = Counter(zip(answers.cells.tolist(), np.nan_to_num(points).tolist(), strict=True))
    most = {answer: times for (answer, _), times in reversed(pairs.most_common())}
    return len(points) - sum(most.values())


def _are_options(said: Array, has_key: bool) -> bool:
    """Words that are typed seldom recur. They are a person's own, so none of them may become a key."""
    given = Counter(said[said != ""].tolist())
    are_letters = 10 * sum(times for text, times in given.items() if len(text) > 1) < given.total()
    return are_letters or (len(given) <= _MOST_OPTIONS and (has_key or 2 * len(given) <= given.total()))


def _key(options: Array, is_right: Array, stated: Sequence[str]) -> tuple[str, ...]:
    """The options that gave most of their choosers full marks, and those `stated` that nobody chose."""
    chosen, right = Counter(options.tolist()), Counter(options[is_right].tolist())
    known = set(map(meaning, chosen))
    key = [option for option in chosen if option and 2 * right[option] > chosen[option]]
    return tuple(sorted({*key, *(x for x in stated if meaning(x) not in known)})) or (UNKNOWN_KEY,)


def marked(
    title: str, answers: Column, points: Array, full: float, keys: Column | None, versions: Array | None
) -> Column:
    """A column of options with their key and points, or else one of marks. `versions` has each person's."""
    said, versions = _said(answers), np.full(len(points), "", object) if versions is None else versions

    def named(options: Array) -> Array:
        return np.where((options == "") | (versions == ""), options, options + " (version " + versions + ")")

    stated = sorted(set(named(_said(keys)).tolist()) - {""}) if keys else []
    options, is_right = named(said), points >= full
    # Each pupil may have had a question of her own, or the marks may be given by hand.
    is_one_question = len(stated) <= len(set(versions.tolist()))
    are_few = len(set(options.tolist()) - {""}) <= 2 * MOST_CATEGORIES
    is_all_or_nothing = is_right.any() or not (points > 0).any()
    if not (is_one_question and are_few and _are_options(said, bool(keys)) and is_all_or_nothing):
        return of_points(answers, title, points, full)
    key = _key(options, is_right, [part for x in stated for part in (x.split("|") if x[-1] != ")" else [x])])
    # Among several accepted spellings, a rare one may be a person's own words.
    times = Counter(options.tolist())
    if (
        not keys
        and len(key) > len(set(versions.tolist()))
        and any(times[x] < FEWEST_TO_SHOW and len(x) > 3 for x in key)
    ):
        return of_points(answers, title, points, full)
    column, rows = _of_rows(answers, title, options, points)
    texts = options[rows].tolist()
    values = np.array([np.inf if text and np.isnan(cell_value(text)) else cell_value(text) for text in texts])
    marking = Marking(full, key, points[rows], versions[rows].tolist() * bool(versions.any()))
    return replace(column, texts=texts, values=values, declared_missing=None, marking=marking)
