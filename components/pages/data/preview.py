"""The dialog that shows how some responses are read. Its other half is assets/preview.js."""

from collections.abc import Mapping

from irtcore import InputError
from irtcore.reading import Reading

from ...live.documents import Stored
from ...live.nodes import Node, el, to_json
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.dialog import dialog
from ...widgets.files import Answers, is_plain
from ...widgets.previews import file_menus
from .draft import LAYOUT_KEYWORDS, Draft
from .preview_answers import meanings
from .preview_columns import column_tools
from .preview_controls import choice
from .preview_file import file_tools
from .preview_rows import rows_table
from .preview_summary import as_read
from .revising import STEPS


def preview_dialog(draft: Draft, answers: Answers) -> Node:
    found, is_for_a_bank = draft.proposal(answers), draft.known is not None
    return el(
        "div.preview",
        el(
            "div.heading",
            el("h2", f"Check how “{draft.title}” is read", id="dialog-title"),
            el("button", "Close", type="button", data_do="closeDialog"),
        ),
        el(
            "div.body.scrolling",
            file_tools(draft, found),
            None if is_for_a_bank else column_tools(found),
            rows_table(found),
            *meanings(found),
        ),
        el(
            "div.heading.foot",
            el("div.scrolling", *as_read(draft, found), aria_live="polite", tabIndex=0, id="as-read"),
            el(
                "button",
                "Score" if is_for_a_bank else "Fit",
                type="button",
                classes="primary" * (not found.problem),
                data_rereads=action("score" if is_for_a_bank else "fit"),
                data_accepts=True,
            ),
        ),
        key=draft.files + "|".join(str(answers.get(x)) for x in LAYOUT_KEYWORDS),
        data_page="/bank" if is_for_a_bank else "/data",
        data_files=draft.files,
        data_draft=to_json(draft.dump()).decode(),
        data_answers=to_json(answers).decode(),
        data_problem=found.problem or None,
    )


def refusal_dialog(upload: Upload, reading: Reading, refusal: InputError) -> Node:
    """The dialog for a file without a table, or None unless another sheet or encoding might have one."""
    answers = reading.answers

    def rereading(label: str, keyword: str, options: Mapping[str, str], value: str) -> Node:
        task = action("first-look", answers, keyword)
        return choice(label, options, answers.get(keyword) or value, data_task=task, data_files=upload.key)

    is_in_doubt = not all(is_plain(content) for _, content in upload.files)
    choices = file_menus(rereading, answers, reading.sheets, reading.sheet, is_in_doubt)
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
