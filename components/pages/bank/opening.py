"""Open a file as the bank; ask where it is ambiguous; say how it was read."""

import numpy as np

from irtcore import Bank, InputError
from irtcore.checks.review import findings
from irtcore.errors import ChoiceNeeded
from irtcore.files.banks import BANK_MEGABYTES, TEMPLATE, open_bank
from irtcore.files.cells import File
from irtcore.files.sheets import csv_bytes
from irtcore.numerals import parse_number

from ...live.nodes import Node, el
from ...live.page import Action, Download, Outcome, Upload
from ...live.scene import Scene
from ...plots.svg import svg_figure
from ...widgets.controls import action, button
from ...widgets.dialog import dialog
from ...widgets.files import Answers, accepting, answer_button, correction, paste_dialog
from ...widgets.tables import scrolling
from ...widgets.words import counted
from .figures import still_item_plot
from .state import BANK, OpenBank, Origin, models_and_scale, sample

ACCEPTS = accepting("open", BANK_MEGABYTES, keep=True)
_CHOICE_LABELS = {
    "model": "Model",
    "d": "The column d",
    "steps": "The steps",
    "zero": "The first 0",
    "other_columns": "Unknown columns",
    "look_alikes": "Columns named like parameters",
}


def _preview(bank: Bank) -> Node:
    """The first of the items with the most categories."""
    name = bank.names[int(np.argmax(bank.column(lambda items: items.n_categories)))]
    return svg_figure(still_item_plot(name, bank[name]))


def _ask(question: ChoiceNeeded, files: list[File], upload: Upload, answers: Answers) -> Node:
    def settled(given: Answers) -> Bank:
        try:
            return open_bank(files, given)[0]
        except ChoiceNeeded as further:
            return settled({**given, further.keyword: next(iter(further.options))})

    columns = []
    for turn, option in enumerate(question.options, 1):
        upload.report(turn / (len(question.options) + 1), "Drawing each possible reading")
        try:
            parts = [
                _preview(settled({**answers, question.keyword: option})),
                answer_button(question, option, upload.key, answers),
            ]
        except InputError as error:
            parts = [el("p.warning", el("b", f"Not {question.options[option]}. "), str(error))]
        columns.append(el("div.stack.answer", *parts))
    advice = "Ask whoever calibrated the items. In a mixed bank, change single items afterwards, under Items."
    return dialog(
        "How should this file be read?",
        el("p", question.question),
        el("div.answers", *columns),
        el("p.note", advice) if question.keyword == "model" else None,
        wide=True,
    )


def open_files(
    scene: Scene, upload: Upload, answers: Answers | None = None, keyword: str = "", value: str = ""
) -> Outcome:
    answers = dict(answers or {}) | (
        {keyword: parse_number(value) if keyword == "D" else value} if keyword else {}
    )
    files = [File(*each) for each in upload.files]
    if not files:
        raise InputError("This browser no longer has the file. Open it again.")
    upload.report(0.1, "Reading the file")
    try:
        bank, reading = open_bank(files, answers)
    except ChoiceNeeded as question:
        return Outcome(scene, dialog=_ask(question, files, upload, answers))
    origin = Origin(reading.program, reading.notes, reading.choices, answers, upload.key)
    worst = next((name for finding in findings(bank) for name, _ in finding.cases), "")
    opened = scene.open(BANK, OpenBank(" + ".join(file.name for file in files)[:120], bank, origin)).replace(
        item=worst, also=(), page=1
    )
    meanings = [
        options[answer].capitalize() + "."
        for key, (answer, options) in reading.choices.items()
        if key in ("steps", "zero")
    ]
    return Outcome(
        opened,
        " ".join(
            [
                f"Opened {counted(len(bank), 'item')} ({reading.program}): {models_and_scale(bank)}.",
                *meanings,
                *reading.notes,
                "Undo brings back the bank that you had changed." * scene.document(BANK).is_changed,
            ]
        ).strip(),
    )


def account(bank: OpenBank) -> list[Node]:
    lines = [
        f"Source: {bank.origin.program}.",
        f"Models: {models_and_scale(bank.original)}.",
        *bank.origin.notes,
    ]
    return [el("p", line) for line in lines]


def explain(scene: Scene) -> Outcome:
    bank = scene.document(BANK)
    corrections = []
    if files := bank.origin.files:
        answers = bank.origin.answers
        scales = {"0": "As in the file, or else 1"} | {
            scale: f"D = {scale}" for scale in ("1", "1.7", "1.702")
        }
        corrections = [
            *(
                correction(_CHOICE_LABELS[key], answer, options, action("open", answers, key), files)
                for key, (answer, options) in bank.origin.choices.items()
            ),
            correction(
                "Scaling constant", f"{answers.get('D') or 0:g}", scales, action("open", answers, "D"), files
            ),
            el("p.note", "A correction reads the file afresh. Undo brings back the bank as it is now."),
            button("Back to the sample bank", action("sample")),
        ]
    facts = scrolling("How it was read", el("div.stack", *account(bank), *corrections))
    return Outcome(
        scene,
        dialog=dialog(
            "How the bank was read",
            el("div.answers", facts, el("div.answer", _preview(bank.original))),
            wide=True,
        ),
    )


def paste(scene: Scene) -> Outcome:
    return Outcome(
        scene,
        dialog=paste_dialog(
            "Copy the table with its header, from a spreadsheet or from R's console.", ACCEPTS
        ),
    )


ACTIONS: dict[str, Action] = {
    "explain": explain,
    "paste": paste,
    "sample": lambda scene: scene.open(BANK, sample()),
    "template": lambda scene: Outcome(scene, download=Download("bank-template.csv", csv_bytes(TEMPLATE))),
}
