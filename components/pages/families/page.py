"""The opening page: one item under Rasch's dichotomization and under Samejima's."""

from dataclasses import replace

from ...live.fields import AnyField, Choice, Whole, Wholes
from ...live.page import Frame, Page
from ...live.scene import Scene
from ...widgets.controls import choice, heading, presets, slider, view_bar
from ..item_parts import labels, parameters
from . import cross_view, curves_view, join_view
from .sides import FAMILY_TITLES, sides_of

_VIEWS = {"curves": curves_view.frame, "cross": cross_view.frame, "join": join_view.frame}
_LOWER = {
    "information": "Information",
    "expected": "Expected score",
    "counted": "Where an answer counts",
    "equations": "Equations",
}
_MATCHES = {
    "none": "The same numbers",
    "right": "Right: closest match to left",
    "left": "Left: closest match to right",
}
FIELDS: tuple[AnyField, ...] = (
    parameters.theta_field(-0.9),
    parameters.B,
    parameters.A,
    parameters.C,
    parameters.D,
    parameters.STEPS,
    parameters.SCALE,
    *labels.FIELDS,
    parameters.NAME,
    Choice("left", "rasch", FAMILY_TITLES, label="Left side"),
    Choice("right", "samejima", FAMILY_TITLES, label="Right side"),
    Choice("match", "none", _MATCHES, label="The two sides use"),
    Choice(
        "view",
        "curves",
        {"curves": "Curves", "cross": "Cross-reading", "join": "Joining"},
        label="View",
        display=True,
    ),
    Choice("lower", "information", _LOWER, label="Bottom row", display=True),
    Choice(
        "scale", "logit", {"logit": "Logits", "probability": "Probabilities"}, label="Scale", display=True
    ),
    Whole("boundary", 2, (1, 10), label="Boundary", display=True),
    Whole("response", 2, (0, 10), display=True),
    Wholes("joined", (), (1, 10), spelled_out=lambda values: values["view"] == "join"),
)
PRESETS = {
    "Agreement item": parameters.AGREEMENT_LABELS,
    "Five-point item": (
        "theta=0.5&a=1.5&steps=-1.5,-0.5,0.5,1.5&first=1&labels=Never,Rarely,Sometimes,Often,Always"
    ),
    "Right or wrong": "theta=1&steps=0&labels=Wrong,Right",
    "A narrow middle category": "theta=0&steps=-0.2,0.2&labels=No,Not sure,Yes",
    "Disordered steps": "theta=0&steps=1,-1&labels=No credit,Half credit,Full credit",
    "Guessing and slips": f"a=1.5&c=0.1&d=0.95&{parameters.AGREEMENT_LABELS}",
    "A scale from 0 to 10": "theta=0&a=2&steps=-2.7,-2.1,-1.5,-0.9,-0.3,0.3,0.9,1.5,2.1,2.7",
}


def migrate(given: dict[str, str]) -> dict[str, str]:
    """Links of format 1 spelled out every number, and left out `joined` when it was 2."""
    is_of_format_1 = given.get("view") == "join" and given.keys() >= {
        "theta",
        "b",
        "a",
        "c",
        "d",
        "steps",
        "D",
    }
    return {"joined": "2"} | given if is_of_format_1 else given


def frame(scene: Scene) -> Frame:
    view = _VIEWS[scene["view"]](scene, sides_of(scene))
    option = {"curves": "lower", "cross": "scale"}.get(scene["view"])
    bar = view_bar(
        scene,
        choice(scene, option, classes="inline") if option else None,
    )
    controls = [
        presets(scene),
        heading("Person"),
        slider(scene, "theta"),
        heading(f"Item {scene['name']}", parameters.scale_menu(scene)),
        *(slider(scene, name) for name in "bacd"),
        *parameters.step_controls(scene),
        choice(scene, "match"),
    ]
    return replace(view, controls=controls, panels=[bar, *view.panels])


PAGE = Page(
    "/",
    "Rasch vs Samejima",
    FIELDS,
    frame,
    question="Two ways of dividing ordered answers: how do they differ?",
    presets=PRESETS,
    migrate=migrate,
    carry_over=lambda before, example: example.taking(before, ["joined"] * (example["view"] != "join")),
    settle=parameters.check_asymptotes,
    unused=lambda scene: labels.UNUSED,
    actions=parameters.ACTIONS | {"join": join_view.toggle},
)
