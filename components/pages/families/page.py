"""The opening page: one item under Rasch's dichotomization and under Samejima's."""

from dataclasses import replace

from ...live.fields import AnyField, Choice, Whole, Wholes
from ...live.nodes import Node, el
from ...live.page import Frame, Page
from ...live.scene import Scene
from ...widgets.controls import choice, choose, presets, slider, view_bar
from ...widgets.folds import more
from ..item_parts import labels, parameters
from . import cross_view, curves_view, join_view, people_view, way_back_view, wording
from .sides import FAMILY_TITLES, sides_of
from .strip import chosen_boundary

_VIEWS = {
    "curves": ("Curves", curves_view.frame),
    "people": ("People", people_view.frame),
    "back": ("From boundaries to answers", way_back_view.frame),
    "cross": ("Cross-reading", cross_view.frame),
    "join": ("Joining", join_view.frame),
}
_FOLDED = ("back", "cross", "join")
_WITHOUT_A_MATCH = ("people", "back")
"""These views are about what the same people, or the same curves, come to on each side."""
_TOUR = el("a.tour.not-pictured", "Take the five-minute tour", href="./?lesson=tour&step=1")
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
    wording.WORDING,
    Choice("left", "rasch", FAMILY_TITLES, label="Left side"),
    Choice("right", "samejima", FAMILY_TITLES, label="Right side"),
    Choice("match", "none", _MATCHES, label="The two sides use"),
    Choice("view", "curves", {key: title for key, (title, _) in _VIEWS.items()}, label="View", display=True),
    Choice(
        "same",
        "people",
        {"people": "Same people", "curves": "Same curves"},
        label="Both sides have",
        display=True,
    ),
    Choice("lower", "information", _LOWER, label="Bottom row", display=True),
    Choice(
        "scale", "logit", {"logit": "Logits", "probability": "Probabilities"}, label="Scale", display=True
    ),
    Whole("boundary", 2, (0, 10), label="Boundary", display=True),
    Whole("response", 2, (0, 10), label="Answer", display=True),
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
    """Restore what an old link left out.

    Links of format 1 spelled out every number, and left out `joined` when it was 2.
    """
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


def _question(scene: Scene) -> Node:
    """What the view answers, with the menu that says of which boundary or answer."""
    scores = labels.scores_of(scene, len(scene["steps"]) + 1)
    shown = scene.replace(boundary=chosen_boundary(scene), response=way_back_view.chosen_answer(scene))
    boundaries = {k: f"{scores[k - 1]} and {scores[k]}" for k in range(1, len(scores))}
    if scene["view"] == "people" and not scene["boundary"]:
        shown, boundaries = scene, {0: "…"} | boundaries
    boundary = choose(shown, "boundary", boundaries)
    answer = choose(shown, "response", dict(enumerate(map(str, scores))))
    questions: dict[str, list[Node]] = {
        "back": ["How likely is the answer ", answer, "?"],
        "cross": ["What if an item is divided the other way?"],
        "join": ["What if two answers are scored alike?"],
    }
    usual = ["Who is counted at the boundary between ", boundary, "?"]
    return el("p.question", *questions.get(scene["view"], usual))


def _controls(scene: Scene) -> list[Node]:
    own = {"curves": ["lower", "match"], "cross": ["scale", "match"], "join": ["match"]}.get(
        scene["view"], []
    )
    return [
        presets(scene),
        slider(scene, "theta"),
        el("h2.item-name", scene["name"]) if scene["name"] else None,
        *(slider(scene, name) for name in "bacd"),
        *parameters.step_controls(scene),
        more(
            *(choice(scene, name) for name in (*own, "left", "right")),
            parameters.scale_menu(scene),
            parameters.centring(scene),
            hint=parameters.SCALE.describe(scene["D"]),
        ),
    ]


def frame(scene: Scene) -> Frame:
    view = _VIEWS[scene["view"]][1](scene, sides_of(scene))
    is_led = any(scene[name] for name in ("lesson", "embed", "following", "present"))
    tour = None if is_led or scene["view"] in _FOLDED else _TOUR
    bar = view_bar(scene, _question(scene), None if view.readout else tour, folded=_FOLDED)
    return replace(
        view,
        controls=_controls(scene),
        panels=[bar, *view.panels],
        readout=[tour, *view.readout] if view.readout else (),
    )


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
    unused=lambda scene: labels.UNUSED | ({"match"} if scene["view"] in _WITHOUT_A_MATCH else set()),
    actions=parameters.ACTIONS | {"join": join_view.toggle, "word": wording.word, "label": wording.relabel},
)
