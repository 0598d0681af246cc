"""The probabilities at θ, under labels that can be edited in place."""

from collections.abc import Mapping, Sequence

from irtcore.arrays import Array

from ...live.nodes import Node, each, el
from ...live.page import Fact
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.words import exact, numbers
from .parameters import labels_of
from .shown_item import ShownItem


def at_theta(scene: Scene) -> Node:
    return el("h2", each(lambda theta: f"At θ = {exact(theta)}", scene.live("theta")))


def probabilities(
    names: Sequence[Sequence[Node]], colours: Sequence[str], columns: Mapping[str, Array], digits: int
) -> Node:
    """One row for each category, with a number under each column's name."""
    many = len(names) > 6
    digits = min(digits, 2) if many and len(columns) > 1 else digits
    rows = (
        el(
            "div",
            el("div.row", el("span.swatch", classes=colour), *name),
            el(
                "div.pair",
                *(el("b.number", numbers(p[..., k], digits), data_category=k) for p in columns.values()),
            ),
        )
        for k, (name, colour) in enumerate(zip(names, colours, strict=True))
    )
    head = el("p.pair.note", *(el("span", title) for title in columns))
    return el("div.categories", head, *rows, classes="many" if many else "")


def editable_names(scene: Scene, scores: range) -> list[list[Node]]:
    return [
        [
            el("b", score),
            el(
                "input.quiet",
                value=label,
                title=label,
                placeholder="label",
                maxLength=80,
                data_action=action("label", k),
                aria_label=f"Label of category {score}",
            ),
        ]
        for k, (score, label) in enumerate(zip(scores, labels_of(scene, len(scores)), strict=True))
    ]


def facts_of(reading: ShownItem, prefix: str = "", whose: str = "") -> dict[str, Fact]:
    if reading.impossible[0, 0]:
        return {}
    here, scores = reading.here, reading.scores
    facts = {
        f"p{score}": Fact(f"P({score}){whose}", p, bounds=(0, 1))
        for score, p in zip(scores, here.categories[0, 0].tolist(), strict=True)
    }
    own = here.boundaries(reading.item.dichotomization)[0, 0].tolist()
    facts |= {f"q{k}": Fact(f"Boundary {k} at θ{whose}", q, bounds=(0, 1)) for k, q in enumerate(own, 1)}
    facts["likeliest"] = Fact(
        f"The most likely answer{whose}", reading.likeliest[0, 0], list(map(str, scores))
    )
    facts["expected"] = Fact(f"The expected score{whose}", here.expected[0, 0].item())
    facts["information"] = Fact(f"The information{whose}", here.information[0, 0].item())
    return {prefix + name: fact for name, fact in facts.items()}
