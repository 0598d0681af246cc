"""How far the user has come in each lesson, and what she predicted. Its other half is assets/progress.js.

A reply says what is to be noted, and only the Lessons page is sent the notes. A step's request thus stays the
same for everyone, and can be answered once for all.
"""

from collections.abc import Mapping
from typing import NamedTuple

from irtcore import InputError

from ...live.documents import Document, Stored, mark_of
from ...live.scene import Scene
from .format import Lesson
from .own_numbers import name_and_seed
from .player import playing_of
from .questions import TRENDS, Staged


class Prediction(NamedTuple):
    answer: str
    """The answer as it was given. It is empty if the right one was revealed first."""
    in_words: str
    is_right: bool
    prompt: str
    solution: str


class Run(NamedTuple):
    """One user's way through one lesson. The predictions go by the step's number."""

    lesson: str
    seed: int
    step: int
    is_ended: bool
    first: Mapping[int, Prediction]
    latest: Mapping[int, Prediction]
    """The predictions of her latest try."""

    @property
    def has_predicted(self) -> bool:
        return any(each.answer for each in self.latest.values())


def _predictions(stored: Stored) -> dict[int, Prediction]:
    return {
        int(number): Prediction(str(answer), str(in_words), bool(is_right), str(prompt), str(solution))
        for number, (answer, in_words, is_right, prompt, solution) in dict(stored).items()
    }


def _run(stored: Stored) -> Run:
    first, latest = _predictions(stored["first"]), _predictions(stored["latest"])
    step = max(1, int(stored["step"]))
    return Run(str(stored["lesson"]), int(stored["seed"]), step, bool(stored["isEnded"]), first, latest)


PROGRESS = Document[list[Run]](
    "progress", lambda stored: [_run(each) for each in stored["runs"]], lambda _: {}, list, lambda _: ""
)
"""The most recent run comes first. Only the browser writes it."""


def mark_of_lesson(lesson: Lesson) -> str:
    """A digest of a lesson's scenes and questions. It leaves out the words, which change no right answer."""
    questions = (step.question for step in lesson.steps)
    asked = [each and [each.fact, each.change, each.sketch, each.curve] for each in questions]
    return mark_of([step.scene for step in lesson.steps], asked)


def runs_of(scene: Scene, lesson: Lesson) -> list[Run]:
    runs = scene.document(PROGRESS)
    mark = mark_of_lesson(lesson) if runs else ""
    return [run for run in runs if run.lesson == mark]


def run_of(scene: Scene, lesson: Lesson, seed: int) -> Run:
    return next((run for run in runs_of(scene, lesson) if run.seed == seed), Run("", seed, 1, False, {}, {}))


def _solution(staged: Staged) -> str:
    if staged.is_sketch:
        return "Open the step to see the true curve."
    return f"{staged.solution.value}, " * (staged.options == TRENDS) + f"{staged.before_and_after()}."


def _prediction(scene: Scene, staged: Staged) -> Prediction | None:
    """What a scene holds of her prediction. A text that is no answer, such as a chance of 50, is none."""
    if not (staged.question and (scene["answer"] or scene["revealed"])):
        return None
    if not (staged.is_ready and staged.has_an_answer):
        return None
    answer = "" if scene["revealed"] else scene["answer"]
    if answer and staged.fault_in(answer):
        return None
    in_words, is_right = (staged.said(answer), staged.feedback(answer)[0]) if answer else ("", False)
    return Prediction(answer, in_words, is_right, staged.prompt, _solution(staged))


def to_note(scene: Scene, fragment: str, *, is_the_end: bool = False) -> Stored | None:
    name, seed = name_and_seed(scene["lesson"])
    try:
        playing, plain = playing_of(scene["lesson"], fragment), playing_of(name, fragment).lesson
    except InputError:
        return None
    run = {"lesson": mark_of_lesson(plain), "seed": seed}
    if is_the_end:
        return run | {"isEnded": True}
    number = playing.number(scene)
    prediction = _prediction(scene, playing.staged(scene, number))
    starts = number == 1 and not scene["revealed"] and not scene["answer"]
    return run | {"step": number, "starts": starts, "prediction": prediction and list(prediction)}
