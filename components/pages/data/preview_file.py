"""The preview's controls for how the file is cut into rows and columns."""

from collections.abc import Mapping

from irtcore.files.responses.persons import persons_in
from irtcore.files.responses.questions import QUESTION_COLUMNS

from ...live.nodes import Node, el
from ...widgets.controls import action, labelled
from ...widgets.previews import file_menus
from .draft import ROW_KEYWORDS, Draft, Proposal
from .preview_controls import choice, step_button

_LAYOUTS = {"wide": "a person", "long": "one answer"}
_FIRST_ROW = {"names": "titles", "answers": "a person"}
_REPEATS = {"first": "the first", "last": "the last", "all": "every row"}


def _characters(draft: Draft) -> Node:
    box = el(
        "input.positions",
        value=draft.characters.replace("none", "").replace("-", " to "),
        placeholder="such as 6 to 17",
        autoComplete="off",
        data_rereads=action("reread", "characters"),
    )
    return labelled("The answers are the characters", box, classes="inline")


def _repeats(found: Proposal) -> Node:
    roles, rows = found.roles, found.outline.rows
    if persons_in(found.outline, roles.person) == rows and roles.repeats == "all":
        is_told_apart = "repeats" in found.reading.answers and len(roles.person) > 1
        if not (is_told_apart and any(persons_in(found.outline, [x]) < rows for x in roles.person[:1])):
            return None
    return choice("Of a person's attempts, count", _REPEATS, roles.repeats, data_revises=action("repeats"))


def file_tools(draft: Draft, found: Proposal) -> Node:
    answers = found.reading.answers

    def rereading(label: str, keyword: str, options: Mapping[str, str], value: str) -> Node:
        return choice(label, options, answers.get(keyword) or value, data_rereads=action("reread", keyword))

    # Only the file can bring rows back.
    afresh = (
        el("button", "Start afresh", type="button", data_rereads=action("afresh"))
        if any(map(answers.get, ROW_KEYWORDS))
        else step_button("Start afresh", "afresh")
    )
    is_cut = draft.characters not in ("", "none")
    has_marks = any(column.full_marks for column in draft.outline.columns)
    may_be_long = len(draft.outline.columns) > 2 and draft.known is None and not (is_cut or has_marks)
    layout = "long" if found.roles.long else "wide"
    return el(
        "div.row.wrapping.spaced",
        choice("Each row is", _LAYOUTS, layout, data_revises=action("layout")) if may_be_long else None,
        rereading("A question's columns", "question_columns", QUESTION_COLUMNS, draft.question_columns)
        if draft.question_columns
        else None,
        _characters(draft) if draft.characters else None,
        _repeats(found),
        rereading("The first row is", "first_row", _FIRST_ROW, draft.first_row)
        if draft.first_row and not has_marks
        else None,
        *file_menus(rereading, answers, draft.sheets, "".join(draft.sheets[:1]), draft.has_encoding),
        afresh,
    )
