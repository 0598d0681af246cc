"""Score new persons on the open bank. The responses are read, scored and forgotten in one task."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from irtcore import ChoiceNeeded, InputError, Responses
from irtcore.columns import Table
from irtcore.files.cells import File
from irtcore.files.responses.for_banks import open_table_for, responses_for
from irtcore.files.responses.opening import RESPONSE_MEGABYTES
from irtcore.names import told_apart
from irtcore.progress import Progress, stage
from irtcore.reading import Reading
from irtcore.scoring.mark_sheet import identity_of
from irtcore.scoring.new_persons import persons_on
from irtcore.scoring.persons import METHODS, Scores, person_scores

from ...live.fields import printable
from ...live.nodes import el
from ...live.page import Action, Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.dialog import dialog
from ...widgets.files import Answers, accepting, file_button, question_dialog, unreadable_formats
from ...widgets.terms import explained
from ...widgets.words import counted, listed
from ..data.draft import Draft
from ..data.preview import preview_dialog, revise
from ..data.preview_tasks import Previewing
from .state import BANK

_SCORED = {"keyed_items": "scores", "reversed_items": "given"}
Columns = Mapping[str, Sequence[object]]


def all_scores(responses: Responses, score: Callable[[str, Progress], Scores], progress: Progress) -> Columns:
    """Who each person is, and θ and its standard error by every method, side by side."""
    is_named = len(responses.identity) > 1
    table: dict[str, Sequence[object]] = {
        **(identity_of(responses) if is_named else dict([responses.first_column]))
    }
    count = len(METHODS)
    for i, method in enumerate(METHODS):
        found = score(method, stage(progress, i / count, (i + 1) / count))
        table |= {f"{method}_{name}": values.round(5).tolist() for name, values in found._asdict().items()}
    return table


def table_download(
    name: str, heading: str, table: Mapping[str, Iterable[object]], separator: str
) -> Download:
    rows = chain[Sequence[object]]([[heading], list(table)], zip(*table.values(), strict=True))
    return Download(name, rows=rows, semicolons=separator == ";")


def offer(scene: Scene) -> Outcome:
    bank = scene.document(BANK).current
    names = told_apart(bank.names[:5], 40) + bank.names[5:]
    accepts = accepting("first-look", RESPONSE_MEGABYTES, opens=False) | {
        "data_task": action("first-look", {})
    }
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
            el("div.row", file_button("Open responses…", accepts)),
            unreadable_formats(),
        ),
    )


def _read(scene: Scene, upload: Upload, reading: Reading) -> tuple[Table, Draft]:
    if len(upload.files) != 1:
        raise InputError("Open one file of responses at a time." if upload.files else "Open the file again.")
    bank, file = scene.document(BANK).current, File(*upload.files[0])
    table, outline, known = open_table_for(bank, file, reading, stage(upload.report, 0, 0.4))
    draft = Draft.of(printable(file.name[:120]), upload.key, outline, reading, known)
    lacking = f"The file has {len(known):,} of the bank's {counted(len(bank), 'item')}." * (
        len(known) < len(bank)
    )
    return table, replace(draft, remarks=[*draft.remarks, lacking])


def score(scene: Scene, upload: Upload, answers: Answers | None = None) -> Outcome:
    """The `answers` are those of the preview. What only the answers themselves can raise is asked now."""
    opened, reading = scene.document(BANK), Reading(answers or {})
    bank, (table, draft) = opened.current, _read(scene, upload, reading)
    found = draft.proposal(reading.answers)
    if found.problem:
        return Outcome(scene, dialog=preview_dialog(draft, reading.answers))
    # The preview has said what came up in opening the file.
    reading = Reading(reading.answers, separator=reading.separator)
    try:
        responses = responses_for(bank, table, found.roles, reading)
    except ChoiceNeeded as question:
        return Outcome(
            scene, dialog=question_dialog("Before scoring", question, upload.key, reading.answers, "score")
        )
    # Its questions were settled in reading the file.
    scored, answered = persons_on(bank, responses, Reading(_SCORED))
    scores = all_scores(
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
        download=table_download("scores.csv", heading, scores, reading.separator),
    )


ACTIONS: dict[str, Action] = {"offer-scoring": offer, "revise": revise}
TASKS: dict[str, Action] = {"score": score, **Previewing(_read).tasks}
