"""The probabilities at θ, under labels that can be edited in place."""

from collections.abc import Iterable, Mapping, Sequence

from irtcore.arrays import Array
from irtcore.items.curves import BaseItem

from ...live.nodes import LiveText, Node, each, el
from ...live.page import Fact
from ...live.scene import Scene
from ...widgets.controls import action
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
    rows = (
        el(
            "div",
            el("div.names", *(_name(k, scores[k], labels[k], colour) for k in group)),
            el(
                "div.pair",
                *(el("b.number", numbers(p[..., row], digits), data_category=row) for p in columns.values()),
            ),
        )
        for row, (group, colour) in enumerate(zip(groups, colours, strict=True))
    )
    wordy = max(map(len, labels)) > _LONGEST_BESIDE
    return el("div.categories", column_names(columns), *rows, classes="many" * many + " wordy" * wordy)


def _name(category: int, score: int, label: str, colour: str) -> Node:
    """An input cannot wrap, so the label is plain text, and the input shows over it while in use."""
    box = el(
        "input.not-pictured",
        value=label,
        placeholder="label",
        maxLength=80,
        data_saves=True,
        data_action=action("label", category),
        aria_label=f"Label of category {score}",
    )
    text = el("span.editable", el("span", label, aria_hidden="true"), box, classes="" if label else "blank")
    return el("div.row", el("span.swatch", classes=colour), el("b", score), text)


def column_names(names: Iterable[str]) -> Node:
    return el("p.pair.note", *(el("span", name) for name in names))


def side_by_side(title: str, values: Iterable[LiveText]) -> Node:
    return figure(title, el("span.pair", *(el("span", value) for value in values)))


def facts_of(reading: ShownItem[BaseItem], prefix: str = "", whose: str = "") -> dict[str, Fact]:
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
