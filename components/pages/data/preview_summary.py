"""What the preview says of how the file will be read."""

from collections.abc import Sequence

from irtcore import ChoiceNeeded
from irtcore.files.responses.keys import on_one_key_for_all
from irtcore.files.responses.outline import stem_of
from irtcore.files.responses.persons import persons_in
from irtcore.names import told_apart
from irtcore.numerals import quoted, write_number
from irtcore.scoring.attempts import are_many
from irtcore.scoring.banding import bands_of

from ...live.nodes import Node, el
from ...widgets.words import counted, listed
from .draft import Draft, Proposal
from .revising import ROLES, role_of

_TO_CHECK = {
    "order": "Check the order of the answers.",
    "key": "The row labelled as a key is taken for the right answers.",
    "counts": "Each row is taken for as many persons as its count says.",
}


def _some(titles: Sequence[str]) -> str:
    """The last ones too, since totals and background mostly stand there."""
    shown = told_apart(titles, 24)
    return listed(shown) if len(shown) < 6 else f"{', '.join(shown[:2])}, …, {listed(shown[-2:])}"


def _all(titles: Sequence[str]) -> str:
    return listed(told_apart(titles, 32), most=len(titles))


def _on_persons(found: Proposal) -> str:
    roles, rows = found.roles, found.outline.rows - (found.roles.key_row is not None)
    persons = persons_in(found.outline, roles.person) - (roles.key_row is not None)
    if persons == rows or (roles.repeats == "all" and not are_many(rows - persons, persons)):
        return counted(rows, "row")
    counts = "every row counts" if roles.repeats == "all" else f"each one's {roles.repeats} attempt counts"
    return f"{counted(rows, 'row')} of {counted(persons, 'person')}; {counts}"


def _on_marks(found: Proposal) -> list[str]:
    roles = found.roles
    banded = [
        x.title
        for x in found.items
        if x.title in roles.marked and (x.different > 11 or bands_of(x.numbers)[0])
    ]
    worths = [x.full_marks or float(x.title in (roles.key or {})) for x in found.items]
    is_stated = all(worths) and any(x.full_marks for x in found.items)
    return [
        f"The test is out of {write_number(round(sum(worths), 2))}." * is_stated,
        f"The marks of {_some(banded)} are put into bands for the fit only." * bool(banded),
        f"Whoever is marked {quoted(''.join(roles.absences[:1]))} gets no score." * bool(roles.absences),
        on_one_key_for_all(roles, found.items),
    ]


def _on_look_alikes(draft: Draft, found: Proposal) -> str:
    """Why it is proposed to leave out columns that are titled like the items."""
    if found.reading.answers.get("items") is not None or found.roles.long or found.known is not None:
        return ""
    stems = set(map(stem_of, found.roles.items)) - {""}
    left = [
        x.title
        for x in draft.outline.columns
        if x.filled and x.full_marks != 0 and stem_of(x.title) in stems and role_of(found, x.title) == "out"
    ]
    text = f"The answers in {_some(left)} are unlike the items'. To keep such a column, choose Item above it."
    return text * bool(left)


def as_read(draft: Draft, found: Proposal) -> list[Node]:
    roles, outline = found.roles, draft.outline
    parts = [f"{counted(len(roles.items), 'item')} in {_on_persons(found)}."]
    parts += [f"Items: {_some(roles.items)}."] * bool(roles.items)
    parts += [f"ID: {_all(roles.identity)}."] * bool(roles.identity)
    parts += [f"{ROLES[role]}: {_all([x])}." for role in ("group", "counts") if (x := getattr(roles, role))]
    if left := [x.title for x in outline.columns if role_of(found, x.title) == "out"]:
        parts.append(f"Left out: {_all(left)}.")
    remarks = [*draft.remarks, *_on_marks(found)]
    if roles.key is None and not (roles.order or roles.is_a_test) and found.known is None:
        remarks.append("A higher number counts as a higher score.")
    remarks.append(_on_look_alikes(draft, found))
    if (twice := outline.rows - persons_in(outline, roles.person)) and not are_many(
        twice, outline.rows - twice
    ):
        remarks.append("Some rows have the same ID.")
    for doubt in found.reading.doubts:
        if isinstance(doubt, ChoiceNeeded) and not found.problem:
            struck = f"{doubt.question} They are struck out." * (doubt.keyword == "stray_codes")
            remarks.append(_TO_CHECK.get(doubt.keyword, struck))
            if doubt.keyword == "counts" and (others := [*doubt.options][1:]):
                remarks.append(f"{_some(others)} may be counts too, but only one column can be the Count.")
    scored = {*(roles.key or ()), *roles.worded, *(x.title for x in found.items if x.full_marks)}
    if roles.key and (unkeyed := [x for x in roles.items if x not in scored]):
        remarks.append(
            f"No key for {listed(told_apart(unkeyed, 24), most=4)}, so the numbers there are read as scores."
        )
    said = found.problem or " ".join(filter(None, remarks))
    if any(
        isinstance(x, ChoiceNeeded) and (x.keyword, x.question) == ("key", said) for x in found.reading.doubts
    ):
        said += " Type them under Key, or press “Propose a key”."
    return [
        el("p", el("b", parts[0]), " ", " ".join(parts[1:])),
        el("p", said, classes="problem" * bool(found.problem)),
    ]
