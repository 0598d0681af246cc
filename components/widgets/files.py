"""Controls that bring files in, and ask how to read them."""

from collections.abc import Mapping
from typing import Any

from irtcore.errors import ChoiceNeeded
from irtcore.files.labelled import is_labelled
from irtcore.files.workbooks import too_large

from ..live.documents import Document, T
from ..live.hosting import IN_BROWSER
from ..live.nodes import Node, Prop, el
from .controls import action
from .dialog import dialog

Answers = Mapping[str, Any]
"""What the user has said about how to read a file, by the reader's keyword."""
Choices = Mapping[str, tuple[str, Mapping[str, str]]]
"""For each keyword that a reading depended on, the option taken and all the options."""


def is_plain(content: bytes) -> bool:
    """Whether a file's encoding is beyond doubt: it is sound UTF-8, a workbook, or unreadable in any."""
    if IN_BROWSER and is_labelled(content):
        return True
    text = content.decode(errors="replace")
    return content.startswith((b"PK", b"\xd0\xcf")) or not ("\ufffd" in text or "\0" in text)


def accepting(task: str, megabytes: int, *, keep: bool = False, opens: bool = True) -> dict[str, Prop]:
    """The props of a control that sends files to a task. With `keep`, the browser stores them too."""
    return {
        "data_task": action(task),
        "data_limit": megabytes * 2**20,
        "data_too_large": too_large(megabytes),
        "data_keep": keep or None,
        "data_opens": opens or None,
    }


def file_button(
    label: str, accepts: Mapping[str, Prop], *, multiple: bool = False, primary: bool = True
) -> Node:
    chooser = el("input", type="file", hidden=True, multiple=multiple, aria_label=label, **accepts)
    return el(
        "span.chooser",
        el(
            "button",
            label,
            type="button",
            classes="primary" * primary,
            data_do="chooseFile",
            title="Or drop a file anywhere on the page",
        ),
        chooser,
    )


def unreadable_formats() -> Node:
    """The static site's note on files, for beside a button that opens responses."""
    return (
        el("p.note", "SPSS and Stata files need the installed app. Large files are slow here.")
        if IN_BROWSER
        else None
    )


def paste_dialog(help_text: str, accepts: Mapping[str, Prop]) -> Node:
    return dialog(
        "Paste cells",
        el("p", help_text),
        el(
            "textarea",
            rows=12,
            aria_label="Pasted cells",
            wrap="off",
            spellCheck=False,
            data_first=True,
            data_pasted=True,
        ),
        el("div.row", el("button.primary", "Open", type="button", data_do="sendText", **accepts)),
    )


def task_button(label: str, task: str, files: str = "", *, opens: bool = False, **props: Prop) -> Node:
    """Runs a task on the files that the browser holds under a key. One that `opens` replaces a document."""
    return el(
        "button", label, type="button", data_task=task, data_files=files, data_opens=opens or None, **props
    )


def answer_button(
    question: ChoiceNeeded, option: str, files: str, answers: Answers, task: str = "open"
) -> Node:
    meaning = question.options[option]
    does = action(task, {**answers, question.keyword: option})
    return task_button(meaning[0].upper() + meaning[1:], does, files, opens=task == "open", classes="long")


def question_dialog(
    title: str, question: ChoiceNeeded, files: str, answers: Answers, task: str = "open"
) -> Node:
    buttons = (answer_button(question, option, files, answers, task) for option in question.options)
    return dialog(title, el("p", question.question), el("div.row.wrapping", *buttons))


def undo_button(document: Document[T]) -> Node:
    """The Undo button, which the browser carries out itself on what it keeps."""
    return el(
        "button", "Undo", type="button", data_do="undo", data_document=document.name, aria_keyshortcuts="u"
    )


def recent_button(document: Document[T]) -> Node:
    return el("button", "Recent…", type="button", data_do="offerRecent", data_document=document.name)


def keeping_note(is_own_work: bool) -> Node:
    text = "Save what matters: browsers can clear a site's storage, as Safari may after a week away."
    return el("p.note", text) if IN_BROWSER and is_own_work else None


def history_buttons(document: Document[T]) -> Node:
    return el("div.pair", undo_button(document), recent_button(document))
