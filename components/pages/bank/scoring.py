"""Score new persons on the open bank. The responses are read, scored and forgotten in one task."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from irtcore import ChoiceNeeded, InputError
from irtcore.files.cells import ENCODINGS, File
from irtcore.files.responses import RESPONSE_MEGABYTES, open_responses_for
from irtcore.files.sheets import csv_bytes
from irtcore.progress import Progress, stage
from irtcore.scoring.persons import METHODS

from ...live.nodes import Node, el
from ...live.page import Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, labelled, menu
from ...widgets.dialog import dialog
from ...widgets.files import Answers, accepting, file_button, question_dialog, task_button
from ...widgets.terms import explained
from ...widgets.words import counted, listed
from .state import BANK, OpenBank

if TYPE_CHECKING:
    import pandas as pd


def all_scores(score: Callable[[str, Progress], "pd.DataFrame"], progress: Progress) -> "pd.DataFrame":
    """θ and its standard error by every method, side by side."""
    count = len(METHODS)
    table, *others = (
        score(method, stage(progress, i / count, (i + 1) / count)).add_prefix(f"{method}_")
        for i, method in enumerate(METHODS)
    )
    for more in others:
        table[more.columns] = more.to_numpy()  # By position: IDs may repeat.
    return table.round(5)


def table_download(name: str, heading: str, table: "pd.DataFrame", separator: str) -> Download:
    """It is written as the user's own file was, so that her spreadsheet reads it."""
    rows: list[Sequence[object]] = [
        [heading],
        [table.index.name, *table.columns],
        *table.itertuples(name=None),
    ]
    return Download(name, csv_bytes(rows, semicolons=separator == ";"))


def offer(scene: Scene, encoding: str = "") -> Outcome:
    names = scene.document(BANK).current.names
    label, encodings = "Text encoding", {"": "as detected"} | ENCODINGS
    task = action("score", {"encoding": encoding})
    accepts = accepting("score", RESPONSE_MEGABYTES, opens=False) | {"data_task": task}
    return Outcome(
        scene,
        dialog=dialog(
            "Score persons on this bank",
            el(
                "p",
                "Open a file with one person in each row, and the items' names above their columns:"
                f" {listed(names, most=4)}. Items that a person was not given may be empty or left out.",
            ),
            el(
                "p.note",
                *explained(
                    "You get θ and its standard error by EAP, ML and WLE, from the bank as it is now."
                    " The responses are not kept."
                ),
            ),
            labelled(
                label, menu(encodings, encoding, label, data_action=action("offer-scoring")), classes="inline"
            ),
            el("div.row", file_button("Open responses…", accepts)),
        ),
    )


def _as_for_the_fit(bank: OpenBank, files: str) -> Node:
    """Options such as TRUE and FALSE look like scores, so only the user can tell which a file holds."""
    scoring = bank.origin.scoring
    key = {bank.renamed.get(name, name): options for name, options in scoring["key"].items()}
    done = ["were options, scored by a key"] * bool(key) + ["counted as wrong where empty"] * (
        scoring["blanks"] == "wrong"
    )
    ways = {"Do the same to this file": {**scoring, "key": key}, "Take this file's scores as they are": {}}
    return dialog(
        "Before scoring",
        el("p", f"The answers that this bank was fitted to {listed(done)}."),
        el(
            "div.row.wrapping",
            *(task_button(text, action("score", way), files, classes="long") for text, way in ways.items()),
        ),
    )


def score(scene: Scene, upload: Upload, answers: Answers | None = None) -> Outcome:
    if len(upload.files) != 1:
        raise InputError("Open one file of responses at a time.")
    opened, file = scene.document(BANK), File(*upload.files[0])
    bank = opened.current
    if answers is None and opened.origin.scoring:
        return Outcome(scene, dialog=_as_for_the_fit(opened, upload.key))
    try:
        responses, reading = open_responses_for(bank, file, answers or {}, stage(upload.report, 0, 0.4))
    except ChoiceNeeded as question:
        return Outcome(
            scene, dialog=question_dialog("Before scoring", question, upload.key, answers or {}, "score")
        )
    table = all_scores(
        lambda method, told: bank.scores(responses, method, progress=told), stage(upload.report, 0.4, 1)
    )
    done = f"{counted(len(table), 'person')} on {counted(len(responses.items), 'item')} of {opened.title}"
    heading = f"{done}{', as changed' * opened.is_changed}. EAP takes θ as normal, with {bank.population}."
    return Outcome(
        scene,
        " ".join([f"Scored {done}.", *responses.notes[:6]]),
        download=table_download("scores.csv", heading, table, reading.separator),
    )
