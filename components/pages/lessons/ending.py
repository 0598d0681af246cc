"""What a student sees around a lesson: the start of her homework, and her predictions at the end."""

import secrets
from collections.abc import Mapping

from irtcore import InputError

from ...live.addresses import link_to
from ...live.nodes import Node, el
from ...live.page import Action, Download, Frame, Outcome
from ...live.requests import Request
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.files import keeping_note
from ...widgets.tables import scrolling
from ...widgets.words import counted
from . import homework_file
from .homework_file import LONGEST_NAME, Homework, packed_questions, tidy_name
from .own_numbers import LARGEST_SEED, name_and_seed, seeded
from .player import Playing, end_link, index_link, playing_of
from .progress import Prediction, Run, run_of, runs_of

PRACTICE = "This is practice, and no proof against cheating."


def _questions(playing: Playing) -> list[int]:
    return [number for number, step in enumerate(playing.lesson.steps, 1) if step.question]


def score(predictions: Mapping[int, Prediction], questions: int) -> str:
    return f"{sum(each.is_right for each in predictions.values())} of {questions} right"


def _sheet(*children: Node) -> Frame:
    return Frame([], [scrolling("Your lesson", el("div.stack.sheet", *children), classes="fills")])


def _start(scene: Scene, playing: Playing) -> Frame:
    lesson = playing.lesson
    run = next((x for x in runs_of(scene, lesson) if x.seed and (x.seed < 0) == bool(scene["same"])), None)
    ways: list[Node] = [button("Start", action("start-homework"), classes="primary")]
    if run:
        hers = playing_of(seeded(playing.name, run.seed), playing.fragment)
        step = min(run.step, len(lesson.steps))
        ways = [
            el("a.button.primary", "See your answers", href=end_link(scene, hers.name, hers.fragment))
            if run.is_ended
            else el("a.button.primary", f"Continue at step {step}", href=hers.link(scene, step)),
            button("I am another student", action("start-homework")),
        ]
    size = f"{counted(len(lesson.steps), 'step')} and {counted(len(_questions(playing)), 'question')}"
    return _sheet(
        el("h2", f"Homework: {lesson.title or 'a lesson'}"),
        el("p", lesson.summary) if lesson.summary else None,
        el(
            "p",
            f"It has {size}.",
            " Your numbers may differ from other students'." * (not scene["same"]),
            " Your first answer to each question counts, so give it before you press Reveal."
            " At the end you save a small file, and hand that in.",
        ),
        el("div.row.wrapping", *ways),
        el("p.note", f"This browser keeps your answers, so you can stop and come back. {PRACTICE}"),
        keeping_note(True),
    )


def _row(scene: Scene, playing: Playing, number: int, run: Run) -> Node:
    prediction = run.latest.get(number)
    there = playing.scene_at(scene, number, revealed=bool(prediction))
    if prediction and playing.staged(scene, number).is_sketch:
        there = there.replace(answer=prediction.answer)
    place = el("a", f"Step {number}", href=link_to(there.form.path, there.query(), playing.fragment))
    if not prediction:
        return el("li.card", el("p", place, " You have not answered this question."))
    sign, kind = ("✓ Right.", "right") if prediction.is_right else ("✗ Not right.", "missed")
    hers = el("p", el("b", sign), f" You predicted: {prediction.in_words}")
    # A presenter makes no predictions, and her room need not read that at every question.
    none = el("p", "You made no prediction.") if run.seed or run.has_predicted else None
    return el(
        "li.card",
        el("p", place, " ", prediction.prompt),
        hers if prediction.answer else none,
        el("p", el("b", "The answer: "), prediction.solution),
        classes=kind if prediction.answer else "",
    )


def _handing_in(first: str | None) -> Node:
    box = el("input", name="student", maxLength=LONGEST_NAME, autoComplete="off", required=True)
    return el(
        "form.card.stack",
        el(
            "div.row.wrapping",
            el("label.row", el("b", "Your name"), box),
            el("button.primary", "Save my file", type="submit"),
        ),
        el(
            "p.note",
            "Hand this file in. It holds your name and your first answers",
            f", with {first}" if first else None,
            ". Another try does not change them.",
        ),
        data_submits=action("save-homework"),
    )


def _end(scene: Scene, playing: Playing) -> Frame:
    name, seed = name_and_seed(playing.name)
    run, questions = run_of(scene, playing_of(name, playing.fragment).lesson, seed), _questions(playing)
    result = (
        f"You predicted {score(run.latest, len(questions))}." if run.has_predicted else "That is the end."
    )
    last = playing.staged(scene, len(playing.lesson.steps))
    onward = last.before.taking(scene, ["present", "embed"]).link()
    return _sheet(
        el("h2", playing.lesson.title or "Lesson"),
        el("p", result, id="score"),
        el(
            "div.row.wrapping",
            # On Bank and Data, the lesson's example would take the place of her own work.
            None
            if seed or last.page.documents
            else el("a.button.primary", "Explore on your own", href=onward),
            el("a.button", "Try again", href=playing.link(scene, 1)),
            el("a.button", "All lessons", href=index_link(scene)),
        ),
        _handing_in(score(run.first, len(questions)) if run.first != run.latest else None) if seed else None,
        el("ol.cards", *(_row(scene, playing, number, run) for number in questions)),
    )


def frame(scene: Scene, fragment: str) -> Frame:
    try:
        if scene["view"] == "start":
            return _start(scene, playing_of(name_and_seed(scene["lesson"])[0], fragment))
        return _end(scene, playing_of(scene["lesson"], fragment))
    except InputError as error:
        return _sheet(el("p.warning", str(error)), el("a", "All lessons", href=index_link(scene)))


def start(scene: Scene, request: Request) -> Scene | Outcome:
    if scene.values.get("view") != "start":
        return scene  # An earlier press has started it.
    seed = (1 + secrets.randbelow(LARGEST_SEED)) * (-1 if scene["same"] else 1)
    playing = playing_of(seeded(name_and_seed(scene["lesson"])[0], seed), request.fragment)
    return Outcome(scene, go_to=playing.link(scene, 1))


def save(scene: Scene, request: Request, typed: str) -> Outcome:
    name, seed = name_and_seed(scene["lesson"])
    plain, hers = playing_of(name, request.fragment), playing_of(scene["lesson"], request.fragment)
    first = run_of(scene, plain.lesson, seed).first
    if not first:
        raise InputError(
            "This browser has no answers of yours to this homework, so there is nothing to save."
        )
    answers = {number: each.answer for number, each in sorted(first.items()) if each.answer}
    homework = Homework(tidy_name(typed), name, plain.fragment, seed, packed_questions(hers.lesson), answers)
    saved = Download(homework_file.file_name(homework), homework_file.write(homework))
    return Outcome(scene, f"Your browser is saving “{saved.name}”. Hand that file in.", download=saved)


EVERYWHERE: dict[str, Action] = {"start-homework": start, "save-homework": save}
