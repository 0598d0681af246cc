"""Which columns are the ID, the group, the counts and the items."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...columns import check_different
from ...errors import InputError
from ...numerals import every, quoted, some, they_were
from ...reading import Reading
from ...scoring.column_roles import Roles
from . import guesses
from .marks import likely_questions, stated_questions
from .outline import Outline, Profile, stem_of
from .persons import is_personal

_COLUMN_OPTIONS = {"drop": "leave them out", "keep": "they are items"}


def titles_for(reading: Reading, keyword: str, columns: Sequence[Profile]) -> list[str]:
    titles, known = list(filter(None, reading.texts(keyword))), [x.title for x in columns]
    if strangers := sorted(set(titles) - set(known)):
        raise InputError(f"The table has no column {some(strangers)}. Its columns are {some(known)}.")
    return titles


def layout_of(outline: Outline, reading: Reading) -> Roles:
    """The roles of the columns that are no items."""
    given, columns = reading.answers, outline.columns
    long = titles_for(reading, "long", columns)
    ids = tuple(dict.fromkeys(titles_for(reading, "id", columns)))
    group, counts = ("".join(titles_for(reading, key, columns)[:1]) for key in ("group", "counts"))
    is_open = given.get("items") is None and not given.get("odd_columns")
    if outline.long and is_open and given.get("long") is None:
        long, option = outline.long, "|".join(outline.long)
        question = f"Each row seems to hold one answer, in {quoted(long[2])}. If not, name the items."
        reading.assume(
            "long", {option: "the columns of the person, the item and the answer"}, question, option
        )
    if long:
        if len(set(long)) != 3 or len(long) != 3:
            raise InputError(
                "One answer in each row takes three columns: the person, the item and the answer."
            )
        item = next(x for x in columns if x.title == long[1])
        if item.different > len(item.answers):
            problem = f"{quoted(item.title)} would name {item.different:,} items, which is past the limit."
            reading.object_to(f"{problem} Say which column names the items.")
        return Roles((), (long[0],), group, long=tuple(long))
    free = [x for x in columns if x.title not in {*ids, group, counts, *reading.texts("items")}]
    if is_open and given.get("counts") is None:
        unignored = [x for x in free if x.title not in reading.texts("ignore")]
        if likely := guesses.likely_counts(unignored, outline.patterns):
            question = f"The column {quoted(likely[0])} seems to count persons. If not, name the items."
            options = dict.fromkeys(likely, "each row stands for that many persons")
            counts = reading.assume("counts", options, question, likely[0])
    if given.get("id") is None and not outline.has_ids:
        unmarked = [x for x in free if x.title != counts and x.full_marks is None]
        ids = tuple(filter(None, [guesses.likely_id(unmarked, outline.rows)]))
    return Roles((), ids, group, counts)


def candidates(outline: Outline, roles: Roles) -> list[Profile]:
    """All that could be an item. With one answer in each row, these are the values of a column."""
    if not roles.long:
        return [x for x in outline.columns if x.title not in (*roles.ids, roles.group, roles.counts)]
    _, item, answer = (next(x for x in outline.columns if x.title == title) for title in roles.long)
    # The first person may have skipped an item, so the order of the rows is not that of the test.
    names = [x for x in item.names or item.answers if x not in item.marks or x in item.doubtful_marks]
    names = sorted(names, key=_number_in) if are_numbered(names) else names
    return [replace(answer, title=name, written_title=name, key="", rare={}) for name in names]


def are_numbered(names: Collection[str]) -> bool:
    stems = set(map(stem_of, names))
    return len(stems) == 1 and "" not in stems and all(map(_number_in, names))


def _number_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,9}", name)]


def _likely_items(columns: list[Profile], stated: list[Profile]) -> tuple[list[Profile], list[Profile]]:
    """The columns that are likely to be items, and those that are left out.

    Beside questions whose worth the file states, only columns that are numbered like them are items.
    """
    items, odd = guesses.likely_items([x for x in columns if x.full_marks != 0] if stated else columns)
    if not (questions := stated or likely_questions(columns)):
        return items, odd
    stems = {stem_of(x.title) for x in questions} - {""}
    others = (x for x in items if not stated or (stem_of(x.title) in stems and x.full_marks is None))
    titles = {x.title for x in (*questions, *others)}
    left = [x for x in columns if x.title not in titles and x.filled and not x.is_worded]
    return [x for x in columns if x.title in titles], left


def items_of(outline: Outline, roles: Roles, reading: Reading) -> list[Profile]:
    columns = candidates(outline, roles)
    ignored = titles_for(reading, "ignore", [*columns, *outline.columns])
    reading.note(f"Left out on request: {every(sorted(ignored))}." * bool(ignored))
    if reading.answers.get("items") is not None or roles.long:
        named = titles_for(reading, "items", columns if roles.long else outline.columns)
        if twice := set(named) & {*roles.ids, roles.group, roles.counts}:
            raise InputError(f"{some(sorted(twice))} cannot be an item and have another role too.")
        items = [
            x for x in columns if x.title not in ignored and (x.title in named or (roles.long and not named))
        ]
        others = [x.title for x in columns if x.title not in {*named, *ignored} and x.filled and named]
        reading.note(f"Not among the items: {every(others)}." * bool(others))
        columns = items
    else:
        columns = [x for x in columns if x.title not in ignored]
        stated = stated_questions(columns)
        items, odd = _likely_items(columns, stated)
        if isinstance(key := reading.answers.get("key"), Mapping):
            items = [x for x in columns if x in items or x.title in map(str, key)]
            odd = [x for x in odd if x not in items]
        is_in_doubt = any(
            x.different > 1 and not (stated or is_personal(x) or guesses.is_row_number(x)) for x in odd
        ) or reading.answers.get("odd_columns")
        question = f"These columns do not look like items: {every([x.title for x in odd])}."
        if odd and is_in_doubt and reading.assume("odd_columns", _COLUMN_OPTIONS, question, "drop") == "keep":
            items, odd = [x for x in columns if x in items or x in odd], []
        if odd:
            reading.caution(f"Left out as not being items: {every([x.title for x in odd])}.")
        if texts := [x.title for x in columns if x.is_worded and x not in items]:
            reading.caution(f"These columns hold text, not answers, and were left out: {every(texts)}.")
        try:
            check_different(x.written_title for x in items if x.written_title)
        except InputError as error:
            reading.doubts.append(error)
    if empty := [x.title for x in columns if not x.filled and x.written_title]:
        reading.caution(f"Nobody answered {every(empty)}, so {they_were(empty)} left out.")
    return [x for x in items if x.filled]
