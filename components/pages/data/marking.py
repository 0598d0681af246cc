"""The marks behind the open analysis, worked out from its file. They go only to the tab, or into a download."""

from typing import NamedTuple

from irtcore import Responses
from irtcore.arrays import Array
from irtcore.checks.findings import Remedy, key_change
from irtcore.files.responses import open_responses
from irtcore.numerals import quoted
from irtcore.progress import Progress, stage
from irtcore.scoring.mark_sheet import MarkSheet, mark_sheet
from irtcore.scoring.marks import Changes, Marks, changes

from ...live.page import Upload
from ...live.scene import Scene
from ...widgets.words import listed
from .rereading import keywords_of, responses_again, source_again
from .state import ANALYSIS
from .summary import Summary


class ScaleScores(NamedTuple):
    """Each person's points on one scale, and her θ with its standard error if the scale has scores."""

    name: str
    """It is "" if the test has only one scale."""
    points: Array
    theta: Array | None
    se: Array | None


class Marking(NamedTuple):
    responses: Responses
    sheet: MarkSheet
    marks: Marks
    before: Marks | None
    """By the first key and with the dropped questions, if either has changed."""
    pass_mark: float | None

    @property
    def changes(self) -> Changes:
        return changes(self.before or self.marks, self.marks, self.pass_mark)


def dropped(opened: Summary) -> list[str]:
    """The questions that were dropped since the first fit. One for which no key was found never counted."""
    answers = opened.source.answers
    return [name for name in answers.get("ignore", ()) if answers.get("proposed", {}).get(name) != ""]


def what_changed(opened: Summary) -> str:
    """The changes that move marks, in sentences. It is empty if there are none."""
    names = list(map(quoted, dropped(opened)))
    gone = [f"{listed(names)} {'was' if len(names) == 1 else 'were'} dropped."] * bool(names)
    return " ".join([*opened.key_changes, *gone])


def _before(opened: Summary, upload: Upload) -> Marks:
    keywords = Remedy("", key_change(opened.source.former_keys)).added_to(keywords_of(opened))
    keywords["ignore"] = [name for name in keywords.get("ignore", ()) if name not in dropped(opened)]
    first = open_responses(source_again(opened, upload), keywords, stage(upload.report, 0.3, 0.5))[0]
    return Marks.of(mark_sheet(first))


def marking(scene: Scene, upload: Upload) -> Marking:
    opened, responses = scene.document(ANALYSIS), responses_again(scene, upload)
    sheet, before = mark_sheet(responses), _before(opened, upload) if what_changed(opened) else None
    return Marking(responses, sheet, Marks.of(sheet), before, scene["pass"])


def scale_scores(opened: Summary, found: Marking, progress: Progress) -> list[ScaleScores]:
    from irtcore.checks.candidates import fit_quietly
    eap = fit_quietly(found.responses, opened.advice.model, progress).eap
    return [ScaleScores("", found.marks.points, eap.theta, eap.se)]
