"""The responses behind the open analysis. The browser sends the file each time, and the server forgets it."""

from irtcore import InputError, Responses
from irtcore.columns import Table
from irtcore.files.cells import File
from irtcore.files.responses.opening import open_responses
from irtcore.progress import stage

from ...live.page import Upload
from ...live.scene import Scene
from ...widgets.files import Answers
from . import simulated
from .document import OpenAnalysis
from .state import ANALYSIS


def one_file(upload: Upload) -> File:
    if not upload.files:
        raise InputError(
            "Responses are never kept, not even in this browser, so open the file again for this."
        )
    if len(upload.files) > 1:
        raise InputError("Open one file of responses at a time.")
    return File(*upload.files[0])


def source_again(opened: OpenAnalysis, upload: Upload) -> File | Table:
    recipe = opened.source.recipe
    return simulated.table_of(recipe, stage(upload.report, 0, 0.1)) if recipe else one_file(upload)


def keywords_of(opened: OpenAnalysis) -> Answers:
    """The keywords that read the file, or the simulated table, as it was read for this analysis."""
    recipe = opened.source.recipe
    return {**(simulated.keywords_of(recipe, opened.analysis.names) if recipe else {}), **opened.keywords}


def responses_again(scene: Scene, upload: Upload) -> Responses:
    opened, progress = scene.document(ANALYSIS), stage(upload.report, 0.1, 0.3)
    if opened.source.recipe and not opened.source.answers:
        return simulated.responses_of(opened.source.recipe, progress)
    responses = open_responses(source_again(opened, upload), keywords_of(opened), progress)[0]
    if responses.counts.sum(axis=1).tolist() != list(map(sum, opened.analysis.counts)):
        raise InputError(
            "An earlier version of IRT Explorer read this file otherwise, so the result would not match"
            " the page. Press “Columns and answers…”, check them, and fit again. Your choices are kept."
        )
    return responses
