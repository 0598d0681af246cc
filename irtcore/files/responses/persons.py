"""Which columns say who a person is, and what to do if she has several rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...numerals import quoted
from ...reading import Reading
from ...scoring.attempts import REPEATS, are_many
from ...scoring.column_roles import Roles
from ..table import key_of
from .header import ID_TITLE, OCCASION_TITLE, PERSONAL_TITLE
from .outline import Outline, Profile
from .versions import MOST_VERSIONS, VERSION_TITLE

_CLASS = re.compile("(quiz)?class(name)?|sections?|klasse|period|tutorgroup")
_ATTEMPT = re.compile("attempts?(no|nr|number)?|try|versuch|intento|tentative|redcaprepeatinstance")
_TIME = re.compile(r"\d+[-./]\d+[-./]\d+.*|.*\d{4}.*\d:\d\d.*")
_MOST_ATTEMPTS = 10


def is_personal(column: Profile) -> bool:
    key = key_of(column.written_title)
    return bool(key and (ID_TITLE.fullmatch(key) or PERSONAL_TITLE.fullmatch(key))) and column.different > 1


def _counts_rows(column: Profile, rows: int) -> bool:
    """A form numbers its responses, so one person's two attempts have two numbers."""
    return column.different == rows and (
        column.first[:3] == ["1", "2", "3"] or key_of(column.title) == "responseid"
    )


def persons_in(outline: Outline, titles: Sequence[str]) -> int:
    """How many different persons these columns name, or at least, if the outline does not tell."""
    own = [outline.rows - x.filled + x.different for x in outline.columns if x.title in titles]
    pairs = [n for others, n in outline.together if set(others) <= set(titles)]
    return max([*own, *pairs], default=outline.rows)


def tells_attempts_apart(title: str) -> bool:
    return bool(_ATTEMPT.fullmatch(key_of(title)) or OCCASION_TITLE.fullmatch(key_of(title)))


def _order_of_attempts(others: Sequence[Profile]) -> str:
    """The column that numbers them, or else the first that dates them."""
    numbered = (x for x in others if _ATTEMPT.fullmatch(key_of(x.title)) and len(x.numbers) > 1)
    dated = (x for x in others if x.different > 1 and x.words and _TIME.fullmatch(x.words[0]))
    return next((x.title for x in [*numbered, *dated]), "")


def _with_repeats(outline: Outline, roles: Roles, occasions: Sequence[str], reading: Reading) -> Roles:
    persons, rows = persons_in(outline, roles.person), outline.rows
    repeats = (
        reading.choose("repeats", REPEATS, "Which attempts count?") if reading.answers.get("repeats") else ""
    )
    if persons < rows and not repeats and are_many(rows - persons, persons):
        question = (
            f"Some persons have several rows: {quoted(roles.person[0])} names {persons:,} in {rows:,} rows."
        )
        likely = "all" if occasions or rows > _MOST_ATTEMPTS * persons else "first"
        repeats = reading.assume("repeats", {likely: REPEATS[likely]} | REPEATS, question, likely)
    return replace(roles, repeats=repeats or "all")


def with_identity(outline: Outline, roles: Roles, reading: Reading, asks: bool = True) -> Roles:
    """The roles with the columns that go beside each person's marks. A list of IDs names them all.

    Unless it `asks` about persons with several rows, every row counts.
    """
    taken = {*roles.items, *roles.long[1:], roles.counts, *reading.texts("ignore")}
    others = [x for x in outline.columns if x.title not in taken and x.filled]
    given, ids = reading.answers.get("id"), roles.ids
    is_open = given is None or (isinstance(given, str | int) and given != "")
    personal = [x for x in others if x.title in ids or (is_open and is_personal(x))]
    if given is None and not roles.long:
        named = [x for x in personal if not _counts_rows(x, outline.rows)]
        persons = persons_in(outline, [x.title for x in named])
        if (
            are_many(outline.rows - persons, persons)
            and 3 * persons > outline.rows
            and any(re.search("mail|user|id$", key_of(x.title)) for x in named)
        ):
            personal = named
        if personal and not outline.has_ids and not {x.title for x in personal} & set(ids):
            best = max(personal, key=lambda x: x.different)
            ids = (best.title,) * (3 * best.different > outline.rows)
    person = (
        ids if given is not None or not ids else (*ids, *(x.title for x in personal if x.title not in ids))
    )
    occasions = [x.title for x in others if OCCASION_TITLE.fullmatch(key_of(x.title)) and x.different > 1]
    versions = (
        x for x in others if VERSION_TITLE.fullmatch(key_of(x.title)) and 1 < x.different <= MOST_VERSIONS
    )
    roles = replace(
        roles,
        ids=ids,
        person=() if roles.long or roles.counts else person,
        attempts_by=_order_of_attempts(others),
        version=next((x.title for x in versions), ""),
    )
    if asks or reading.answers.get("repeats"):
        roles = _with_repeats(outline, roles, occasions, reading)
    who = [title for title in roles.person if not tells_attempts_apart(title)]
    if who and (persons := persons_in(outline, who)) < outline.rows == persons_in(outline, roles.person):
        reading.note(f"{persons:,} persons have {outline.rows:,} rows, and each row counts as a person.")
    shown = {*ids, *(x.title for x in personal)}
    if is_open and shown:
        shown |= {x.title for x in others if _CLASS.fullmatch(key_of(x.title))}
        if roles.repeats == "all" and persons_in(outline, roles.person) < outline.rows:
            shown |= {x.title for x in others if tells_attempts_apart(x.title) and x.different > 1}
    return replace(roles, identity=tuple(x.title for x in outline.columns if x.title in shown))
