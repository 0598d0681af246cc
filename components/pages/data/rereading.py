"""The responses behind the open analysis. The browser sends the file each time, and the server forgets it."""

from irtcore import InputError, Responses
from irtcore.columns import Table
from irtcore.files.cells import File
from irtcore.files.responses import open_responses
from irtcore.progress import stage

from ...live.page import Upload
from ...live.scene import Scene
from ...widgets.files import Answers
from . import simulated
from .state import ANALYSIS
from .summary import Summary


def one_file(upload: Upload) -> File:
    if not upload.files:
        raise InputError(
            "Responses are never kept, not even in this browser, so open the file again for this."
        )
    if len(upload.files) > 1:
        raise InputError("Open one file of responses at a time.")
    return File(*upload.files[0])


def source_again(summary: Summary, upload: Upload) -> File | Table:
    recipe = summary.source.recipe
    return simulated.table_of(recipe, stage(upload.report, 0, 0.1)) if recipe else one_file(upload)


def keywords_of(summary: Summary) -> Answers:
    """Those that read the file, or the simulated table, as it was read for this analysis."""
    recipe = summary.source.recipe
    return {**(simulated.keywords_of(recipe, summary.items) if recipe else {}), **summary.keywords}


def responses_again(scene: Scene, upload: Upload) -> Responses:
    summary, progress = scene.document(ANALYSIS), stage(upload.report, 0.1, 0.3)
    if summary.source.recipe and not summary.source.answers:
        return simulated.responses_of(summary.source.recipe, progress)
    responses = open_responses(source_again(summary, upload), keywords_of(summary), progress)[0]
    if responses.counts.sum(axis=1).tolist() != list(map(sum, summary.counts)):
        raise InputError(
            "An earlier version of IRT Explorer read this file otherwise, so the result would not match"
            " the page. Press “Columns and answers…”, check them, and fit again. Your choices are kept."
        )
    return responses
