"""The roles of a table's columns: as the keywords say, and otherwise as seems likely.

All that is in doubt goes to `reading.doubts`. The library raises the first, and a preview shows them all.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..columns import check_different, meaning
from ..errors import ChoiceNeeded, InputError
from ..frames import text_of
from ..limits import MOST_CATEGORIES, MOST_ITEMS_FITTED
from ..numerals import parse_number, quoted, some, write_number
from ..reading import Reading
from ..scoring.responses import Recoding, as_code
from ..scoring.roles import Roles, right_options
from ..texts import clean, is_missing
from . import response_guesses as guesses
from .entries import LONGEST_LABEL
from .response_header import KEY_LABEL
from .response_outline import Outline, Profile, stem_of
from .table import key_of

_COLUMN_OPTIONS = {"drop": "leave them out", "keep": "they are items"}
_CODE_OPTIONS = {"missing": "they mean no answer", "answers": "they are real answers"}
_KEY_OPTIONS = {"row": "the row holds the right answers", "none": "it is a person, and there is no key"}


def _texts(reading: Reading, keyword: str) -> list[str]:
    """An option of a question is one text, with bars between its parts."""
    given = reading.answers.get(keyword)
    is_option = isinstance(given, str) and keyword in ("long", "order")
    return list(map(clean, str(given).split("|") if is_option else reading.listed(keyword)))


def _titles(reading: Reading, keyword: str, columns: Sequence[Profile]) -> list[str]:
    titles, known = list(filter(None, _texts(reading, keyword))), [x.title for x in columns]
    if strangers := sorted(set(titles) - set(known)):
        raise InputError(f"The table has no column {some(strangers)}. Its columns are {some(known)}.")
    return titles


def _layout(outline: Outline, reading: Reading) -> Roles:
    """The roles of the columns that are no items."""
    given, columns = reading.answers, outline.columns
    long = _titles(reading, "long", columns)
    ids, group, counts = ("".join(_titles(reading, key, columns)[:1]) for key in ("id", "group", "counts"))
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
        return Roles((), long[0], group, long=tuple(long))
    free = [x for x in columns if x.title not in {ids, group, counts, *_texts(reading, "items")}]
    if is_open and given.get("counts") is None:
        counts = guesses.likely_counts([x for x in free if x.title not in _texts(reading, "ignore")])
        if counts:
            question = f"The column {quoted(counts)} seems to count persons. If not, name the items."
            reading.assume("counts", {counts: "each row stands for that many persons"}, question, counts)
    if given.get("id") is None and not outline.has_ids:
        ids = guesses.likely_id([x for x in free if x.title != counts], outline.rows)
    return Roles((), ids, group, counts)


def candidates(outline: Outline, roles: Roles) -> list[Profile]:
    """All that could be an item. With one answer in each row, these are the values of a column."""
    if not roles.long:
        return [x for x in outline.columns if x.title not in (roles.id, roles.group, roles.counts)]
    _, item, answer = (next(x for x in outline.columns if x.title == title) for title in roles.long)
    # The first person may have skipped an item, so the order of the rows is not that of the test.
    names = [x for x in item.names or item.answers if x not in item.marks or x in item.doubtful_marks]
    names = sorted(names, key=_number_in) if _are_numbered(names) else names
    return [replace(answer, title=name, written_title=name, key="", rare={}) for name in names]


def _are_numbered(names: Collection[str]) -> bool:
    stems = set(map(stem_of, names))
    return len(stems) == 1 and "" not in stems and all(map(_number_in, names))


def _number_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,9}", name)]


def _items(outline: Outline, roles: Roles, reading: Reading) -> list[Profile]:
    columns = candidates(outline, roles)
    ignored = _titles(reading, "ignore", [*columns, *outline.columns])
    reading.note(f"Left out on request: {some(sorted(ignored))}." * bool(ignored))
    if reading.answers.get("items") is not None or roles.long:
        named = _titles(reading, "items", columns if roles.long else outline.columns)
        if twice := set(named) & {roles.id, roles.group, roles.counts}:
            raise InputError(f"{some(sorted(twice))} cannot be an item and have another role too.")
        items = [
            x for x in columns if x.title not in ignored and (x.title in named or (roles.long and not named))
        ]
        others = [x.title for x in columns if x.title not in {*named, *ignored} and x.filled and named]
        reading.note(f"Not among the items: {some(others)}." * bool(others))
        columns = items
    else:
        columns = [x for x in columns if x.title not in ignored]
        items, odd = guesses.likely_items(columns)
        if isinstance(key := reading.answers.get("key"), Mapping):
            items = [x for x in columns if x in items or x.title in map(str, key)]
            odd = [x for x in odd if x not in items]
        is_in_doubt = any(x.different > 1 for x in odd) or reading.answers.get("odd_columns")
        question = f"These columns do not look like items: {some([x.title for x in odd])}."
        if odd and is_in_doubt and reading.assume("odd_columns", _COLUMN_OPTIONS, question, "drop") == "keep":
            items, odd = [x for x in columns if x in items or x in odd], []
        if odd:
            reading.caution(f"Left out as not being items: {some([x.title for x in odd])}.")
        if texts := [x.title for x in columns if x.is_worded and x not in items]:
            reading.caution(f"These columns hold text, not answers, and were left out: {some(texts)}.")
        try:
            check_different(x.written_title for x in items if x.written_title)
        except InputError as error:
            reading.doubts.append(error)
    if empty := [x.title for x in columns if not x.filled and x.written_title]:
        reading.caution(f"Nobody answered {some(empty)}, so they were left out.")
    return [x for x in items if x.filled]


def key_options(text: str) -> list[str]:
    """B D A C, BDAC, or cells pasted from a sheet, perhaps with their label."""
    separator = next((x for x in (r"[\t\n]", ";", ",", r"\s+") if re.search(x, text.strip())), "")
    options = re.split(separator, text.strip()) if separator else list(text.strip())
    return options[1:] if options and KEY_LABEL.fullmatch(key_of(options[0])) else options


def key_by_item(
    options: Sequence[str], items: Sequence[Profile], named: list[str], is_long: bool
) -> dict[str, str]:
    """From pairs such as q1=B, or from an answer for each item `named`, for all, or for those in words.

    It is empty if they fit none of these.
    """
    everyone = [x.title for x in items]
    pairs = {name.strip(): option for name, _, option in (each.partition("=") for each in options)}
    if all(pairs.values()) and pairs.keys() <= set(everyone):
        return pairs
    have_an_order = not is_long or _are_numbered(everyone)
    fitting = [named, *[everyone, [x.title for x in items if x.is_worded]] * have_an_order]
    return next(
        (dict(zip(titles, options, strict=True)) for titles in fitting if len(titles) == len(options)), {}
    )


def _is_option(key: str, item: Profile) -> bool:
    """A dash, NA or a question mark stands for no key, except among options that are written out."""
    is_written_out = bool(item.doubtful_marks) or any(len(word) > 1 for word in item.words)
    return not is_missing(key.strip("?")) or (is_written_out and key in (*item.marks, *item.answers))


def _key(outline: Outline, items: list[Profile], roles: Roles, reading: Reading) -> Roles:
    given, row = reading.answers.get("key"), outline.key_row
    if given is None and row is not None and not roles.long:
        is_evident = any(x.is_worded for x in items) or all(x.key == "1" and x.different < 3 for x in items)
        question = "One row is labelled as a key."
        given = "row" if is_evident else reading.assume("key", _KEY_OPTIONS, question, "row")
    if given is None and reading.answers.get("order") is None and guesses.are_options(items):
        options = {"row": "the first row holds them; or else give a list of them"}
        question = "The answers look like options, so the right answer to each item is needed."
        reading.doubts.append(ChoiceNeeded(question, "key", options))
        return replace(roles, key={})
    if given is None or (isinstance(given, str) and given == "none"):
        return roles
    if isinstance(given, str) and given == "row":
        row, key = (
            row or 0,
            {x.title: x.key for x in items if not is_missing(x.key) or x.key in x.doubtful_marks},
        )
    elif isinstance(given, Mapping) or hasattr(given, "to_dict"):
        key = {clean(text_of(name)): text_of(option) for name, option in given.items()}
        if key.pop("", None):  # It amends the key of a row, which is still no person.
            row = row or 0
        if strangers := key.keys() - {x.title for x in [*outline.columns, *candidates(outline, roles)]}:
            raise InputError(f"The key names {some(sorted(strangers))}, which the table does not have.")
    else:
        typed = key_options(given) if isinstance(given, str) else reading.listed("key")
        key = key_by_item(typed, items, _texts(reading, "items"), bool(roles.long))
        if typed and not key:
            problem = (
                f"The key has {len(typed):,} answers, and there are {len(items):,} items. Give one for each."
            )
            if len(typed) == len(items):
                example = ", ".join(
                    f"{x.title}={option}" for x, option in zip(items[:2], typed, strict=False)
                )
                problem = (
                    f"The rows do not tell the order of the items. Name each in the key, as in {example}."
                )
            reading.object_to(problem)
    if row is not None:
        reading.note("The row that holds the key is no person.")
        if outline.key_row is None:
            reading.caution(
                f"No row is labelled as the key, so the first, row {outline.row_names[0]}, was taken."
            )
    key = {x.title: own for x in items if _is_option(own := clean(key.get(x.title, "")), x)}
    keyed = [x.with_answers(x.marks) for x in items if x.title in key]
    unchosen = [
        x.title
        for x in keyed
        if not {*map(meaning, right_options(key[x.title], x.answers))} & {*map(meaning, x.answers)}
    ]
    if not key or 2 * len(unchosen) > len(key):
        problem = (
            f"Nobody gave the key's answer to {some(unchosen)}. Write the key as the answers are written."
        )
        reading.object_to(problem if key else "Give the right answer to each item.")
    elif unchosen:
        reading.caution(f"Nobody gave the key's answer to {some(unchosen)}. Check the key there.")
    if key and (unkeyed := [x.title for x in items if x.title not in key]):
        reading.caution(f"The key has no answer for {some(unkeyed)}, so they are read as scores.")
    reading.note(f"{len(key):,} items were scored by the key: 1 for right, 0 for wrong.")
    return replace(roles, key=key, key_row=row)


def _without(column: Profile, missing: Sequence[str]) -> Profile:
    if not (gone := set(map(meaning, missing))):
        return column
    return replace(column, answers={x: n for x, n in column.answers.items() if meaning(x) not in gone})


def _order(items: list[Profile], roles: Roles, reading: Reading) -> Roles:
    order = [word for word in _texts(reading, "order") if meaning(word) not in map(meaning, roles.missing)]
    known, is_given = set(map(meaning, order)), reading.answers.get("order") is not None
    if len(known) < len(order):
        raise InputError("The order names an answer twice. Name each once, the lowest first.")
    unkeyed = [x for x in items if x.title not in (roles.key or {})]
    if roles.key is not None and not is_given and (lacking := [x.title for x in unkeyed if x.is_worded]):
        reading.object_to(f"Give the right answer to {some(lacking)}.")
        return roles
    worded = [
        x
        for x in unkeyed
        if x.is_worded or (is_given and (x.words or known >= set(map(meaning, x.answers)) > set()))
    ]
    if typo := next((x for x in unkeyed if x.words and x not in worded), None):
        problem = f"{typo.holding(typo.words[0])} The others are numbers."
        reading.object_to(f"{problem} Correct it, or say that it means a missing answer.")
    spellings = sum((Counter(x.answers) for x in worded), Counter[str]())
    commonest = {meaning(word): word for word, _ in reversed(spellings.most_common())}
    if new := guesses.likely_order(word for said, word in commonest.items() if said not in known):
        question = f"The order lacks {some(new)}, unless they are missing answers." if order else ""
        order += new
        option = "|".join(order)
        reading.doubts.append(
            ChoiceNeeded(
                question or "The answers are words, so their order is needed.",
                "order",
                {option: "the lowest first, also as a list; or give a key"},
            )
        )
    if order and not worded:
        reading.caution("No item holds the answers that the order names, so it was not used.")
    if len(order) > MOST_CATEGORIES or any(len(word) > LONGEST_LABEL for word in order):
        problem = f"Ordered answers are at most {MOST_CATEGORIES} texts of {LONGEST_LABEL} characters."
        reading.doubts.insert(0, InputError(f"{problem} Leave out columns of free text, or give a key."))
    reading.note(f"From lowest to highest, the answers are {', '.join(map(quoted, order))}." * bool(worded))
    return replace(roles, order=tuple(order) if worded else (), worded=tuple(x.title for x in worded))


def _named(item: Profile, roles: Roles, reading: Reading) -> list[str]:
    """The marks such as Na or - that the item's key, or else the order, calls answers."""
    key = (roles.key or {}).get(item.title)
    named = (
        right_options(key, item.marks)
        if key
        else _texts(reading, "order") * (item.is_worded or not item.numbers)
    )
    return [mark for mark in item.marks if mark in named and (key or mark not in roles.missing)]


def _strays(items: list[Profile], roles: Roles, reading: Reading) -> list[str]:
    """Numbers that stand apart from the scale, and words such as "Don't know" that the order leaves out."""
    ordered = set(map(meaning, _texts(reading, "order")))
    numeric = [x for x in items if not x.is_worded and not ordered >= set(map(meaning, x.answers))]
    strays = list(map(write_number, guesses.stray_codes(numeric)))
    for x in items:
        is_keyed, named = x.title in (roles.key or {}), _named(x, roles, reading)
        strays += [word for word in x.words if is_missing(word) and word not in named]
        unordered = {word: word for word in x.words if not is_keyed and meaning(word) not in ordered}
        called = unordered | {code: label for code, label in x.labels.items() if code in x.answers}
        strays += [answer for answer, text in called.items() if guesses.NO_OPINION.fullmatch(text)]
    strays = list(dict.fromkeys(strays))
    if not strays:
        return []
    found = ", ".join(f"{x} ({sum(item.answers.get(x, 0) for item in items):,}×)" for x in strays[:8])
    where = next(x for x in items if strays[0] in x.answers).holding(strays[0])
    question = f"Some codes stand apart from the rest: {found}. {where}"
    return strays if reading.assume("stray_codes", _CODE_OPTIONS, question, "missing") == "missing" else []


def _missing(items: list[Profile], roles: Roles, reading: Reading) -> Roles:
    """With all that means no answer, and the marks that are answers after all."""
    # With one answer in each row, every item has the outline of the same column.
    columns, given = items[:1] if roles.long else items, roles.missing
    doubtful = {x.title: x.doubtful_marks for x in items if x.is_worded or x.title in (roles.key or {})}
    columns = [x.with_answers(doubtful.get(x.title, ())) for x in columns]
    recoded = {name: tuple(map(str, own)) for name, own in roles.recode.items() if not roles.long}
    missing = (
        *given,
        *_strays([_without(x, given + recoded.get(x.title, ())) for x in columns], roles, reading),
    )
    marks = {x.title: {*doubtful.get(x.title, ())} - {*missing} | {*_named(x, roles, reading)} for x in items}
    gone, dropped = set(map(meaning, missing)), Counter[str]()
    for x in columns:
        dropped.update({text: n for text, n in x.answers.items() if meaning(text) in gone - marks[x.title]})
    if dropped:
        reading.note(f"Read as no answer: {', '.join(sorted(dropped)[:8])} ({dropped.total():,} cells).")
    return replace(roles, missing=missing, marks=marks)


def _recode(reading: Reading, items: Collection[str]) -> dict[str, Recoding]:
    """JSON turns the codes into texts."""
    given = reading.answers.get("recode") or {}
    if not isinstance(given, Mapping) or not all(isinstance(own, Mapping) for own in given.values()):
        raise InputError('recode takes the codes by item, such as {"q1": {3: 2, 6: None}}.')

    def code(written: object) -> float:
        return as_code(parse_number(str(written)))

    return {
        text_of(name): {code(x): None if to is None else code(to) for x, to in own.items()}
        for name, own in given.items()
        if text_of(name) in items
    }


def roles_of(outline: Outline, reading: Reading) -> Roles:
    roles = _layout(outline, reading)
    items = _items(outline, roles, reading)
    if not 2 <= len(items) <= MOST_ITEMS_FITTED:
        problem = f"A test here has 2 to {MOST_ITEMS_FITTED} items, and this one has {len(items):,}."
        reading.object_to(f"{problem} Say which columns are the items.")
    if many := next((x for x in items if x.different > 2 * MOST_CATEGORIES), None):
        problem = f"{quoted(many.title)} holds {many.different:,} different values, too many for an item."
        reading.object_to(f"{problem} Leave it out.")
    missing = _texts(reading, "missing")
    named = set(map(meaning, missing))
    missing += {code: None for x in items for code, label in x.labels.items() if meaning(label) in named}
    reverse = _titles(reading, "reverse", [*outline.columns, *candidates(outline, roles)])
    titles = tuple(x.title for x in items)
    recode = _recode(reading, titles)
    roles = replace(roles, items=titles, reverse=tuple(x for x in reverse if x in titles), recode=recode)
    roles = _key(outline, [_without(x, missing) for x in items], roles, reading)
    roles = _missing(items, replace(roles, missing=tuple(missing)), reading)
    left = [_without(x, roles.missing).with_answers(roles.marks.get(x.title, ())) for x in items]
    return _order(left, replace(roles, blanks_are_wrong=reading.blanks_are_wrong()), reading)
