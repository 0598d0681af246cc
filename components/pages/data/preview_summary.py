"""What the preview says of how the file will be read."""

from collections.abc import Sequence

from irtcore import ChoiceNeeded
from irtcore.files.response_outline import stem_of

from ...live.nodes import Node, el
from ...widgets.words import counted, listed
from .draft import Draft, Proposal
from .preview_controls import short
from .revising import ROLES, role_of

_TO_CHECK = {
    "order": "Check the order of the answers.",
    "key": "The row labelled as a key is taken for the right answers.",
    "counts": "Each row is taken for as many persons as its count says.",
}


def _some(titles: Sequence[str]) -> str:
    """The last ones too, since totals and background mostly stand there."""
    shown = list(map(short, titles))
    return listed(shown) if len(shown) < 6 else f"{', '.join(shown[:2])}, …, {listed(shown[-2:])}"


def _on_look_alikes(draft: Draft, found: Proposal) -> str:
    """Why it is proposed to leave out columns that are titled like the items."""
    if found.reading.answers.get("items") is not None or found.roles.long:
        return ""
    stems = set(map(stem_of, found.roles.items)) - {""}
    left = [
        x.title
        for x in draft.outline.columns
        if x.filled and stem_of(x.title) in stems and role_of(found, x.title) == "out"
    ]
    text = f"The answers in {_some(left)} are unlike the items'. To keep such a column, choose Item above it."
    return text * bool(left)


def as_read(draft: Draft, found: Proposal) -> list[Node]:
    roles, outline = found.roles, draft.outline
    rows = counted(outline.rows - (roles.key_row is not None), "row")
    parts = [f"{counted(len(roles.items), 'item')} in {rows}."]
    parts += [f"Items: {_some(roles.items)}."] * bool(roles.items)
    parts += [
        f"{ROLES[role]}: {short(x)}." for role in ("id", "group", "counts") if (x := getattr(roles, role))
    ]
    if left := [x.title for x in outline.columns if role_of(found, x.title) == "out"]:
        parts.append(f"Left out: {_some(left)}.")
    remarks = [*draft.remarks]
    if roles.key is None and not roles.order:
        remarks.append("A higher number counts as a higher score.")
    remarks.append(_on_look_alikes(draft, found))
    for doubt in found.reading.doubts:
        if isinstance(doubt, ChoiceNeeded) and not found.problem:
            struck = f"{doubt.question} They are struck out." * (doubt.keyword == "stray_codes")
            remarks.append(_TO_CHECK.get(doubt.keyword, struck))
            if doubt.keyword == "counts" and (others := [*doubt.options][1:]):
                remarks.append(f"{_some(others)} may be counts too, but only one column can be the Count.")
    if roles.key and (unkeyed := [short(x) for x in roles.items if x not in (*roles.key, *roles.worded)]):
        remarks.append(f"No key for {listed(unkeyed, most=4)}, so the numbers there are read as scores.")
    said = found.problem or " ".join(filter(None, remarks))
    if any(
        isinstance(x, ChoiceNeeded) and (x.keyword, x.question) == ("key", said) for x in found.reading.doubts
    ):
        said += " Type them under Key, or press “Propose a key”."
    return [
        el("p", el("b", parts[0]), " ", " ".join(parts[1:])),
        el("p", said, classes="problem" * bool(found.problem)),
    ]
