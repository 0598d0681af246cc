"""The fields, sliders and actions of one item."""

from functools import lru_cache

import numpy as np

from irtcore import Item
from irtcore.numerals import number, write_number

from ...live.fields import Name, Number, Numbers, Track, Values
from ...live.nodes import Node, each, el
from ...live.page import Action
from ...live.removed import former, remembered
from ...live.scene import Scene
from ...plots.axes import Axis, theta_axis
from ...widgets.controls import action, button, choose, heading, more_or_fewer, setting, slider
from ...widgets.parts import part
from .labels import MOST_SLIDER_CATEGORIES, relabel, scores_of
from .resizing import resize

LOCATIONS = Track(-3, 3, 0.05)
SLOPES = Track(0.1, 3, 0.05)


def axis_of(values: Values) -> Axis:
    return theta_axis(values["theta"], abs(values["b"]) + 1)


def track_of(axis: Axis) -> Track:
    return Track(axis.low, axis.high, axis.high / 80)


def theta_field(default: float) -> Number:
    return Number("theta", default, lambda values: track_of(axis_of(values)), symbol="θ", label="trait level")


B = Number("b", 0.0, LOCATIONS, label="location")
A = Number("a", 1.0, SLOPES, label="discrimination", limits=(-100, 100))
# Each asymptote's slider stops short of the other's value.
C = Number(
    "c",
    0.0,
    lambda values: Track(0, min(0.5, values["d"] * 0.999), 0.01),
    label="lower asymptote",
    limits=(0, 1),
)
D = Number(
    "d",
    1.0,
    lambda values: Track(min(1, max(0.5, int(values["c"] * 100 + 1.001) / 100)), 1, 0.01),
    label="upper asymptote",
    limits=(0, 1),
)
STEPS = Numbers(
    "steps",
    (-1.37, 0.14, 1.23),
    Track(-4, 4, 0.05),
    symbol="F",
    prefix="f",
    counts=(1, MOST_SLIDER_CATEGORIES - 1),
)
OPTION_SLOPES, INTERCEPTS = (
    Numbers(
        f"{name}s",
        default,
        LOCATIONS,
        symbol=symbol,
        label=name,
        prefix=name,
        counts=(2, MOST_SLIDER_CATEGORIES),
        first=0,
        limits=(-100, 100),
    )
    for name, symbol, default in [
        ("slope", "a", (-1.0, -0.2, 0.0, 1.2)),
        ("intercept", "c", (-0.5, 0.4, -0.6, 0.7)),
    ]
)
SCALE = Number("D", 1.0, label="Scaling constant D", limits=(0.01, 100))
NAME = Name("name", "", 120, label="Item")
AGREEMENT_LABELS = "labels=Disagree completely,Disagree somewhat,Agree somewhat,Agree completely"


@lru_cache(64)
def _item_between(c: float, d: float) -> Item:
    return Item(c=c, d=d)


def check_asymptotes(scene: Scene) -> Scene:
    _item_between(scene.in_use["c"], scene.in_use["d"])
    return scene


def scale_menu(scene: Scene) -> Node:
    values = map(write_number, sorted({1.0, 1.7, 1.702, scene["D"]}))
    return choose(scene, "D", {value: f"D = {value}" for value in values})


def centring(scene: Scene) -> Node:
    total = scene.live("steps").sum(axis=-1)
    row = el(
        "div.heading",
        el("span", each(lambda value: f"ΣF = {number(value)}", total), id="sum-of-steps"),
        button("Centre", action("centre"), title="Move the mean of the steps into b. No curve changes."),
    )
    return part("centre", "ΣF and Centre", row, is_given=True)


def step_controls(scene: Scene) -> list[Node]:
    steps = scene["steps"]
    scores = scores_of(scene, len(steps) + 1)
    placeholder = None
    if len(steps) > 2 and steps[0] == 0 and steps[1] < 0 and abs(sum(steps)) < 0.02:
        placeholder = el(
            "p.warning",
            "Is the first 0 a placeholder, as in a Winsteps list? ",
            button("Remove it", setting(steps=STEPS.write(steps[1:])), classes="plain"),
        )
    return [
        heading(
            f"Steps · {len(scores)} answers",
            *more_or_fewer("category", "categories", len(scores), 2, MOST_SLIDER_CATEGORIES),
        ),
        placeholder,
        *(slider(scene, f"f{k}", f"from {scores[k - 1]} to {scores[k]}") for k in range(1, len(scores))),
    ]


def centre(scene: Scene) -> Scene:
    item = Item(b=scene["b"], steps=scene["steps"]).centred()
    scene = remembered(scene, steps=np.round(np.subtract(former(scene, "steps"), item.b - scene["b"]), 10))
    return scene.set("b", B.write(round(float(item.b), 10))).set(
        "steps", STEPS.write(np.round(item.steps, 10))
    )


def reversal(scene: Scene) -> Node:
    """The way out for a graded item whose only fault is that its steps rise under a negative slope."""
    steps = list(scene["steps"])
    if scene.in_use["a"] < 0 and steps == sorted(steps):
        return button("Reverse the steps", setting(steps=STEPS.write(steps[::-1])))
    return None


ACTIONS: dict[str, Action] = {"categories": resize, "centre": centre, "label": relabel}
