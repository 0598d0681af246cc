"""Controls that bring files in, and ask how to read them."""

from collections.abc import Mapping
from typing import Any

from irtcore.errors import ChoiceNeeded
from irtcore.files.cells import too_large

from ..live.documents import Document
from ..live.nodes import Node, el
from .controls import action, labelled, menu
from .dialog import dialog


def accepting(task: str, megabytes: int, keep: bool = False) -> dict[str, Any]:
    """The props of a control that sends files to a task. With `keep`, the browser stores them too."""
    return {
        "data_task": action(task),
        "data_limit": megabytes * 2**20,
        "data_too_large": too_large(megabytes),
        "data_keep": "yes" if keep else None,
    }


def file_button(
    label: str, accepts: Mapping[str, Any], *, multiple: bool = False, primary: bool = True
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


def paste_dialog(help_text: str, accepts: Mapping[str, Any]) -> Node:
    return dialog(
        "Paste cells",
        el("p", help_text),
        el("textarea", rows=12, aria_label="Pasted cells", wrap="off", spellCheck=False, autoFocus=True),
        el("div.row", el("button.primary", "Open", type="button", data_do="sendText", **accepts)),
    )


def task_button(label: str, files: str, *task: Any, **props: Any) -> Node:
    """Runs a task on the files that the browser holds under a key."""
    return el("button", label, type="button", data_task=action(*task), data_files=files, **props)


def answer_button(question: ChoiceNeeded, option: str, files: str, answers: Mapping[str, Any]) -> Node:
    meaning = question.options[option]
    return task_button(
        meaning[0].upper() + meaning[1:], files, "open", {**answers, question.keyword: option}, classes="long"
    )


def correction(
    label: str, keyword: str, value: str, options: Mapping[str, str], files: str, answers: Mapping[str, Any]
) -> Node:
    """A drop-down that reads the same files again with another answer."""
    return labelled(
        label, menu(options, value, label, data_task=action("open", answers, keyword), data_files=files)
    )


def undo_button(document: Document[Any]) -> Node:
    return el(
        "button", "Undo", type="button", data_do="undo", data_document=document.name, aria_keyshortcuts="u"
    )
