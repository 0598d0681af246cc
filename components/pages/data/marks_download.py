"""The marks as a file: who each person is, her points, and one θ with its error."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from irtcore.arrays import Array, ratio
from irtcore.numerals import write_number
from irtcore.progress import stage
from irtcore.results.class_results import is_marked
from irtcore.ties import rounded

from ...live.nodes import Node
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.files import task_button
from ..bank.scoring import table_download
from .document import OpenAnalysis
from .marking import Marking, ScaleScores, backward_warning, has_a_total, marking, scale_scores, what_changed
from .state import ANALYSIS


def marks_button(opened: OpenAnalysis, classes: str = "") -> Node:
    return task_button(
        "↓ Marks", action("download-marks"), opened.source.files, title="Download the marks", classes=classes
    )


def _cells(values: Array, digits: int = 6) -> Iterator[float]:
    """The rounded values, of which whole ones have no decimal point."""
    return (int(x) if x.is_integer() else x for x in map(float, rounded(values, digits)))


def _columns(found: Marking, scales: Sequence[ScaleScores], with_total: bool) -> dict[str, Iterable[object]]:
    marks, before = found.marks, found.before
    total = {
        "points": _cells(marks.points),
        "out_of": _cells(marks.possible),
        "percent": _cells(marks.percent, 2),
    }
    table: dict[str, Iterable[object]] = {
        **(total if with_total else {}),
        "answered": marks.answered.tolist(),
    }
    if found.pass_mark is not None:
        results = np.select([found.sheet.absent, marks.passes(found.pass_mark)], ["absent", "pass"], "fail")
        table["result"] = map(str, results)
    if before and with_total:
        table |= {"points_before": _cells(before.points), "percent_before": _cells(before.percent, 2)}
    for name, own, theta, se in scales:
        table |= (
            {f"points_{name}": _cells(own.points), f"out_of_{name}": _cells(own.possible)} if name else {}
        )
        # A skipped item lowers a sum of ratings, but not their mean.
        means = [] if is_marked(found.responses) else [("mean", ratio(own.points, own.answered))]
        for title, values in (*means, ("eap_theta", theta), ("eap_se", se)):
            table[title + f"_{name}" * bool(name)] = (
                [""] * len(own.points) if values is None else _cells(values, 5)
            )
    who = {title + " (in the file)" * (title in table): x for title, x in found.sheet.identity.items()}
    return {**who, **table}


def download(scene: Scene, upload: Upload) -> Outcome:
    opened, found = scene.document(ANALYSIS), marking(scene, upload)
    scales = scale_scores(opened, found, stage(upload.report, 0.5, 1))
    table = _columns(found, scales, has_a_total(opened, found))
    passing = "" if found.pass_mark is None else f"The pass mark is {write_number(found.pass_mark)}%."
    waiting = (
        f"{x.title if opened.has_several_scales else 'The test'} has no θ yet. {x.verdict.headline}"
        for x in opened.analysis.scales.values()
        if not x.has_scores
    )
    heading = " ".join(
        filter(
            None,
            [
                f"Marks of {opened.full_title}.",
                what_changed(opened),
                passing,
                backward_warning(opened),
                *waiting,
            ],
        )
    )
    name = opened.file_name("marks.csv")
    return Outcome(scene, download=table_download(name, heading, table, opened.source.separator))
