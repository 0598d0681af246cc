"""The dialog that shows how some responses are read. Its other half is assets/preview.js."""

from collections.abc import Mapping

from irtcore import InputError
from irtcore.files.cells import ENCODINGS
from irtcore.reading import Reading

from ...live.documents import Stored
from ...live.nodes import Node, el, to_json
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.dialog import dialog
from ...widgets.files import Answers, is_plain
from .draft import ROW_KEYWORDS, Draft, Proposal
from .preview_answers import meanings
from .preview_columns import column_tools
from .preview_controls import choice, step_button
from .preview_rows import rows_table
from .preview_summary import as_read
from .revising import STEPS

_ENCODINGS = {"": "as detected"} | ENCODINGS
_LAYOUTS = {"wide": "a person", "long": "one answer"}
_FIRST_ROW = {"names": "titles", "answers": "a person"}


def _of_the_file(draft: Draft, found: Proposal) -> Node:
    answers, outline = found.reading.answers, draft.outline

    def rereading(label: str, keyword: str, options: Mapping[str, str], value: str) -> Node:
        return choice(label, options, answers.get(keyword) or value, data_rereads=action("reread", keyword))

    # Only the file can bring rows back.
    afresh = (
        el("button", "Start afresh", type="button", data_rereads=action("afresh"))
        if any(map(answers.get, ROW_KEYWORDS))
        else step_button("Start afresh", "afresh")
    )
    layout = "long" if found.roles.long else "wide"
    return el(
        "div.row.wrapping.spaced",
        choice("Each row is", _LAYOUTS, layout, data_revises=action("layout"))
        if len(outline.columns) > 2
        else None,
        rereading("The first row is", "first_row", _FIRST_ROW, draft.first_row) if draft.first_row else None,
        rereading("Sheet", "sheet", {x: x for x in draft.sheets}, draft.sheets[0]) if draft.sheets else None,
        rereading("Text encoding", "encoding", _ENCODINGS, "") if draft.has_encoding else None,
        afresh,
    )


def preview_dialog(draft: Draft, answers: Answers) -> Node:
    found = draft.proposal(answers)
    return el(
        "div.preview",
        el(
            "div.heading",
            el("h2", f"Check how “{draft.title}” is read", id="dialog-title"),
            el("button", "Close", type="button", data_do="closeDialog"),
        ),
        el(
            "div.body.scrolling",
            _of_the_file(draft, found),
            column_tools(found),
            rows_table(found),
            *meanings(found),
        ),
        el(
            "div.heading.foot",
            el("div.scrolling", *as_read(draft, found), aria_live="polite", tabIndex=0, id="as-read"),
            el(
                "button",
                "Fit",
                type="button",
                classes="primary" * (not found.problem),
                data_rereads=action("fit"),
                data_accepts=True,
            ),
        ),
        key=draft.files + "|".join(str(answers.get(x)) for x in ("sheet", "encoding", "first_row")),
        data_page="/data",
        data_files=draft.files,
        data_draft=to_json(draft.dump()).decode(),
        data_answers=to_json(answers).decode(),
        data_problem=found.problem or None,
    )


def refusal_dialog(upload: Upload, reading: Reading, refusal: InputError) -> Node:
    """For a file without a table to show. None unless another sheet or encoding might have one."""
    answers, choices = reading.answers, []

    def rereading(label: str, keyword: str, options: Mapping[str, str], value: str) -> Node:
        task = action("first-look", answers, keyword)
        return choice(label, options, answers.get(keyword) or value, data_task=task, data_files=upload.key)

    if len(reading.sheets) > 1:
        choices.append(rereading("Sheet", "sheet", {x: x for x in reading.sheets}, reading.sheet))
    if answers.get("encoding") or not all(is_plain(content) for _, content in upload.files):
        choices.append(rereading("Text encoding", "encoding", _ENCODINGS, ""))
    advice = "Another sheet may hold the answers." if reading.sheets else "Another encoding may help."
    reason = el("p.warning", str(refusal), role="alert")
    return (
        dialog("This file was not read", reason, el("p", advice), el("div.stack", *choices))
        if choices
        else None
    )


def revise(scene: Scene, sent: Stored, answers: Answers, step: str, *arguments: object) -> Outcome:
    """A choice that cannot be used leaves the preview as it was, with the reason."""
    draft = Draft.load(sent)
    if step == "afresh":
        return Outcome(scene, dialog=preview_dialog(draft, draft.afresh(answers)))
    try:
        return Outcome(scene, dialog=preview_dialog(draft, STEPS[step](draft.proposal(answers), *arguments)))
    except InputError as error:
        return Outcome(scene, str(error), preview_dialog(draft, answers))
