"""What can be done to the draft of a lesson."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from irtcore import InputError
from irtcore.files.workbooks import too_large
from irtcore.numerals import write_number

from ...live.fields import printable
from ...live.nodes import Node, Prop, el
from ...live.page import Action, Download, Outcome, Upload, frame_of
from ...live.requests import Request
from ...live.scene import Scene
from ...shell.dialogs import share_link
from ...shell.drawing import plots_of
from ...shell.focusing import is_focused, sliders_of
from ...shell.parts import can_be_shown
from ...shell.publishing import address_for_others, site_box, taking_a_site
from ...widgets.controls import action, button, labelled
from ...widgets.dialog import dialog
from . import format
from .draft import DRAFT, Draft
from .format import LESSON_MEGABYTES, LONGEST_TEXT, Lesson, Question, Step
from .forms import ON
from .player import DRAFTED, OWN, Playing
from .questions import Staged

ADD_BUTTON = button(
    "Add to a lesson",
    action("add-step", ""),
    data_with=DRAFT.name,
    data_opens_box=True,
    title="Add this scene to your own lesson",
    aria_keyshortcuts="l",
)
_VALUES_TRIED = 12


def caption_box(step_id: int, step: Step, **props: Prop) -> Node:
    return el(
        "textarea",
        value=step.caption,
        maxLength=LONGEST_TEXT,
        data_action=action("caption", step_id),
        data_with=DRAFT.name,
        data_saves=True,
        **props,
    )


def _focus_of(scene: Scene) -> dict[str, Any]:
    """The panels and sliders that are on the screen, for a new step to show."""
    if not is_focused(scene):
        return {}
    frame = frame_of(scene)
    known = {"panels": can_be_shown(frame), "sliders": sliders_of(frame)}
    return {field: tuple(name for name in scene[field] if name in names) for field, names in known.items()}


def add_step(scene: Scene, _: Request, typed_ahead: str = "") -> Outcome:
    step = Step(
        f"{scene.form.path}?{scene.replace(against='').query(presentation=False)}",
        printable(typed_ahead[:LONGEST_TEXT]),
        **_focus_of(scene),
    )
    draft = scene.document(DRAFT).added(step)
    whose = f"“{draft.lesson.title}”" if draft.lesson.title else "your lesson"
    without_files = "A step keeps the view, not your files or changes: others will see it with an example."
    content = dialog(
        f"Added as step {len(draft.ids)} of {whose}",
        labelled("Caption", caption_box(draft.ids[-1], step, rows=4, data_first=True)),
        el("p.note", without_files) if Staged(step).is_on_own_work else None,
        el(
            "div.row.wrapping",
            el("button.primary", "Done", type="button", data_do="closeDialog"),
            el("a.button", "Choose what it shows", href=f"./lessons?open={draft.ids[-1]}"),
            el("a.button", "See the whole lesson", href="./lessons"),
        ),
    )
    return Outcome(scene.write(DRAFT, draft), dialog=content)


def _step_for(scene: Scene, step_id: int, text: str) -> Step:
    """The step that a text is meant for. If the step has gone, the refusal keeps the text."""
    try:
        return scene.document(DRAFT)[step_id]
    except InputError as error:
        raise InputError(f"{error} You wrote: “{text}”") from None


def _put(scene: Scene, step_id: int, step: Step) -> Scene:
    return scene.write(DRAFT, scene.document(DRAFT).changed(step_id, step))


def caption(scene: Scene, _: Request, step_id: int, text: str) -> Scene:
    return _put(scene, step_id, replace(_step_for(scene, step_id, text), caption=printable(text)))


def retitle(scene: Scene, text: str) -> Scene:
    draft = scene.document(DRAFT)
    return scene.write(DRAFT, replace(draft, lesson=replace(draft.lesson, title=printable(text[:200]))))


def ask(scene: Scene, step_id: int) -> Scene:
    step = scene.document(DRAFT)[step_id]
    facts = [
        name for name, fact in Staged(step, scene.stored).facts_before.items() if fact.value == fact.value
    ]
    if not step.question and not facts:
        raise InputError("This scene has nothing that a question can be checked against.")
    question = step.question or Question("", facts[0])
    return _put(scene, step_id, replace(step, question=question)).replace(open=step_id)


def _first_change(step: Step, question: Question, name: str) -> str:
    """A clear move of a slider after which the question still has an answer, if there is one."""
    slider = Staged(step).before.sliders.get(name)
    if not slider:
        return ""
    positions, (low, high, _) = slider.track.positions, slider.track
    reach = (high - low) / 6
    moves = (reach * sign / 2**halvings for halvings in range(_VALUES_TRIED // 2) for sign in (1, -1))
    values = (positions[abs(positions - slider.value - move).argmin()] for move in moves)
    changes = [f"{name}={write_number(value)}" for value in values if value != slider.value]
    works = (
        each
        for each in changes
        if Staged(replace(step, question=replace(question, change=each))).has_an_answer
    )
    return next(works, changes[0] if changes else "")


def edit_question(scene: Scene, step_id: int, part: str, text: str) -> Scene:
    """Change one part of a question.

    A question without an answer is kept too, since the next choice may mend it.
    """
    step = _step_for(scene, step_id, text)
    if not (question := step.question):
        raise InputError(f"That question has been removed. Undo brings it back. You wrote: “{text}”")
    if part == "slider":
        part, text = "change", _first_change(step, question, text)
    elif part == "value":
        part, text = "change", f"{question.change.partition('=')[0]}={text.strip()}"
    edited = replace(question, **{part: printable(text)})  # type: ignore[arg-type]
    if part == "fact":
        panel, is_sketch, curve = edited.fact.partition(ON)
        edited = replace(edited, fact="" if is_sketch else panel, sketch=panel * bool(is_sketch), curve=curve)
    if len({(each.fact, each.sketch, bool(each.change)) for each in (edited, question)}) > 1:
        edited = replace(edited, hides=None)  # The answer now stands elsewhere.
    return _put(scene, step_id, replace(step, question=edited))


def _ticked(names: Iterable[str], name: str, is_on: bool) -> tuple[str, ...]:
    return (*(each for each in names if each != name), *[name] * is_on)


def show_panel(scene: Scene, step_id: int, name: str, is_on: bool) -> Scene:
    """Tick or untick a panel. The first plot brings the slider of its cursor along."""
    step = scene.document(DRAFT)[step_id]
    plot = plots_of(Staged(step, scene.stored).frame).get(name)
    if is_on and plot and plot.cursor_slider and not (step.panels or step.sliders):
        step = replace(step, sliders=(plot.cursor_slider,))
    return _put(scene, step_id, replace(step, panels=_ticked(step.panels, name, is_on)))


def show_slider(scene: Scene, step_id: int, name: str, is_on: bool) -> Scene:
    step = scene.document(DRAFT)[step_id]
    return _put(scene, step_id, replace(step, sliders=_ticked(step.sliders, name, is_on)))


def hide_panel(scene: Scene, step_id: int, name: str, is_on: bool) -> Scene:
    step = scene.document(DRAFT)[step_id]
    if not step.question:
        raise InputError("That question has been removed. Undo brings it back.")
    question = replace(step.question, hides=_ticked(Staged(step, scene.stored).hidden, name, is_on))
    return _put(scene, step_id, replace(step, question=question))


def _checked(lesson: Lesson, upload: Upload | None = None) -> Lesson:
    for number, step in enumerate(lesson.steps, 1):
        if upload:
            upload.report(number / len(lesson.steps), "Checking the steps")
        try:
            Staged(step).check()
        except InputError as error:
            raise InputError(f"Step {number} of the lesson has a fault. {error}") from None
    return lesson


def _link(scene: Scene, lesson: Lesson, name: str, step: int = 1) -> str:
    return Playing(lesson, name, format.pack(lesson)).link(scene, step)


def finished(scene: Scene) -> Lesson:
    """The draft's lesson, checked so that it opens again wherever it goes."""
    lesson = scene.document(DRAFT).lesson
    if not lesson.steps:
        raise InputError("This lesson has no steps yet.")
    return _checked(lesson)


def play(scene: Scene, step_id: int = 0) -> Outcome:
    number = scene.document(DRAFT).place_of(step_id) + 1 if step_id else 1
    return Outcome(scene, go_to=_link(scene, finished(scene), DRAFTED, number))


def share(scene: Scene, request: Request) -> Outcome:
    address = address_for_others(scene, request, _link(scene.replace(present=0), finished(scene), OWN))
    remark = el("p.note", "The whole lesson is in the link. After a change, share it again.")
    box = site_box(scene, request, address, "share-lesson")
    return Outcome(scene, dialog=share_link("Share your lesson", address, remark, box))


def open_file(scene: Scene, upload: Upload) -> Outcome:
    content = upload.files[0][1]
    if len(content) > LESSON_MEGABYTES * 2**20:
        raise InputError(too_large(LESSON_MEGABYTES))
    return _replace_draft(scene, _checked(format.read(content), upload))


def _replace_draft(scene: Scene, lesson: Lesson) -> Outcome:
    return Outcome(
        scene.open(DRAFT, Draft.of(lesson)).replace(open=0),
        "Undo brings back the draft that was here." * bool(scene.document(DRAFT).ids),
    )


ACTIONS: dict[str, Action] = {
    "title": retitle,
    "move": lambda scene, step_id, by: scene.write(DRAFT, scene.document(DRAFT).moved(step_id, by)),
    "remove": lambda scene, step_id: scene.write(DRAFT, scene.document(DRAFT).without(step_id)),
    "show-panel": show_panel,
    "show-slider": show_slider,
    "hide-panel": hide_panel,
    "ask": ask,
    "unask": lambda scene, step_id: _put(
        scene, step_id, replace(scene.document(DRAFT)[step_id], question=None)
    ),
    "question": edit_question,
    "copy": lambda scene, name: _replace_draft(scene, format.shipped()[name]),
    "play": play,
    "new": lambda scene: _replace_draft(scene, Lesson()),
    "save": lambda scene: Outcome(scene, download=Download("lesson.json", format.write(finished(scene)))),
}
EVERYWHERE: dict[str, Action] = {
    "add-step": add_step,
    "caption": caption,
    "share-lesson": taking_a_site(share),
}
