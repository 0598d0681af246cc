"""Open a file as the bank, or read the same file again with other answers."""

from contextlib import suppress

from irtcore import Bank, ChoiceNeeded, InputError
from irtcore.checks.review import review
from irtcore.files.bank_reading import BankReading
from irtcore.files.banks import BANK_MEGABYTES, TEMPLATE
from irtcore.files.descriptions import Descriptions
from irtcore.numerals import as_number, some

from ...live.documents import mark_of
from ...live.nodes import Node, el
from ...live.page import Action, Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.dialog import dialog
from ...widgets.files import Answers, accepting, is_plain, paste_dialog, task_button
from ...widgets.tables import scrolling
from ...widgets.words import counted
from . import choosing, describing
from .attempts import answered, attempt
from .correcting import corrected
from .preview import ask, curve, preview
from .state import BANK, OpenBank, Origin, models_and_scale, sample

ACCEPTS = accepting("open", BANK_MEGABYTES, keep=True)
_PASTED = "pasted cells"
"""The name under which assets/controls.js sends them."""


def _origin(reading: BankReading, upload: Upload) -> Origin:
    meanings = [
        f"Read as “{options[answer]}”."
        for key, (answer, options) in reading.choices.items()
        if key in ("steps", "zero")
    ]
    return Origin(reading.program, [*meanings, *reading.notes], reading.choices, reading.answers, upload.key)


def _summary(bank: Bank, origin: Origin) -> str:
    return f"{counted(len(bank), 'item')} ({origin.program}): {models_and_scale(bank)}."


def _only_describes(texts: Descriptions) -> bool:
    """Whether most rows have words and no decimals. Any other table may be a bank with unknown titles."""
    rows = ([as_number(text) for text in own.values()] for own in texts.values())
    return 2 * sum(None in row and not any(x and x % 1 for x in row) for row in rows) > len(texts)


def open_files(scene: Scene, upload: Upload, answers: Answers | None = None) -> Outcome:
    upload.report(0.1, "Reading the file")
    reading, bank, problem = trial = attempt(upload, answers or {})
    if bank is None:
        with suppress(InputError):
            texts = describing.descriptions_in(scene, upload)
            if _only_describes(texts) and not isinstance(problem, ChoiceNeeded):
                return describing.describe_all(scene, texts)
        # A fault in pasted cells is best mended in their box, which a plain refusal brings back.
        is_typed = upload.files[0][0] == _PASTED and all(column.role for column in reading.columns)
        can_be_helped = isinstance(problem, ChoiceNeeded) or (reading.is_table and not is_typed)
        can_be_helped |= len(reading.sheets) > 1 or not all(is_plain(content) for _, content in upload.files)
        return Outcome(scene, dialog=ask(upload, trial)) if can_be_helped else Outcome(scene, str(problem))
    origin, title = _origin(reading, upload), " + ".join(name for name, _ in upload.files)[:120]
    worst = next((name for finding in review(bank) for name, _ in finding.cases), "")
    undo = ["Undo brings back the bank that you had changed."] * scene.document(BANK).is_changed
    opened = OpenBank(title, bank, origin, mark=mark_of(upload.key, title, origin.answers))
    return Outcome(
        scene.open(BANK, opened).replace(item=worst).without(choosing.FIELDS),
        " ".join([f"Opened {_summary(bank, origin)}", *origin.notes, *undo]),
    )


def correct(scene: Scene, upload: Upload, answers: Answers) -> Outcome:
    opened = scene.document(BANK)
    if opened.origin.files != upload.key:
        return open_files(scene, upload, answers)
    upload.report(0.1, "Reading the file")
    reading, bank, problem = attempt(upload, answers)
    if bank is None:
        raise InputError(f"Nothing was changed. {problem}")
    origin = _origin(reading, upload)
    bank_now, lost = corrected(opened, bank, origin)
    told = [
        f"Now read as {_summary(bank, origin)}",
        *(x for x in origin.notes if x not in opened.origin.notes),
    ]
    if lost:
        told.append(
            f"Your changes to {some(lost)} do not fit this reading and are gone. Undo brings them back."
        )
    elif opened.is_changed:
        told.append("Your edits and drops are kept.")
    return Outcome(scene.write(BANK, bank_now), " ".join(told))


def correct_model(scene: Scene, upload: Upload, name: str, model: str) -> Outcome:
    opened = scene.document(BANK)
    name, answers = opened.present_name(name), opened.origin.answers
    if name in opened.renamed.values() and (as_read := attempt(upload, answers).bank):
        name = as_read.names[opened.original.names.index(name)]
    return correct(scene, upload, answered(answers, "model", name, model))


def show_reading(scene: Scene, upload: Upload) -> Outcome:
    if not upload.files:
        return explain(scene)
    return preview(scene, upload, "correct", scene.document(BANK).origin.answers)


def account(bank: OpenBank) -> list[Node]:
    lines = [
        f"Source: {bank.origin.program}.",
        f"Models: {models_and_scale(bank.original)}.",
        *bank.origin.notes,
        *bank.additions,
    ]
    return [el("p", line) for line in lines]


def account_button(bank: OpenBank) -> Node:
    if bank.origin.files:
        return task_button("How it was read", action("review"), bank.origin.files)
    return button("How it was read", action("explain"))


def explain(scene: Scene) -> Outcome:
    """Show where a bank came from, when there is no file to read again."""
    bank = scene.document(BANK)
    gone = el("p.note", "This browser no longer has the file. To correct the reading, open it again.")
    facts = scrolling("How it was read", el("div.stack", *account(bank), gone if bank.origin.files else None))
    return Outcome(
        scene,
        dialog=dialog(
            "How the bank was read",
            el("div.answers", facts, el("div.answer", curve(bank.original))),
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
    "template": lambda scene: Outcome(scene, download=Download("bank-template.csv", rows=TEMPLATE)),
}
TASKS: dict[str, Action] = {
    "open": open_files,
    "preview": preview,
    "review": show_reading,
    "correct": correct,
    "correct-model": correct_model,
}
