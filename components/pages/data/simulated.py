"""Simulated responses: the examples, and those from the user's own item or bank."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from irtcore import MODELS, Bank, InputError, Item, compare_rest_scores, make_item, simulate_responses
from irtcore.fitting.simulation import plant
from irtcore.progress import Progress, quietly
from irtcore.scoring.responses import Responses

from ...live.links import read_link
from ...live.scene import Scene
from ...widgets.words import listed
from ..bank.state import BANK
from ..item import page as item_page
from .analysis import Analysis, analyse, stage, stored_contrast

SOURCES = {
    "ratings": "Example: graded ratings",
    "rasch": "Example: a Rasch test",
    "bank": "The open bank",
    "item": "Ten items like yours",
}
FAULTS = {
    "none": "No fault",
    "guessing": "Guessing",
    "carelessness": "Carelessness",
    "slopes": "Unequal slopes",
}
_ENTRANCE_TEST_SLOPES = {1: 2, 2: 4, 3: 3, 6: 2, 8: 4, 10: 5}
_ENTRANCE_TEST_TRIPLES = [(1, 6, 10), (1, 2, 3), (1, 6, 8)]


def _numbered(items: list[Any]) -> Bank:
    return Bank({f"Item {i}": item for i, item in enumerate(items, 1)})


def _ratings() -> Bank:
    slopes, locations = [1.6, 2.1, 1.0, 1.9, 1.3, 2.4, 1.5, 0.9], [0, -0.6, 0.5, 0.2, -0.3, 0.7, -0.9, 0.3]
    return _numbered(
        [
            make_item("grm", a=a, b=b, steps=[-1.6, -0.5, 0.5, 1.6], lowest_score=1)
            for a, b in zip(slopes, locations, strict=True)
        ]
    )


def _bank_of(scene: Scene) -> Bank:
    if scene["source"] == "bank":
        return scene.document(BANK).current
    if scene["source"] == "item":
        theirs, _ = read_link(item_page.PAGE, scene["from"])
        reading = item_page.shown_item(theirs, MODELS[theirs["model"]])
        if reading.impossible.any():
            raise InputError(
                "That item's steps are out of order, so nobody can answer it. Mend it on the Item page."
            )
        item = reading.item.take((0, 0))
        shifts = [0, *np.linspace(-1.5, 1.5, 10)[:-1].round(2)]
        return _numbered(
            [item.replace(b=item.b + shift) if isinstance(item, Item) else item for shift in shifts]
        )
    return (
        _ratings()
        if scene["source"] == "ratings"
        else _numbered([make_item("rasch", b=b) for b in np.linspace(-1.5, 1.5, 20)])
    )


def responses_of(recipe: Mapping[str, Any], progress: Progress) -> Responses:
    return simulate_responses(
        Bank.from_dict(recipe["bank"]), recipe["persons"], recipe["seed"], sd=recipe["sd"], progress=progress
    )


def _simulate(
    bank: Bank,
    persons: int,
    seed: int,
    sd: float,
    title: str,
    notes: list[str],
    progress: Progress,
    **options: Any,
) -> tuple[Analysis, Responses]:
    recipe = {"bank": bank.to_dict(), "persons": persons, "seed": seed, "sd": sd}
    responses = responses_of(recipe, stage(progress, 0, 0.15))
    analysis = analyse(
        responses, f"{title} (simulated)", {"recipe": recipe}, stage(progress, 0.15, 1), **options
    )
    analysis["notes"][:0] = [
        f"Simulated with seed {seed}, from a normal θ with standard deviation {sd:g}.",
        *notes,
    ]
    return analysis, responses


def from_scene(scene: Scene, progress: Progress) -> Analysis:
    bank, notes = _bank_of(scene), []
    if scene["fault"] != "none":
        bank, names = plant(bank, scene["fault"])
        notes.append(f"{FAULTS[scene['fault']]} planted in {listed(names) or 'no item'}.")
    title = SOURCES[scene["source"]].removeprefix("Example: ")
    return _simulate(
        bank, scene["persons"], scene["seed"], 1.0, title[0].upper() + title[1:], notes, progress
    )[0]


@cache
def example() -> Analysis:
    return _simulate(
        _ratings(),
        1000,
        1,
        1.0,
        "Graded ratings",
        ["The true model is Samejima's graded response model."],
        quietly,
    )[0]


def entrance_test(progress: Progress) -> Analysis:
    """The design of Zwitser and Maris (2013), whose own data are not public."""
    random = np.random.default_rng(2013)
    slopes = [
        _ENTRANCE_TEST_SLOPES.get(i, drawn) for i, drawn in enumerate(random.integers(2, 6, 120).tolist(), 1)
    ]
    locations = random.normal(0, 0.25, 120).round(2)
    bank = _numbered([make_item("2pl", a=a, b=b) for a, b in zip(slopes, locations, strict=True)])
    notes = [
        "Whole-number (OPLM) slopes:"
        f" {listed(f'item {i} has {a}' for i, a in _ENTRANCE_TEST_SLOPES.items())}."
    ]
    analysis, responses = _simulate(
        bank, 125_000, 2013, 0.35, "An entrance test", notes, progress, always_scan=True
    )
    for triple in _ENTRANCE_TEST_TRIPLES:
        found = compare_rest_scores(responses, [f"Item {i}" for i in triple], (1, 1, 0), (0, 0, 1))
        analysis["contrasts"].append(
            stored_contrast(found) | {"label": f"Slopes {', '.join(str(slopes[i - 1]) for i in triple)}"}
        )
    return analysis
