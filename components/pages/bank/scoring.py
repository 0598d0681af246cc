"""Score new persons on the open bank. The responses are read, scored and forgotten in one task."""

from collections.abc import Callable, Mapping, Sequence

from irtcore import ChoiceNeeded, InputError, Responses
from irtcore.files.cells import ENCODINGS, File
from irtcore.files.responses import RESPONSE_MEGABYTES, open_responses_for
from irtcore.progress import Progress, stage
from irtcore.reading import Reading
from irtcore.scoring.new_persons import persons_on
from irtcore.scoring.persons import METHODS, Scores, person_scores

from ...live.nodes import Node, el
from ...live.page import Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, labelled, menu
from ...widgets.dialog import dialog
from ...widgets.files import BLANKS, Answers, accepting, file_button, question_dialog, unreadable_formats
from ...widgets.terms import explained
from ...widgets.words import counted, listed
from .state import BANK

_SCORED = {"keyed_items": "scores", "reversed_items": "given"}
Columns = Mapping[str, Sequence[object]]


def all_scores(responses: Responses, score: Callable[[str, Progress], Scores], progress: Progress) -> Columns:
    """Who each person is, and θ and its standard error by every method, side by side."""
    table, count = dict([responses.first_column]), len(METHODS)
    for i, method in enumerate(METHODS):
        found = score(method, stage(progress, i / count, (i + 1) / count))
        table |= {f"{method}_{name}": values.round(5).tolist() for name, values in found._asdict().items()}
    return table


def table_download(name: str, heading: str, table: Columns, separator: str) -> Download:
    rows: list[Sequence[object]] = [[heading], list(table), *zip(*table.values(), strict=True)]
    return Download(name, rows=rows, semicolons=separator == ";")


def offer(scene: Scene, answers: Answers | None = None, keyword: str = "", value: str = "") -> Outcome:
    bank = scene.document(BANK).current
    names, answers = bank.names, {**(answers or {}), **({keyword: value} if keyword else {})}
    accepts = accepting("score", RESPONSE_MEGABYTES, opens=False) | {"data_task": action("score", answers)}
    usually = (
        "count as wrong" if any(rule.blanks_are_wrong for rule in bank.rules.values()) else "are skipped"
    )
    blanks = {"": usually} | {key: text for key, text in BLANKS.items() if text != usually}

    def choice(label: str, keyword: str, options: Mapping[str, str]) -> Node:
        does = action("offer-scoring", answers, keyword)
        return labelled(
            label, menu(options, answers.get(keyword, ""), label, data_action=does), classes="inline"
        )

    return Outcome(
        scene,
        dialog=dialog(
            "Score persons on this bank",
            el(
                "p",
                "Open a file with one person in each row, and the items' names above their columns:"
                f" {listed(names, most=4)}. Items that nobody was given may be left out.",
            ),
            el(
                "p.note",
                *explained(
                    "You get θ and its standard error by EAP, ML and WLE, from the bank as it is now."
                    " The responses are not kept."
                ),
            ),
            el("p.note", "The bank has a key, so the file may hold the options that were chosen, or scores.")
            if any(rule.key for rule in bank.rules.values())
            else None,
            el(
                "div.stack",
                choice("Empty cells", "blanks", blanks),
                choice("Text encoding", "encoding", {"": "as detected"} | ENCODINGS),
            ),
            el("div.row", file_button("Open responses…", accepts)),
            unreadable_formats(),
        ),
    )


def score(scene: Scene, upload: Upload, answers: Answers | None = None) -> Outcome:
    if len(upload.files) != 1:
        raise InputError("Open one file of responses at a time.")
    opened, file = scene.document(BANK), File(*upload.files[0])
    bank = opened.current
    try:
        responses, reading = open_responses_for(bank, file, answers or {}, stage(upload.report, 0, 0.4))
    except ChoiceNeeded as question:
        return Outcome(
            scene, dialog=question_dialog("Before scoring", question, upload.key, answers or {}, "score")
        )
    # Its questions were settled in reading the file.
    scored, answered = persons_on(bank, responses, Reading(_SCORED))
    table = all_scores(
        responses,
        lambda method, told: person_scores(scored, answered, method, bank.population, told),
        stage(upload.report, 0.4, 1),
    )
    persons = counted(len(responses.answers), "person")
    done = f"{persons} on {counted(len(responses.items), 'item')} of {opened.title}"
    heading = f"{done}{', as changed' * opened.is_changed}. EAP takes θ as normal, with {bank.population}."
    return Outcome(
        scene,
        " ".join([f"Scored {done}.", *list(dict.fromkeys([*reading.cautions, *responses.notes]))[:6]]),
        download=table_download("scores.csv", heading, table, reading.separator),
    )
