"""The probabilities at θ, under labels that can be edited in place."""

import math
from collections.abc import Iterable, Mapping, Sequence

from irtcore.arrays import Array
from irtcore.items.curves import BaseItem

from ...live.nodes import LiveText, Node, each, el
from ...live.page import Fact
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.parts import part
from ...widgets.tables import figure
from ...widgets.words import exact, numbers
from .labels import labels_of
from .shown_item import ShownItem

_LONGEST_BESIDE = 5
"""The letters of a label that fit beside its numbers."""


def at_theta(scene: Scene) -> Node:
    return el("h2", each(lambda theta: f"At θ = {exact(theta)}", scene.live("theta")))


def probabilities(
    scene: Scene,
    scores: range,
    colours: Sequence[str],
    columns: Mapping[str, Array],
    groups: Sequence[range] = (),
) -> Node:
    """One row for each category, or group of joined ones, with a number under each column's name."""
    many, labels = len(scores) > 6, labels_of(scene, len(scores))
    digits = 4 if len(columns) == 1 else 2 if many else 3
    groups = groups or [range(k, k + 1) for k in range(len(scores))]
    places = ["left-", "right-"] if len(columns) > 1 else ["own-"]

    def cell(place: str, whose: str, row: int) -> Node:
        value = el("b.number", numbers(columns[whose][..., row], digits), data_category=row)
        return part(f"{place}chances", f"The chances at θ{f' under {whose}' * (len(columns) > 1)}", value)

    rows = (
        el(
            "div",
            el("div.names", *(_name(k, scores[k], labels[k], colour) for k in group)),
            el(
                "div.pair",
                *(cell(place, whose, row) for place, whose in zip(places, columns, strict=True)),
            ),
        )
        for row, (group, colour) in enumerate(zip(groups, colours, strict=True))
    )
    wordy = max(map(len, labels)) > _LONGEST_BESIDE
    listing = el("div.categories", column_names(columns), *rows, classes="many" * many + " wordy" * wordy)
    return part("chances", "The chances at θ", listing)


def label_box(category: int, score: int, label: str) -> Node:
    """A label as plain text, which can wrap, with an input that shows over it while in use."""
    box = el(
        "input.not-pictured",
        value=label,
        placeholder="label",
        maxLength=80,
        data_saves=True,
        data_action=action("label", category),
        aria_label=f"Label of category {score}",
    )
    return el("span.editable", el("span", label, aria_hidden="true"), box, classes="" if label else "blank")


def _name(category: int, score: int, label: str, colour: str) -> Node:
    return el("div.row", el("span.swatch", classes=colour), el("b", score), label_box(category, score, label))


def column_names(names: Iterable[str]) -> Node:
    return el("p.pair.note", *(el("span", name) for name in names))


def side_by_side(title: str, values: Iterable[LiveText]) -> Node:
    return figure(title, el("span.pair", *(el("span", value) for value in values)))


def facts_of(reading: ShownItem[BaseItem], prefix: str = "", whose: str = "") -> dict[str, Fact]:
    if reading.impossible[0, 0]:
        return {}
    here, scores = reading.here, reading.scores
    of_chances = [
        f"{prefix}*categories",
        f"{prefix}*chances",
        f"{prefix}crowd",
        f"equations*{prefix.strip('-')}",
    ]
    of_boundaries = ["*boundaries", "*crowd", "equations*"]
    if len(scores) == 2:  # One curve then says it all, on either side.
        of_chances = of_boundaries = ["*categories", "*chances", "*expected", *of_boundaries]
    of_information = ["*information", "information-value", "error", "standard-error-value"]
    facts = {
        f"p{score}": Fact(f"P({score}){whose}", p, bounds=(0, 1), told_by=of_chances)
        for score, p in zip(scores, here.categories[0, 0].tolist(), strict=True)
    }
    own = here.boundaries(reading.item.dichotomization)[0, 0].tolist()
    facts |= {
        f"q{k}": Fact(f"Boundary {k} at θ{whose}", q, bounds=(0, 1), told_by=of_boundaries)
        for k, q in enumerate(own, 1)
    }
    facts["likeliest"] = Fact(
        f"The most likely answer{whose}", reading.likeliest[0, 0], list(map(str, scores)), told_by=of_chances
    )
    facts["expected"] = Fact(
        f"The expected score{whose}",
        here.expected[0, 0].item(),
        told_by=of_chances if len(scores) == 2 else ["*expected"],
    )
    facts["information"] = Fact(
        f"The information{whose}", here.information[0, 0].item(), told_by=of_information
    )
    if (error := here.standard_error[0, 0].item()) < math.inf:
        facts["error"] = Fact(f"The standard error{whose}", error, told_by=["error", "standard-error-value"])
    return {prefix + name: fact for name, fact in facts.items()}
