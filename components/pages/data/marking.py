"""The marks behind the open analysis, from its file. They go only to the tab, or into a download."""

from typing import NamedTuple

from irtcore import Responses
from irtcore.arrays import Array
from irtcore.checks.findings import Remedy, Tag, key_change
from irtcore.files.responses.opening import open_responses
from irtcore.numerals import quoted
from irtcore.progress import Progress, stage
from irtcore.results.class_results import is_marked
from irtcore.scoring.mark_sheet import MarkSheet, mark_sheet
from irtcore.scoring.marks import Changes, Marks, changes

from ...live.page import Upload
from ...live.scene import Scene
from ...widgets.words import listed
from .document import OpenAnalysis
from .rereading import keywords_of, responses_again, source_again
from .results import fit_again
from .state import ANALYSIS


class ScaleScores(NamedTuple):
    """Each person's points on one scale, and her θ with its standard error if the scale has scores."""

    name: str
    """The scale's name, or "" if the test has only one."""
    marks: Marks
    theta: Array | None
    se: Array | None


class Marking(NamedTuple):
    responses: Responses
    sheet: MarkSheet
    marks: Marks
    before: Marks | None
    """The marks by the first key and with the dropped questions, if either has changed."""
    pass_mark: float | None

    @property
    def changes(self) -> Changes:
        return changes(self.before or self.marks, self.marks, self.pass_mark)


def dropped(opened: OpenAnalysis) -> list[str]:
    """The questions that were dropped since the first fit. One for which no key was found never counted."""
    answers = opened.source.answers
    return [name for name in answers.get("ignore", ()) if answers.get("proposed", {}).get(name) != ""]


def what_changed(opened: OpenAnalysis) -> str:
    """The changes that move marks, in sentences. It is empty if there are none."""
    names = list(map(quoted, dropped(opened)))
    gone = [f"{listed(names)} {'was' if len(names) == 1 else 'were'} dropped."] * bool(names)
    return " ".join([*opened.key_changes, *gone])


def backward_warning(opened: OpenAnalysis) -> str:
    """The warning that the sums still count items which run backwards, if any do."""
    names = [quoted(name) for x in opened.analysis.findings if Tag.DIRECTION in x.tags for name in x.items]
    verb, them = ("runs", "it") if len(names) == 1 else ("run", "them")
    text = (
        f"{listed(names, most=12)} {verb} backwards, and the sums still count {them} so. See Questions first."
    )
    return text * bool(names)


def _before(opened: OpenAnalysis, upload: Upload) -> Marks:
    keywords = Remedy("", key_change(opened.source.former_keys)).added_to(keywords_of(opened))
    keywords["ignore"] = [name for name in keywords.get("ignore", ()) if name not in dropped(opened)]
    first = open_responses(source_again(opened, upload), keywords, stage(upload.report, 0.3, 0.5))[0]
    return Marks.of(mark_sheet(first))


def marking(scene: Scene, upload: Upload) -> Marking:
    opened, responses = scene.document(ANALYSIS), responses_again(scene, upload)
    sheet, before = mark_sheet(responses), _before(opened, upload) if what_changed(opened) else None
    return Marking(responses, sheet, Marks.of(sheet), before, scene["pass"])


def has_a_total(opened: OpenAnalysis, found: Marking) -> bool:
    """Whether a total is shown. That of a questionnaire's several scales is only if a pass mark is set."""
    return not opened.has_several_scales or is_marked(found.responses) or found.pass_mark is not None


def scale_scores(opened: OpenAnalysis, found: Marking, progress: Progress | None) -> list[ScaleScores]:
    """Each scale's scores. Without `progress`, nothing is fitted and there is no θ."""
    scales, scores = opened.analysis.scales, []
    for k, (name, scale) in enumerate(scales.items()):
        theta, se = None, None
        if progress and scale.has_scores:
            # One class cannot tell the items' slopes, so the same points get the same θ.
            model = scale.models[0] if opened.of_a_class else ""
            eap = fit_again(
                found.responses, scale, stage(progress, k / len(scales), (k + 1) / len(scales)), model
            ).eap
            theta, se = eap.theta, eap.se
        marks = Marks.of(found.sheet, scale.items)
        scores.append(ScaleScores(name * opened.has_several_scales, marks, theta, se))
    return scores
