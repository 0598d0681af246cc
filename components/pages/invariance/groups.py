"""What both pictures of two groups share: their fields, the item as each group meets it, and the bars."""

import numpy as np

from irtcore import Item
from irtcore.scoring.impact import MeanScores

from ...live.fields import AnyField, Choice, Number, Track, Whole
from ...live.nodes import Node, el, held
from ...live.page import Fact
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import Axis
from ...plots.plot import Plot
from ...widgets.controls import heading, slider

COLOURS = palette.unordered(2)
STEPS = np.array([-1.5, 0.0, 1.5])
GAP_PARTS = ("shares", "*-means", "gap*", "impact", "dif", "apart")
"""The bars and numbers that give the gap and its parts."""
_KINDS = {"binary": "Scored 0–1", "rating": "Scored 0–3"}
FIELDS: tuple[AnyField, ...] = (
    Choice("kind", "binary", _KINDS, label="Item"),
    Number("mean", -1.0, Track(-2, 2, 0.05), symbol="μ", label="B's average level", limits=(-3, 3)),
    Number("location", 0.0, Track(-2, 2, 0.05), symbol="b", label="difficulty", limits=(-3, 3)),
    Number("shift", 0.0, Track(-2, 2, 0.05), symbol="Δb", label="harder for B", limits=(-3, 3)),
    Number("slope", 1.0, Track(0.2, 3, 0.05), symbol="a", label="slope (for A it is 1)", limits=(0.1, 3)),
    Whole("moved", 2, (1, len(STEPS)), label="The step that moves", spelled_out=True),
    # It stops short of the next step, which a graded item's may not pass.
    Number("move", 0.8, Track(-1.4, 1.4, 0.05), symbol="ΔF", label="harder for B", limits=(-1.45, 1.45)),
)


def controls(scene: Scene, *for_steps: Node) -> list[Node]:
    def block(colour: str, *nodes: Node) -> Node:
        return el("div.item-sliders", *nodes, classes=colour)

    return [
        heading("The persons (A's average is 0)"),
        block(COLOURS[1], slider(scene, "mean")),
        heading("The item for group B"),
        block(COLOURS[1], slider(scene, "shift"), slider(scene, "slope"), *for_steps),
        heading("The item for both groups"),
        block("faint", slider(scene, "location")),
    ]


def items_of(scene: Scene) -> tuple[Item, Item]:
    """The right-or-wrong item as group A meets it, and as group B does."""
    location = scene.live("location")
    return Item(b=location), Item(a=scene.live("slope"), b=location + scene.live("shift"))


def bars(name: str, title: str, y: Axis, scores: MeanScores) -> Plot:
    """Three bars of mean scores. From the first to the second is impact, and on to the third is DIF."""
    plot = Plot(name, title, Axis(0, 3, ()), y)
    rows = [
        ("A", scores.first, COLOURS[0]),
        ("B if fair", scores.second_if_fair, "faint"),
        ("B", scores.second, COLOURS[1]),
    ]
    for i, (label, height, colour) in enumerate(rows):
        plot.bar(label, i + 0.5, height, colour)
        plot.text(i + 0.5, 0, label, dy=1)
    plot.line(0.8, scores.first, 3, scores.first, COLOURS[0])
    return plot


def gap_facts(scores: MeanScores, top: int, prefix: str = "", where: str = "") -> dict[str, Fact]:
    measure, bounds = "share right" if top == 1 else "mean score", {"mean-a": (0, top), "mean-b": (0, top)}
    found = {
        "mean-a": (f"Group A's {measure}", scores.first),
        "mean-b": (f"Group B's {measure}", scores.second),
        "gap": (f"B's {measure} minus A's", scores.gap),
        "impact": ("The part of the gap that comes from the persons", scores.impact),
        "dif": ("The part of the gap that comes from the item", scores.dif),
        "apart": ("The average distance between the groups' curves", scores.apart),
    }
    facts = {
        prefix + key: Fact(
            text + where, round(held(x), 9), bounds=bounds.get(key, (-top, top)), told_by=GAP_PARTS
        )
        for key, (text, x) in found.items()
    }
    sides = ["A", "Neither", "B"]
    favoured = sides[1 + int(np.sign(round(held(scores.dif), 2)))]
    return facts | {
        f"{prefix}favoured": Fact(
            f"The group that the item favours{where}", favoured, sides, told_by=GAP_PARTS
        )
    }
