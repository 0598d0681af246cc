"""The two sides: which family each shows, and with which numbers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from irtcore import DICHOTOMIZATIONS, Dichotomization, Item, JoinedItem, closest
from irtcore.arrays import Array
from irtcore.numerals import in_a_sentence

from ...live.nodes import Node, each, el
from ...live.scene import Scene
from ...widgets.controls import button, setting
from ..item_parts import parameters
from ..item_parts.labels import scores_of
from ..item_parts.links import family_key
from ..item_parts.shown_item import ShownItem, sharpened

_DEEDS = {
    "adjacent": "compares the two neighbours",
    "cumulative": "cuts everyone in two",
    "sequential": "asks who goes a step further",
}
_WAYS_BACK = {
    "cumulative": "Take those who give this answer or a higher one, less those who give a higher one.",
    "sequential": "Pass each boundary up to this answer, and then stop at the next, if there is one.",
}


class Family(NamedTuple):
    rule: type[Dichotomization]

    @property
    def name(self) -> str:
        return self.rule.author

    @property
    def dichotomization(self) -> str:
        return self.rule.name

    @property
    def deed(self) -> str:
        """What it does at a boundary, in words that follow its name."""
        return _DEEDS.get(self.rule.name, f"asks for {self.rule.question}")

    @property
    def way_back(self) -> str:
        """How it gets an answer's chance from the boundaries."""
        return _WAYS_BACK.get(self.rule.name, self.rule.formula)


FAMILIES = {family_key(rule): Family(rule) for rule in DICHOTOMIZATIONS.values()}
FAMILY_TITLES = {key: f"{family.name} · {family.dichotomization}" for key, family in FAMILIES.items()}
OTHER = {"left": "right", "right": "left"}


@dataclass(frozen=True)
class Side:
    place: str
    family: Family
    reading: ShownItem[Item]
    matched: bool
    """Its numbers are fitted to the other side, so the sliders do not set them."""
    name: str
    way_out: Node

    def located(self, places: Array) -> Array:
        """Places on the θ axis, in the rows where they mean something. A flat match has none."""
        flat = (self.reading.flat & self.matched).reshape(-1, *[1] * (places.ndim - 1))
        return np.where(flat, np.nan, self.reading.masked(places))


def sides_of(scene: Scene) -> list[Side]:
    first = scores_of(scene, len(scene["steps"]) + 1)[0]
    a, b, c, d, steps = (scene.live(name) for name in ("a", "b", "c", "d", "steps"))
    asked = Item(a, b, c, d, steps, D=scene["D"], lowest_score=first)
    axis, theta = parameters.axis_of(scene.in_use), scene.live("theta")
    families = {place: FAMILIES[scene[place]] for place in OTHER}
    readings = {
        place: ShownItem.of(asked, family.dichotomization, axis, theta) for place, family in families.items()
    }
    can_match = "match" not in scene.form.unused(scene)
    if (fitted := scene.in_use["match"]) in OTHER:
        source = readings[OTHER[fitted]]
        match = closest(source.item, families[fitted].dichotomization)
        # The page shows one D, so the match's slope is given for that.
        match = match.replace(a=match.a / scene["D"], D=scene["D"])
        readings[fitted] = ShownItem(match, axis, theta, source.crossing, falls=source.falls)

    sides = []
    for place, family in families.items():
        way_out: Node = button("Put Rasch on the left", setting(left="rasch", match="right"))
        for cumulative, other in OTHER.items():
            if families[cumulative].rule.needs_order and not families[other].rule.needs_order:
                way_out = button("Show the closest graded item", setting(match=cumulative))
        if not can_match:
            way_out = None
        name = family.name if scene["left"] != scene["right"] else place.title()
        sides.append(
            Side(place, family, readings[place], place == fitted, name, parameters.reversal(scene) or way_out)
        )
    return sides


def on_one_grid(
    sides: Sequence[Side], kinds: Sequence[str] = (), removed: Collection[int] = ()
) -> list[Side]:
    """The sides on a grid that also suits these kinds of boundary, and the items without `removed`."""
    joined = [JoinedItem(side.reading.item, removed) for side in sides if removed]
    readings = sharpened([side.reading for side in sides], kinds, joined)
    return [replace(side, reading=reading) for side, reading in zip(sides, readings, strict=True)]


def asked_of(sides: Sequence[Side]) -> Item:
    """The item with the sliders' numbers."""
    return next(side.reading.asked for side in sides if side.reading.asked)


def side_title(side: Side) -> Node:
    def subtitle(model: str, a: float, impossible: bool) -> str:
        if impossible:
            return model
        if side.matched:
            return f"Closest match: {in_a_sentence(model)}"
        return f"{model} (not Rasch)" if side.family.rule.adds_logits and a != 1 else model

    text = each(subtitle, side.reading.model, side.reading.item.a, side.reading.impossible)
    note = el("p.note", text, title=text, id=f"{side.place}-model")
    return el("div.side-title.inline", el("h2", side.family.name), note)
