"""Rating items with one shared set of steps (RSM), beside the same items with their own (PCM)."""

from itertools import combinations

import numpy as np

from irtcore import MODELS, Item
from irtcore.items.features import crossings

from ...live.nodes import Node, each, el
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import Axis, scores_axis, theta_axis
from ...plots.plot import column
from ...widgets.controls import setting
from ...widgets.tables import figure, note, sentence
from ...widgets.words import number, numbers
from ..item_lists import own_value
from .persons import plot_with_persons

_GRID = theta_axis().grid


def _column(
    scene: Scene, model: str, items: list[Item], chosen: int, colours: list[str]
) -> tuple[Node, np.ndarray]:
    shared = MODELS[model].shared_steps
    curves = np.stack(np.broadcast_arrays(*(item.expected(_GRID) for item in items)), axis=-1)
    scores = plot_with_persons(
        scene, f"{model}-expected", "Expected score (IRF)", scores_axis(0, 3), classes="tall"
    )
    ruler = plot_with_persons(
        scene,
        f"{model}-steps",
        "Andrich thresholds, b + F",
        Axis(len(items) + 0.5, 0.5, tuple(range(1, len(items) + 1))),
        handles=False,
    )
    for i, (item, colour) in enumerate(zip(items, colours, strict=True), 1):
        scores.curve(f"Item {i}", _GRID, curves[..., i - 1], colour)
        ruler.line(item.locations.min(axis=-1), i, item.locations.max(axis=-1), i, colour, "main")
        for k, location in enumerate(np.moveaxis(item.locations, -1, 0), 1):
            drag = f"f{k}" if shared else f"item{i}f{k}" if i == chosen else ""
            ruler.badge(
                location,
                i,
                k,
                colour,
                drag=drag,
                does=None if shared else setting(item=i),
                name=f"Item {i}, threshold {k}",
            )
    scores.label_curves(
        range(1, len(items) + 1),
        _GRID,
        curves,
        colours,
        np.stack(np.broadcast_arrays(*(item.b + 0.8 for item in items)), -1),
    )
    title = el(
        "div.side-title",
        el("h2", MODELS[model].title),
        note("One set of steps for all items" if shared else "Each item has steps of its own"),
    )
    return column(MODELS[model].title, title, scores, ruler), curves


def frame(scene: Scene, chosen: int, colours: list[str]) -> Frame:
    locations = [own_value(scene, "b", i) for i in range(len(colours))]
    shared = [Item(b=b, steps=scene.live("steps")) for b in locations]
    own = [Item(b=b, steps=scene.live(f"steps{i}")) for i, b in enumerate(locations, 1)]
    (left, _), (right, curves) = (
        _column(scene, "rsm", shared, chosen, colours),
        _column(scene, "pcm", own, chosen, colours),
    )
    pairs = list(combinations(range(len(colours)), 2))
    crossed = np.stack([crossings(_GRID, curves[..., i], curves[..., j])[:, :1] for i, j in pairs], axis=-1)

    def say(places: list[float]) -> str:
        swaps = [
            f"items {i + 1} and {j + 1} change order at θ = {number(x)}"
            for (i, j), x in zip(pairs, places, strict=True)
            if x == x
        ]
        return (
            "With shared steps the curves are one shape, shifted, and never cross."
            f" With their own steps {swaps[0] if swaps else 'they may, though these do not'}."
        )

    logits = own[0].at(np.moveaxis(scene.live("theta"), -1, 1)[..., 0]).logits("adjacent")[..., 0]
    gap = np.abs(logits[:, 1] - logits[:, 0])
    crosses = "yes" if np.isfinite(crossed[0]).any() else "no"
    return Frame(
        [],
        [el("div.columns", left, right)],
        [
            figure("Gap between the persons, in logits", numbers(gap)),
            note("It is the same at every boundary of every item, on both sides: both are Rasch models."),
            sentence(each(say, crossed)),
        ],
        {"own-cross": Fact("Whether curves cross when items have their own steps", crosses, ["yes", "no"])},
    )
