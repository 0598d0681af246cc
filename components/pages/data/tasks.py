"""The work that needs the responses."""

from dataclasses import replace

from irtcore import compare_rest_scores
from irtcore.errors import ChoiceNeeded
from irtcore.files.cells import File
from irtcore.files.responses import open_responses
from irtcore.progress import stage

from ...live.fields import printable
from ...live.nodes import Node, el
from ...live.page import Action, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.dialog import dialog
from ...widgets.files import Answers, question_dialog, task_button
from ...widgets.words import listed
from . import simulated
from .analysis import analyse, scan
from .rereading import one_file, responses_again
from .results import download
from .state import ANALYSIS
from .summary import Analysis, Comparison, Source

LISTS = {"reverse": "Reversed", "ignore": "Left out", "missing": "Read as no answer"}
"""The answers that list items or codes, and what is done to those."""


def _opened(scene: Scene, analysis: Analysis) -> Outcome:
    return Outcome(scene.open(ANALYSIS, analysis), " ".join(analysis.notes[:6]))


def _afresh(scene: Scene) -> Scene:
    return scene.replace(subset=(), x=(), y=())


def _analysed(upload: Upload, answers: Answers) -> Analysis:
    file = one_file(upload)
    responses, reading = open_responses(file, answers, stage(upload.report, 0, 0.35))
    source = Source(upload.key, answers, reading.choices, reading.separator)
    return analyse(responses, _title(file), source, stage(upload.report, 0.35, 1))


def _title(file: File) -> str:
    return printable(file.name[:120])


def _offer_choices(earlier: Analysis, upload: Upload) -> Node:
    choices = [
        task_button(label, action("open", answers), upload.key, opens=True, classes="long")
        for label, answers in [("Do the same to this file", earlier.source.answers), ("Start afresh", {})]
    ]
    made = (
        f"{title}: {listed(earlier.source.answers[key])}."
        for key, title in LISTS.items()
        if earlier.source.answers.get(key)
    )
    return dialog(
        "Before fitting",
        el("p", f"“{earlier.title}” was open already, perhaps in another version, with these changes."),
        *(el("p", text) for text in made),
        el("div.row.wrapping", *choices),
    )


def open_file(scene: Scene, upload: Upload, answers: Answers | None = None) -> Outcome:
    """A file that is open already keeps all that was done to it."""
    file = one_file(upload)
    if answers is None and scene.stored.get(ANALYSIS.name):
        earlier = scene.document(ANALYSIS)
        if earlier.source.files == upload.key:
            same = replace(earlier, title=_title(file))
            return Outcome(
                scene.write(ANALYSIS, same), "This file was open already. All that you did to it still holds."
            )
        if earlier.title == _title(file) and any(map(earlier.source.answers.get, LISTS)):
            return Outcome(scene, dialog=_offer_choices(earlier, upload))
    try:
        return _opened(_afresh(scene), _analysed(upload, answers or {}))
    except ChoiceNeeded as question:
        return Outcome(scene, dialog=question_dialog("Before fitting", question, upload.key, answers or {}))


def answer(scene: Scene, upload: Upload, keyword: str, value: object) -> Outcome:
    """Fit the open file again, with one answer changed."""
    answers = {**scene.document(ANALYSIS).source.answers, keyword: value}
    try:
        analysis = _analysed(upload, answers)
    except ChoiceNeeded as question:
        return Outcome(scene, dialog=question_dialog("Before fitting", question, upload.key, answers))
    return Outcome(_afresh(scene).write(ANALYSIS, analysis), " ".join(analysis.notes[:6]))


def amend(
    scene: Scene, upload: Upload, keyword: str, added: list[str | int], removed: list[str | int]
) -> Outcome:
    """Change one of the `LISTS`, from what it is by now."""
    present = scene.document(ANALYSIS).source.answers.get(keyword, [])
    return answer(
        scene, upload, keyword, [each for each in dict.fromkeys([*present, *added]) if each not in removed]
    )


def scan_all(scene: Scene, upload: Upload) -> Scene:
    found = scan(responses_again(scene, upload), stage(upload.report, 0.3, 1))
    return scene.write(ANALYSIS, replace(scene.document(ANALYSIS), scan=found))


def compare(scene: Scene, upload: Upload, items: list[str], first: list[int], second: list[int]) -> Scene:
    analysis = scene.document(ANALYSIS)
    found = compare_rest_scores(responses_again(scene, upload), items, first, second)
    named, own = ([each for each in analysis.contrasts if bool(each.label) == on] for on in (True, False))
    compared = replace(analysis, contrasts=[*named, *own[-2:], Comparison(found)])
    return scene.write(ANALYSIS, compared).replace(subset=found.items, x=found.higher, y=found.lower)


TASKS: dict[str, Action] = {
    "open": open_file,
    "answer": answer,
    "amend": amend,
    "simulate": lambda scene, upload: _opened(_afresh(scene), simulated.from_form(scene, upload.report)),
    "example": lambda scene, upload, name: _opened(scene, simulated.named(scene, name, upload.report)),
    "entrance-test": lambda scene, upload: _opened(
        _afresh(scene).replace(view="sums"), simulated.entrance_test(upload.report)
    ),
    "scan": scan_all,
    "compare": compare,
    "download": download,
}
