"""The work that needs the responses. The browser sends them each time, and the server forgets them."""

from collections.abc import Mapping
from typing import Any

from irtcore import InputError, compare_rest_scores
from irtcore.errors import ChoiceNeeded
from irtcore.files.cells import File
from irtcore.files.responses import open_responses
from irtcore.files.sheets import csv_bytes
from irtcore.scoring.persons import METHODS
from irtcore.scoring.responses import Responses

from ...live.nodes import el
from ...live.page import Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.dialog import dialog
from ...widgets.files import answer_button
from . import simulated
from .analysis import Analysis, analyse, fit_quietly, scan, stage, stored_contrast
from .state import ANALYSIS


def _file(upload: Upload) -> File:
    if not upload.files:
        raise InputError(
            "Responses are never kept, not even in this browser, so open the file again for this."
        )
    if len(upload.files) > 1:
        raise InputError("Open one file of responses at a time.")
    return File(*upload.files[0])


def _responses(scene: Scene, upload: Upload) -> Responses:
    source, progress = scene.document(ANALYSIS)["source"], stage(upload.report, 0, 0.3)
    if "recipe" in source:
        return simulated.responses_of(source["recipe"], progress)
    return open_responses(_file(upload), source["answers"], progress)[0]


def _show(scene: Scene, analysis: Analysis) -> Outcome:
    opened = scene.write(ANALYSIS, analysis).replace(subset=(), x=(), y=())
    return Outcome(opened, " ".join(analysis["notes"][:6]))


def open_file(
    scene: Scene, upload: Upload, answers: Mapping[str, Any] | None = None, keyword: str = "", value: str = ""
) -> Outcome:
    answers, file = dict(answers or {}) | ({keyword: value} if keyword else {}), _file(upload)
    try:
        responses, reading = open_responses(file, answers, stage(upload.report, 0, 0.35))
    except ChoiceNeeded as question:
        buttons = (answer_button(question, option, upload.key, answers) for option in question.options)
        return Outcome(
            scene,
            dialog=dialog("Before fitting", el("p", question.question), el("div.row.wrapping", *buttons)),
        )
    source = {
        "files": upload.key,
        "answers": answers,
        "choices": reading.choices,
        "separator": reading.separator,
    }
    return _show(scene, analyse(responses, file.name[:120], source, stage(upload.report, 0.35, 1)))


def scan_all(scene: Scene, upload: Upload) -> Scene:
    return scene.write(
        ANALYSIS,
        scene.document(ANALYSIS) | {"scan": scan(_responses(scene, upload), stage(upload.report, 0.3, 1))},
    )


def compare(scene: Scene, upload: Upload, items: list[str], first: list[int], second: list[int]) -> Scene:
    analysis, found = (
        scene.document(ANALYSIS),
        compare_rest_scores(_responses(scene, upload), items, first, second),
    )
    kept = [each for each in analysis["contrasts"] if "label" in each] + [
        each for each in analysis["contrasts"] if "label" not in each
    ][-2:]
    return scene.write(ANALYSIS, analysis | {"contrasts": [*kept, stored_contrast(found)]}).replace(
        subset=found.items, x=found.higher, y=found.lower
    )


def download(scene: Scene, upload: Upload, what: str, model: str) -> Outcome:
    fit = fit_quietly(_responses(scene, upload), model, stage(upload.report, 0.3, 0.5, "Fitting"))
    if what == "parameters":
        table = fit.parameters(standard_errors=True, progress=stage(upload.report, 0.5, 1))
        table.insert(0, "model", model)
        table.insert(1, "scaling_D", 1)
    else:
        scores = (
            fit.scores(m, stage(upload.report, 0.5 + i / 8, 0.625 + i / 8)).add_prefix(f"{m}_")
            for i, m in enumerate(METHODS)
        )
        table = next(scores)
        for more in scores:
            table[more.columns] = more.to_numpy()  # By position: IDs may repeat.
        table = table.round(5)
    semicolons = scene.document(ANALYSIS)["source"].get("separator") == ";"
    heading = f"{fit.model.title}, D = 1, variance of θ {fit.latent_variance:.4f}. {fit.problem}".strip()
    rows: list[Any] = [[heading], [table.index.name, *table.columns], *table.itertuples(name=None)]
    return Outcome(scene, download=Download(f"{model}-{what}.csv", csv_bytes(rows, semicolons)))


TASKS: dict[str, Any] = {
    "open": open_file,
    "simulate": lambda scene, upload: _show(scene, simulated.from_scene(scene, upload.report)),
    "entrance-test": lambda scene, upload: _show(
        scene.replace(view="sums"), simulated.entrance_test(upload.report)
    ),
    "scan": scan_all,
    "compare": compare,
    "download": download,
}
