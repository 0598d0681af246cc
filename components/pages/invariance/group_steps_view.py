"""One rating item in two groups, under both families: which curves does one shifted step change?"""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from irtcore import model_title
from irtcore.arrays import Array
from irtcore.numerals import subscript
from irtcore.scoring.impact import MeanScores, changed_categories, mean_scores

from ...live.nodes import Node, each, el
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, scores_axis, theta_axis
from ...plots.plot import Plot, column
from ...widgets.controls import choice, slider
from ...widgets.parts import part
from ...widgets.tables import note, sentence, table
from ...widgets.teaching import in_technical_terms, opening_question
from ...widgets.words import listed, numbers
from . import groups
from .groups import STEPS

_FAMILIES = {"Rasch": "adjacent", "Samejima": "cumulative"}
_SCORES = range(len(STEPS) + 1)


class _Side(NamedTuple):
    column: Node
    scores: MeanScores
    changed: Array


def _side(scene: Scene, family: str, rule: str) -> _Side:
    moves = scene.live("move")[..., None] * (np.arange(1, len(STEPS) + 1) == scene["moved"])
    first, second = (
        item.replace(steps=steps, dichotomization=rule)
        for item, steps in zip(groups.items_of(scene), (STEPS, STEPS + moves), strict=True)
    )
    axis, colours, key = theta_axis(), palette.ordered(len(_SCORES)), family.lower()
    own, other = (item.categories(axis.grid) for item in (first, second))
    plot = Plot(
        f"{key}-categories", "Chance of each score: A solid, B dashed", axis, PROBABILITY, classes="tall"
    )
    for k, colour in enumerate(colours):
        plot.curve(f"P({k}) in A", axis.grid, own[..., k], colour, "thin")
        plot.curve(f"P({k}) in B", axis.grid, other[..., k], colour, "main dashed")
        plot.area(axis.grid, own[..., k], other[..., k], colour)
    plot.label_curves(_SCORES, axis.grid, np.maximum(own, other), colours)
    scores = mean_scores(first, second, scene.live("mean")).rounded(2)
    means = groups.bars(f"{key}-means", "Average score", scores_axis(0, len(STEPS)), scores)
    means.classes = "short"
    title = el("div.side-title", el("h2", family), el("p.note", model_title(second)))
    return _Side(column(family, title, plot, means), scores, changed_categories(own, other))


def _which(changed: list[bool]) -> str:
    if all(changed) or not any(changed):
        return "all four curves" if any(changed) else "no curve"
    return f"only curve{'s' * (sum(changed) > 1)} {listed(compress(_SCORES, changed))}"


def frame(scene: Scene) -> Frame:
    sides = {family: _side(scene, family, rule) for family, rule in _FAMILIES.items()}

    def say(shift: float, slope: float, rasch: list[bool], samejima: list[bool]) -> str:
        if not any(rasch + samejima):
            return "The groups share every curve, so the item is fair. Any gap comes from the persons."
        cause = f"Moving step {scene['moved']}" if (shift, slope) == (0, 1) else "What you have set"
        if rasch == samejima:
            return f"{cause} for B changes {_which(rasch)} in both families."
        return f"{cause} for B changes {_which(rasch)} under Rasch, and {_which(samejima)} under Samejima."

    rows: Iterator[list[Node]] = (
        [
            label,
            *(el("b.number", numbers(getattr(x.scores, key))) for x in sides.values()),
        ]
        for label, key in [("Gap", "gap"), ("Persons", "impact"), ("Item", "dif")]
    )
    facts: dict[str, Fact] = {}
    for family, side in sides.items():
        key, where = family.lower(), f" under {family}"
        facts |= groups.gap_facts(side.scores, _SCORES[-1], f"{key}-", where)
        facts[f"{key}-changed"] = Fact(
            f"How many of the four curves differ{where}",
            str(side.changed[0].sum()),
            [str(count) for count in range(len(_SCORES) + 1)],
            told_by=[f"{key}-categories"],
        )
    names = {k: f"F{subscript(k)}, between {k - 1} and {k}" for k in _SCORES[1:]}
    return Frame(
        groups.controls(scene, choice(scene, "moved", names), slider(scene, "move")),
        [
            opening_question("If one step is harder for group B, which scores does that change?"),
            el("div.columns", *(side.column for side in sides.values())),
        ],
        [
            el("h3", "B's average minus A's, and where it comes from"),
            part("gaps", "The gap and its parts", table(["", *sides], rows, "tight")),
            sentence(
                each(say, scene.live("shift"), scene.live("slope"), *(x.changed for x in sides.values()))
            ),
            note(
                "Under Samejima a step only moves persons between its two neighbours. Under Rasch the other"
                " scores keep their proportions to those two, so they change too."
            ),
            in_technical_terms(
                "The part of the gap from the persons is impact, and the part from the item is DIF."
                " Rasch's dichotomization is adjacent, and Samejima's is cumulative."
            ),
        ],
        facts,
        caption="In group A θ has mean 0, and the item has a = 1 and steps −1.5, 0, 1.5. Both SDs are 1",
    )
