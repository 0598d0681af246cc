"""The bar that leads through a lesson. A step is a link to its own page, so its sliders stay live."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from irtcore import InputError
from irtcore.numerals import quoted

from ...live.links import read_link
from ...live.nodes import Node, el
from ...live.scene import Scene
from ...widgets.controls import button, setting
from ...widgets.terms import explained
from .format import Lesson, shipped, unpack
from .questions import Staged, filled

OWN = "own"
"""The name of a lesson that travels in the link, after its #, which browsers keep from server logs."""


@dataclass(frozen=True)
class Playing:
    lesson: Lesson
    name: str
    fragment: str = ""

    def link(self, scene: Scene, step: int, *, revealed: bool = False) -> str:
        staged = Staged(self.lesson.steps[step - 1])
        try:
            target = staged.after if revealed else staged.before
        except InputError:
            target = staged.before  # The step itself will say what is wrong with its question.
        # With nothing to change, the prediction is about the scene itself, so its curves wait.
        hidden = staged.question is not None and not staged.question.change and not revealed
        place = {
            "lesson": self.name,
            "step": step,
            "revealed": int(revealed),
            "hide": int(hidden),
            "answer": "",
        }
        link = target.replace(**place, present=scene["present"], embed=scene["embed"]).link()
        return f"{link}#{self.fragment}" if self.name == OWN else link


def _playing(name: str, fragment: str) -> Playing:
    if name != OWN and name not in shipped():
        raise InputError(f"There is no lesson {quoted(name)}.")
    playing = Playing(unpack(fragment), name, fragment) if name == OWN else Playing(shipped()[name], name)
    if not playing.lesson.steps:
        raise InputError("This lesson has no steps.")
    return playing


def _question(scene: Scene, staged: Staged) -> list[Node]:
    assert staged.question
    if scene["revealed"]:
        return [
            el(
                "p",
                el("b", staged.answer_in_words()),
                " ",
                *explained(filled(staged.question.explanation, staged.facts_after)),
                id="revealed",
            )
        ]
    answers = [
        button(option, setting(answer=option), aria_pressed=option == scene["answer"])
        for option in staged.options
    ]
    box = [
        el("input", value=scene["answer"], data_set="answer", size=6, maxLength=20, aria_label="Your answer"),
        el("button", "Check", type="button"),
    ]
    is_right, feedback = staged.feedback(scene["answer"]) if scene["answer"] else (False, "")
    return [
        el(
            "div.row.wrapping",
            el("b", filled(staged.question.prompt, staged.facts_before)),
            *(answers or box),
        ),
        el("p", feedback, role="status", id="feedback", classes="right" if is_right else "wrong"),
    ]


def banner(scene: Scene, fragment: str) -> Node:
    index = "./lessons" + "?present=1" * scene["present"]
    leave = el("a.button", "✕", href=index, aria_label="Leave the lesson", title="Leave the lesson")
    try:
        playing = _playing(scene["lesson"], fragment)
    except InputError as error:
        return el("section.lesson", el("p.warning", str(error)), leave, aria_label="Lesson")
    steps = playing.lesson.steps
    number = min(scene["step"], len(steps))
    step = steps[number - 1]
    staged, to_reveal = Staged(step), bool(step.question and not scene["revealed"])
    caption = filled(step.caption, staged.facts_before) if "{" in step.caption else step.caption
    try:
        asked = _question(scene, staged) if step.question else []
    except InputError as error:
        asked, to_reveal = [el("p.warning", f"This step has a fault. {error}")], False

    onward = ("Reveal", playing.link(scene, number, revealed=True)) if to_reveal else ("Finish", index)
    if not to_reveal and number < len(steps):
        onward = ("Next", playing.link(scene, number + 1))
    as_set = playing.link(scene, number, revealed=bool(scene["revealed"]))
    status = el("p.note", playing.lesson.title or "Lesson")
    if not scene.shows_the_same_as(read_link(staged.before.form, urlsplit(as_set).query)[0]):
        status = el(
            "p.note", "The text is about the step as it was. ", el("a", "Restore it", href=as_set), id="moved"
        )
    back = playing.link(scene, number if scene["revealed"] else max(1, number - 1))
    return el(
        "section.lesson",
        el(
            "div.words",
            None if scene["revealed"] and asked else el("p", *explained(caption), id="caption"),
            *asked,
            tabIndex=0,
            aria_live="polite",
        ),
        el(
            "div.steering",
            status,
            el(
                "div.row",
                el("a.button", "‹", href=back, aria_label="Back", aria_keyshortcuts="ArrowLeft PageUp"),
                el(
                    "a",
                    f"{number} / {len(steps)}",
                    href=playing.link(scene, number),
                    title="Set this step up again",
                    id="step",
                ),
                el("a.button.primary", onward[0], href=onward[1], aria_keyshortcuts="ArrowRight PageDown"),
                leave,
            ),
        ),
        aria_label="Lesson",
    )
