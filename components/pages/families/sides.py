"""The two sides: which family each shows, and with which numbers."""

from dataclasses import dataclass
from typing import NamedTuple

from irtcore import Item, closest

from ...live.nodes import Node, each, el
from ...live.scene import Scene
from ...widgets.controls import button, choose, setting
from ...widgets.words import in_a_sentence
from ..item_parts import parameters
from ..item_parts.shown_item import ShownItem


class Family(NamedTuple):
    name: str
    dichotomization: str
    model: str


FAMILIES = {
    "rasch": Family("Rasch", "adjacent", "gpcm"),
    "samejima": Family("Samejima", "cumulative", "grm"),
    "tutz": Family("Tutz", "sequential", "sequential"),
}
FAMILY_TITLES = {key: f"{family.name} · {family.dichotomization}" for key, family in FAMILIES.items()}
OTHER = {"left": "right", "right": "left"}


@dataclass(frozen=True)
class Side:
    place: str
    family: Family
    reading: ShownItem
    matched: bool
    """Its numbers are fitted to the other side, so the sliders do not set them."""
    name: str
    way_out: Node


def sides_of(scene: Scene) -> list[Side]:
    first = parameters.scores_of(scene, len(scene["steps"]) + 1)[0]
    a, b, c, d, steps = (scene.live(name) for name in ("a", "b", "c", "d", "steps"))
    asked = Item(a, b, c, d, steps, D=scene["D"], lowest_score=first)
    axis, theta = parameters.axis_of(scene.in_use), scene.live("theta")
    families = {place: FAMILIES[scene[place]] for place in OTHER}
    readings = {
        place: ShownItem.of(asked, family.dichotomization, axis, theta) for place, family in families.items()
    }
    if (fitted := scene["match"]) in OTHER:
        source = readings[OTHER[fitted]]
        readings[fitted] = ShownItem(
            closest(source.item, families[fitted].model), axis, theta, source.crossing
        )

    sides = []
    for place, family in families.items():
        way_out = button("Put Rasch on the left", setting(left="rasch", match="right"))
        for cumulative, other in OTHER.items():
            if families[other].dichotomization != "cumulative" == families[cumulative].dichotomization:
                way_out = button("Show the closest graded item", setting(match=cumulative))
        name = family.name if scene["left"] != scene["right"] else place.title()
        sides.append(Side(place, family, readings[place], place == fitted, name, way_out))
    return sides


def side_title(scene: Scene, side: Side) -> Node:
    def subtitle(model: str, a: float) -> str:
        if side.matched:
            return f"Closest match: {in_a_sentence(model)}"
        return f"{model} (not Rasch)" if side.family.dichotomization == "adjacent" and a != 1 else model

    text = each(subtitle, side.reading.model, side.reading.item.a)
    return el(
        "div.side-title", choose(scene, side.place), el("p.note", text, title=text, id=f"{side.place}-model")
    )
