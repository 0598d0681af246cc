"""What the answers mean: their order, and which of them are no answer."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...columns import meaning
from ...errors import ChoiceNeeded, InputError
from ...frames import text_of
from ...limits import MOST_CATEGORIES
from ...numerals import parse_number, quoted, some, write_number
from ...reading import Reading
from ...scoring.absences import ABSENT
from ...scoring.answer_scales import Recoding, as_code
from ...scoring.column_roles import Roles
from ...scoring.item_scores import right_options
from ...scoring.real_marks import is_a_mark
from ...texts import is_missing
from ..entries import LONGEST_LABEL
from . import guesses
from .marks import strays_among_marks
from .outline import Outline, Profile

_CODE_OPTIONS = {"missing": "they mean no answer", "answers": "they are real answers"}


def without(column: Profile, missing: Sequence[str]) -> Profile:
    if not (gone := set(map(meaning, missing))):
        return column
    return replace(column, answers={x: n for x, n in column.answers.items() if meaning(x) not in gone})


def with_order(items: list[Profile], roles: Roles, reading: Reading) -> Roles:
    order = [word for word in reading.texts("order") if meaning(word) not in map(meaning, roles.missing)]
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
        else reading.texts("order") * (item.is_worded or not item.numbers)
    )
    return [mark for mark in item.marks if mark in named and (key or mark not in roles.missing)]


def _strays(outline: Outline, items: list[Profile], roles: Roles, reading: Reading) -> list[str]:
    """Numbers that stand apart from the scale, and words such as "Don't know" that the order leaves out."""
    ordered = set(map(meaning, reading.texts("order")))
    items = [x for x in items if not x.own_key]
    numeric = [x for x in items if not x.is_worded and not ordered >= set(map(meaning, x.answers))]
    marked, rated = ([x for x in numeric if (x.title in roles.marked) == on] for on in (True, False))
    # Where the options are written out, a number is an option like any other, and so is one question's Na.
    is_written_out = roles.key is not None and guesses.are_written_out(items)
    codes = [] if is_written_out else guesses.stray_codes(rated, outline.out_of_line)
    strays = list(map(write_number, [*codes, *strays_among_marks(marked)]))
    uses = Counter(word for x in items for word in x.words)
    for x in items:
        is_keyed, named = x.title in (roles.key or {}), _named(x, roles, reading)
        named += [word for word in x.words if is_written_out and uses[word] == 1 and word.isalpha()]
        strays += [word for word in x.words if is_missing(word) and word not in named]
        unordered = {word: word for word in x.words if not is_keyed and meaning(word) not in ordered}
        called = unordered | {code: label for code, label in x.labels.items() if code in x.answers}
        strays += [answer for answer, text in called.items() if guesses.NO_OPINION.fullmatch(text)]
    strays = list(dict.fromkeys(strays))
    if not strays:
        return []
    found = ", ".join(f"{x} ({sum(item.answers.get(x, 0) for item in items):,}×)" for x in strays[:8])
    where = next((x.holding(strays[0]) for x in items if strays[0] in x.answers), "")
    question = f"Some codes stand apart from the rest: {found}. {where}"
    return strays if reading.assume("stray_codes", _CODE_OPTIONS, question, "missing") == "missing" else []


def _absences(items: list[Profile], roles: Roles, reading: Reading) -> tuple[str, ...]:
    """The words such as "absent" among numbers or letters. Among other words they may be answers."""
    ordered = set(map(meaning, reading.texts("order")))
    found = Counter(word for x in items for word in x.words if ABSENT.fullmatch(word))
    plain = [x for x in items if all(len(word) < 3 or word in found for word in x.words) or not x.is_worded]
    is_a_test = roles.key is not None and len(items) > 2
    return tuple(
        word
        for word, times in found.items()
        if meaning(word) not in ordered
        and (any(word in x.answers for x in plain) or (is_a_test and 2 * times > len(items)))
    )


def with_missing(outline: Outline, items: list[Profile], roles: Roles, reading: Reading) -> Roles:
    """The roles with all that means no answer, and the marks that are answers after all."""
    # With one answer in each row, every item has the outline of the same column.
    columns, given = items[:1] if roles.long else items, roles.missing
    doubtful = {x.title: x.doubtful_marks for x in items if x.is_worded or x.title in (roles.key or {})}
    columns = [x.with_answers(doubtful.get(x.title, ())) for x in columns]
    recoded = {name: tuple(map(str, own)) for name, own in roles.recode.items() if not roles.long}
    absences = _absences(items, roles, reading)
    given += tuple(x for x in absences if x not in given)
    missing = (
        *given,
        *_strays(outline, [without(x, given + recoded.get(x.title, ())) for x in columns], roles, reading),
    )
    marks = {x.title: {*doubtful.get(x.title, ())} - {*missing} | {*_named(x, roles, reading)} for x in items}
    gone, dropped = set(map(meaning, missing)), Counter[str]()
    for x in columns:
        own = gone - marks[x.title] - {write_number(n) for n in x.numbers if is_a_mark(n, x.full_marks)}
        dropped.update({text: n for text, n in x.answers.items() if meaning(text) in own})
    if dropped:
        reading.note(f"Read as no answer: {', '.join(sorted(dropped)[:8])} ({dropped.total():,} cells).")
    return replace(roles, missing=missing, marks=marks, absences=absences)


def recodings_of(reading: Reading, items: Collection[str]) -> dict[str, Recoding]:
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
