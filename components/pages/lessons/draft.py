"""An instructor's own lesson, which the browser keeps while she works on it."""

from dataclasses import replace
from typing import Any

from irtcore import InputError
from irtcore.files.cells import too_large

from ...live.documents import Document
from ...live.nodes import Node, el
from ...live.page import Download, Outcome, Upload, page_of
from ...live.requests import Request
from ...live.scene import Scene
from ...shell.dialogs import share_link
from ...widgets.controls import action, button, labelled
from ...widgets.dialog import dialog
from . import format
from .format import LESSON_MEGABYTES, LONGEST_TEXT, MOST_STEPS, Lesson, Question, Step
from .player import OWN, Playing
from .questions import Staged

DRAFT = Document("lesson", format.load, format.dump, Lesson)
ADD_BUTTON = button(
    "+ Lesson",
    action("add-step"),
    data_with=DRAFT.name,
    title="Add this scene to your own lesson",
    aria_keyshortcuts="l",
)


def _with_steps(scene: Scene, steps: list[Step]) -> Scene:
    """Stores only what will load again."""
    return scene.write(DRAFT, format.load(format.dump(replace(scene.document(DRAFT), steps=tuple(steps)))))


def _changed(scene: Scene, index: int, **changes: Any) -> Scene:
    steps = list(scene.document(DRAFT).steps)
    steps[index] = replace(steps[index], **changes)
    return _with_steps(scene, steps)


def caption_box(index: int, step: Step, **props: Any) -> Node:
    return el(
        "textarea",
        value=step.caption,
        maxLength=LONGEST_TEXT,
        data_action=action("caption", index),
        data_with=DRAFT.name,
        **props,
    )


def add_step(scene: Scene, _: Request) -> Outcome:
    steps = scene.document(DRAFT).steps
    if len(steps) >= MOST_STEPS:
        raise InputError(f"A lesson has at most {MOST_STEPS} steps. Save this one and start another.")
    step = Step(f"{scene.form.path}?{scene.query(presentation=False)}")
    content = dialog(
        f"Added as step {len(steps) + 1} of your lesson",
        labelled("Caption", caption_box(len(steps), step, rows=4, autoFocus=True)),
        el(
            "p.note",
            "A step keeps the view, not your files: others will see it with their own or the sample.",
        )
        if page_of(scene).documents
        else None,
        el(
            "div.row",
            el("button.primary", "Done", type="button", data_do="closeDialog"),
            el("a.button", "See the whole lesson", href="./lessons"),
        ),
    )
    return Outcome(_with_steps(scene, [*steps, step]), dialog=content)


def move(scene: Scene, index: int, by: int) -> Scene:
    steps = list(scene.document(DRAFT).steps)
    steps.insert(max(0, index + by), steps.pop(index))
    return _with_steps(scene, steps).replace(open=0)


def remove(scene: Scene, index: int) -> Scene:
    return _with_steps(
        scene, [step for i, step in enumerate(scene.document(DRAFT).steps) if i != index]
    ).replace(open=0)


def ask(scene: Scene, index: int) -> Scene:
    step = scene.document(DRAFT).steps[index]
    facts = [name for name, fact in Staged(step).facts_before.items() if fact.value == fact.value]
    if not step.question and not facts:
        raise InputError("This scene has nothing that a question can be checked against.")
    return _changed(
        scene, index, question=step.question or Question("What do you predict?", facts[0])
    ).replace(open=index + 1)


def edit_question(scene: Scene, index: int, part: str, text: str) -> Scene:
    step = scene.document(DRAFT).steps[index]
    assert step.question
    if part == "slider":
        slider = Staged(step).before.sliders.get(text)
        part, text = (
            "change",
            f"{text}={slider.track.positions[len(slider.track.positions) * 2 // 3]:g}" if slider else "",
        )
    elif part == "value":
        part, text = "change", f"{step.question.change.partition('=')[0]}={text.strip()}"
    question = replace(step.question, **{part: text})
    _ = Staged(replace(step, question=question)).solution
    return _changed(scene, index, question=question)


def start_link(scene: Scene) -> str:
    lesson = scene.document(DRAFT)
    return Playing(lesson, OWN, format.pack(lesson)).link(scene, 1)


def share(scene: Scene, request: Request) -> Outcome:
    remark = el("p.note", "The whole lesson is in the link. After a change, share it again.")
    return Outcome(
        scene,
        dialog=share_link(
            "Share your lesson",
            request.base + start_link(scene.replace(present=0)).removeprefix("./"),
            remark,
        ),
    )


def open_file(scene: Scene, upload: Upload) -> Outcome:
    content = upload.files[0][1]
    if len(content) > LESSON_MEGABYTES * 2**20:
        raise InputError(too_large(LESSON_MEGABYTES))
    lesson = format.read(content)
    for number, step in enumerate(lesson.steps, 1):
        upload.report(number / len(lesson.steps), "Checking the steps")
        try:
            Staged(step).check()
        except InputError as error:
            raise InputError(f"Step {number} of the lesson has a fault. {error}") from None
    return _replace_draft(scene, lesson)


def _replace_draft(scene: Scene, lesson: Lesson) -> Outcome:
    return Outcome(
        scene.write(DRAFT, lesson).replace(open=0),
        "Undo brings back the draft that was here." * bool(scene.document(DRAFT).steps),
    )


ACTIONS: dict[str, Any] = {
    "title": lambda scene, text: scene.write(DRAFT, replace(scene.document(DRAFT), title=text[:200])),
    "move": move,
    "remove": remove,
    "ask": ask,
    "unask": lambda scene, index: _changed(scene, index, question=None),
    "question": edit_question,
    "copy": lambda scene, name: _replace_draft(scene, format.shipped()[name]),
    "play": lambda scene: Outcome(scene, go_to=start_link(scene)),
    "new": lambda scene: _replace_draft(scene, Lesson()),
    "save": lambda scene: Outcome(
        scene, download=Download("lesson.json", format.write(scene.document(DRAFT)))
    ),
}
EVERYWHERE: dict[str, Any] = {
    "add-step": add_step,
    "caption": lambda scene, _, index, text: _changed(scene, index, caption=text),
    "share-lesson": share,
}
