"""Rating items with one shared set of steps (RSM), beside the same items with their own (PCM)."""

from itertools import combinations, pairwise

import numpy as np

from irtcore import MODELS, Item
from irtcore.items.swaps import partial_credit_swaps

from ...live.nodes import Node, each, el
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import Axis, scores_axis
from ...plots.plot import column
from ...widgets.controls import setting
from ...widgets.tables import figure, note, sentence
from ...widgets.teaching import in_technical_terms, opening_question
from ...widgets.words import numbers
from ..item_lists import own_value
from .persons import (
    add_handles,
    at_places,
    axis_of,
    beyond_the_plots,
    curves_of,
    plot_with_persons,
    side_by_side,
)


def _column(scene: Scene, model: str, items: list[Item], chosen: int, colours: list[str]) -> Node:
    shared = MODELS[model].shared_steps
    grid, evaluated = curves_of(scene, items)
    curves = side_by_side([each_one.expected for each_one in evaluated])
    scores = plot_with_persons(
        scene, f"{model}-expected", "Average score at each level", scores_axis(0, 3), classes="tall"
    )
    ruler = plot_with_persons(
        scene,
        f"{model}-steps",
        "Each item's three steps",
        Axis(len(items) + 0.5, 0.5, tuple(range(1, len(items) + 1))),
    )
    for i, (item, colour) in enumerate(zip(items, colours, strict=True), 1):
        scores.curve(f"Item {i}", grid, curves[..., i - 1], colour)
        # Each step stands a little higher than the last, so that close steps do not cover each other.
        stairs = list(zip(np.moveaxis(item.locations, -1, 0), (i + 0.3, i, i - 0.3), strict=True))
        for start, end in pairwise(stairs):
            ruler.line(*start, *end, colour, "main")
        for k, (location, height) in enumerate(stairs, 1):
            drag = f"f{k}" if shared else f"item{i}f{k}" if i == chosen else ""
            ruler.badge(
                location,
                height,
                k,
                colour,
                drag=drag,
                does=None if shared else setting(item=i),
                name=f"Item {i}, threshold {k}",
            )
    scores.label_curves(
        range(1, len(items) + 1),
        grid,
        curves,
        colours,
        side_by_side([np.add(item.b, 0.8) for item in items]),
    )
    add_handles(scene, scores)
    title = el(
        "div.side-title",
        el("h2", "Shared steps" if shared else "Own steps"),
        note(MODELS[model].title),
    )
    return column(MODELS[model].title, title, scores, ruler)


def frame(scene: Scene, chosen: int, colours: list[str]) -> Frame:
    locations = [own_value(scene, "b", i) for i in range(len(colours))]
    shared = [Item(b=b, steps=scene.live("steps")) for b in locations]
    own = [Item(b=b, steps=scene.live(f"steps{i}")) for i, b in enumerate(locations, 1)]
    left, right = _column(scene, "rsm", shared, chosen, colours), _column(scene, "pcm", own, chosen, colours)
    pairs, reach = list(combinations(range(len(colours)), 2)), axis_of(scene.values).high
    # All pairs are solved at once, as one batch of shape (rows, 1, pairs).
    thresholds = np.stack(np.broadcast_arrays(*(item.locations for item in own)), axis=-2)
    swaps = partial_credit_swaps(*(Item(steps=thresholds[..., side, :]) for side in np.transpose(pairs)))
    # The pair to speak of is the first that swaps in the plot, or else the first that swaps at all.
    named = (np.isfinite(swaps).any(axis=-1) * 1 + (np.abs(swaps) <= reach).any(axis=-1)).argmax(axis=-1)

    def say(pair: int, places: list[float]) -> str:
        (i, j), where = pairs[pair], at_places(places, reach)
        found = (
            f"items {i + 1} and {j + 1} change order {where}"
            if where
            else "items may change order, though these do not"
        )
        return (
            "With shared steps the curves never cross, so the items keep their order for everyone."
            f" With their own steps {found}."
        )

    logits = own[0].at(scene.live("theta")[:, 0]).logits("adjacent")[..., 0]
    gap = np.abs(logits[:, 1] - logits[:, 0])
    asked = "Whether curves cross when items have their own steps"
    crosses = "yes" if np.isfinite(swaps[0]).any() else "no"
    return Frame(
        [],
        [
            opening_question("Is the same rating item the easiest for everyone?"),
            el("div.columns", left, right),
        ],
        [
            sentence(each(say, named, swaps[np.arange(len(swaps)), 0, named[:, 0]])),
            note("Each item is scored 0 to 3. At step 1 the scores 0 and 1 are equally likely, and so on."),
            figure(
                "Gap between the persons, in logits",
                numbers(gap),
                id="gap-between-the-persons-in-logits-value",
            ),
            note("It is the same at every step of every item, on both sides."),
            beyond_the_plots(scene),
            in_technical_terms(
                "Both sides are Rasch models. The curves are the items' IRFs."
                " The steps are their Andrich thresholds, which lie at b + F."
            ),
        ],
        {"own-cross": Fact(asked, crosses, ["yes", "no"], told_by=["pcm-expected"])},
        caption="These rating items have slopes of 1 and no guessing",
    )
