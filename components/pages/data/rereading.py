"""The responses behind the open analysis. The browser sends the file each time, and the server forgets it."""

from irtcore import InputError, Responses
from irtcore.files.cells import File
from irtcore.files.responses import open_responses
from irtcore.progress import stage

from ...live.page import Upload
from ...live.scene import Scene
from . import simulated
from .state import ANALYSIS


def one_file(upload: Upload) -> File:
    if not upload.files:
        raise InputError(
            "Responses are never kept, not even in this browser, so open the file again for this."
        )
    if len(upload.files) > 1:
        raise InputError("Open one file of responses at a time.")
    return File(*upload.files[0])


def responses_again(scene: Scene, upload: Upload) -> Responses:
    analysis, progress = scene.document(ANALYSIS), stage(upload.report, 0, 0.3)
    if analysis.source.recipe:
        return simulated.responses_of(analysis.source.recipe, progress)
    return open_responses(one_file(upload), analysis.keywords, progress)[0]
