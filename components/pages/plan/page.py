"""Plan a test before there are data: how many answers, items and persons."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode

from irtcore.numerals import write_number

from ...live.documents import mark_of
from ...live.fields import AnyField, Choice
from ...live.nodes import el, held
from ...live.page import Frame, Outcome, Page
from ...live.scene import Scene
from ...widgets.controls import action, button, presets, tabs, view_bar
from ..bank.state import BANK, OpenBank, Origin
from . import answers_view, items_view, pilot_view, planned

_VIEWS = {
    "answers": ("Answers", answers_view.frame),
    "items": ("Items", items_view.frame),
    "pilot": ("Pilot", pilot_view.frame),
}
_OF_VIEWS: tuple[AnyField, ...] = (
    answers_view.READING,
    items_view.GOAL,
    *(field for fields in items_view.GOALS.values() for field in fields),
    pilot_view.FIT,
    *pilot_view.FIELDS,
)
FIELDS: tuple[AnyField, ...] = (
    Choice("view", "answers", {key: title for key, (title, _) in _VIEWS.items()}, label="View", display=True),
    *planned.FIELDS,
    *_OF_VIEWS,
)
_PRESETS = {
    "A questionnaire": "kind=ratings",
    "A multiple-choice exam": "kind=choice&items=40&b=-0.5&goal=decisions&persons=500&margin=0.3",
    "Short written answers": "kind=ratings&categories=2&items=25&reliability=0.8&fit=rasch",
    "Screening for a rare problem": "kind=ratings&categories=4&a=1.8&b=1&goal=decisions&able=10&wrong=5",
}


def unused(scene: Scene) -> set[str]:
    """All views share one plan, so a link holds the goals of each."""
    return {"categories", "fit"} if scene["kind"] == "choice" else {"options", "reading"}


def _of_the_view(scene: Scene) -> list[str]:
    own: dict[str, Sequence[AnyField]] = {
        "answers": [answers_view.READING],
        "items": [items_view.GOAL, *items_view.GOALS[scene["goal"]]],
        "pilot": [pilot_view.FIT, *pilot_view.FIELDS],
    }
    return [each.name for each in own[scene["view"]] if each in scene.used_fields]


def to_bank(scene: Scene) -> Outcome:
    bank, title = planned.held_plan(scene).bank(), f"Planned test: {planned.description(scene)}"
    origin = Origin("Planned items", ["The numbers are what you assumed on Plan. They come from no answers."])
    cut = (
        {"cut": write_number(round(held(items_view.cut_of(scene)), 4))}
        if scene["goal"] == "decisions"
        else {}
    )
    return Outcome(
        scene.open(BANK, OpenBank(title, bank, origin, mark=mark_of(bank.to_dict()))),
        "This is your planned test. Undo brings back the bank that was open.",
        go_to=f"./bank?{urlencode({'view': 'test'} | cut)}",
    )


def frame(scene: Scene) -> Frame:
    view, used = _VIEWS[scene["view"]][1](scene), _of_the_view(scene)
    onward = el("div.not-pictured", button("Open this test on Bank", action("to-bank")))
    return replace(
        view,
        controls=[presets(scene), *view.controls],
        panels=[view_bar(scene, *(tabs(scene, x) for x in ("goal", "fit") if x in used)), *view.panels],
        readout=[*view.readout, onward],
        idle_fields=[each.name for each in _OF_VIEWS if each.name not in used],
        caption="The persons' θ has mean 0 and SD 1; D = 1",
    )


PAGE = Page(
    "/plan",
    "Plan",
    FIELDS,
    frame,
    question="How many answers, items and persons does a new test need?",
    presets=_PRESETS,
    unused=unused,
    actions={"simulate": pilot_view.simulate, "to-bank": to_bank},
)
