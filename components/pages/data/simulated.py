"""Simulated responses: the examples, and those from the user's own item or bank."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from irtcore import (
    MODELS,
    Bank,
    InputError,
    Item,
    NominalItem,
    Population,
    compare_rest_scores,
    make_item,
    simulate_responses,
)
from irtcore.columns import Column, Table
from irtcore.files.responses.opening import open_responses
from irtcore.fitting.simulation import plant
from irtcore.numerals import quoted, write_number
from irtcore.progress import Progress, quietly, stage
from irtcore.scoring.responses import Responses

from ...live.documents import mark_of
from ...live.hosting import IN_BROWSER
from ...live.links import read_link
from ...live.scene import Scene
from ...widgets.files import Answers
from ...widgets.words import listed
from ..bank.state import BANK
from ..item import page as item_page
from ..item_parts.shown_item import disorder
from . import choice_example, class_example, groups_example
from .document import Comparison, OpenAnalysis, Recipe, Source
from .summarising import summarise
from .upgrading import load

SOURCES = {
    "choice": "Example: multiple choice",
    "ratings": "Example: graded ratings",
    "rasch": "Example: a Rasch test",
    "groups": "Example: two groups",
    "bank": "The open bank",
    "item": "Ten items like yours",
}
FAULTS = {
    "none": "No fault",
    "guessing": "Guessing",
    "carelessness": "Carelessness",
    "slopes": "Unequal slopes",
}
ORIGIN = "Simulated with seed"
ENTRANCE_TEST = "entrance-test"
READY_MADE = Path(__file__).with_name("entrance-test.json")
"""The static site's build puts its analysis here."""
_ENTRANCE_TEST_SLOPES = {1: 2, 2: 4, 3: 3, 6: 2, 8: 4, 10: 5}
_ENTRANCE_TEST_TRIPLES = [(1, 6, 10), (1, 2, 3), (1, 6, 8)]


def _numbered(items: Sequence[Item | NominalItem]) -> Bank:
    return Bank({f"Item {i}": item for i, item in enumerate(items, 1)})


def _ratings() -> Bank:
    slopes, locations = [1.6, 2.1, 1.0, 1.9, 1.3, 2.4, 1.5, 0.9], [0, -0.6, 0.5, 0.2, -0.3, 0.7, -0.9, 0.3]
    return _numbered(
        [
            make_item("grm", a=a, b=b, steps=[-1.6, -0.5, 0.5, 1.6], lowest_score=1)
            for a, b in zip(slopes, locations, strict=True)
        ]
    )


class Order(NamedTuple):
    """What to simulate. Written out, it is how a link names the result."""

    source: str = "ratings"
    fault: str = "none"
    persons: int = 1000
    seed: int = 1
    item: str = ""
    """The Item page's query, for the source "item"."""

    @classmethod
    def of(cls, scene: Scene) -> "Order":
        item = scene["from"] if scene["source"] == "item" else ""
        return cls(scene["source"], scene["fault"], scene["persons"], scene["seed"], item)

    @property
    def name(self) -> str:
        """Its name in a link, which is empty if it takes the user's own bank."""
        return "" if self.source == "bank" else ",".join(map(str, self)).rstrip(",")


def example_in_the_form(scene: Scene) -> str:
    """The example that the form is set to, as by a typed link that names no data."""
    order = Order.of(scene)
    return order.name if order != Order() and order.source != "item" else ""


def _bank_of(scene: Scene, order: Order) -> Bank:
    if order.source == "bank":
        return scene.document(BANK).current
    if order.source == "item":
        theirs, _ = read_link(item_page.PAGE, order.item)
        reading = item_page.shown_item(theirs, MODELS[theirs["model"]])
        if reading.impossible.any():
            raise InputError(
                f"{disorder(theirs['a'])}, so nobody can answer that item. Mend it on the Item page."
            )
        item = reading.item.take((0, 0))
        shifts = [0, *np.linspace(-1.5, 1.5, 10)[:-1].round(2)]
        return _numbered(
            [item.replace(b=item.b + shift) if isinstance(item, Item) else item for shift in shifts]
        )
    if order.source == "choice":
        return choice_example.bank()
    if order.source == "groups":
        return groups_example.bank()
    if order.source == "ratings":
        return _ratings()
    return _numbered([make_item("rasch", b=b) for b in np.linspace(-1.5, 1.5, 20)])


def _drawn(recipe: Recipe, progress: Progress) -> Responses:
    bank = Bank.from_dict(recipe.bank)
    if recipe.has_groups:
        return groups_example.drawn(bank, recipe.persons, recipe.seed)
    return simulate_responses(
        bank, recipe.persons, recipe.seed, mean=recipe.mean, sd=recipe.sd, progress=progress
    )


def table_of(recipe: Recipe, progress: Progress) -> Table:
    """The simulated responses as a file would hold them, so that they can be read in other ways."""
    responses = _drawn(recipe, progress)
    rows = np.arange(1, recipe.persons + 1)
    written = [choice_example.OPTIONS[int(x)] if recipe.key else write_number(x) for x in responses.codes]
    answers = class_example.with_blanks(responses.answers) if recipe.is_a_class else responses.answers
    columns = [class_example.pupils(rows)] if recipe.is_a_class else []
    columns += [
        Column.of(name, own, [*written, ""], rows)
        for name, own in zip(responses.items, answers.T, strict=True)
    ]
    if groups := responses.groups:
        columns.append(Column.of(groups.title, groups.members, groups.names, rows))
    return Table(columns, rows)


def keywords_of(recipe: Recipe, items: Sequence[str]) -> Answers:
    """The keywords that read a simulated table, in which every code is an answer."""
    others = {"key": dict(recipe.key), "group": groups_example.COLUMN * recipe.has_groups}
    others |= {"id": class_example.ID, "blanks": "wrong"} if recipe.is_a_class else {}
    return {"items": list(items), "stray_codes": "answers"} | {name: x for name, x in others.items() if x}


def responses_of(recipe: Recipe, progress: Progress) -> Responses:
    if not recipe.key:
        return _drawn(recipe, progress)
    table = table_of(recipe, progress)
    return open_responses(table, keywords_of(recipe, list(recipe.key)))[0]


def _simulate(
    recipe: Recipe, name: str, title: str, notes: list[str], progress: Progress
) -> tuple[OpenAnalysis, Responses]:
    responses = responses_of(recipe, stage(progress, 0, 0.15))
    source = Source(recipe=recipe, example=name, mark=mark_of(name or asdict(recipe)))
    rest = stage(progress, 0.15, 1)
    analysis = summarise(responses, f"{title} (simulated)", source, rest, always_scan=name == ENTRANCE_TEST)
    how = f"{ORIGIN} {recipe.seed}, from a normal θ with {Population(recipe.mean, recipe.sd)}."
    return replace(analysis, notes=[" ".join([how, *notes]), *analysis.notes]), responses


def _fill(order: Order, bank: Bank, progress: Progress) -> OpenAnalysis:
    notes = ["The true model is Samejima's graded response model."] * (order[:2] == Order()[:2])
    notes += [choice_example.NOTE] * (order.source == "choice")
    notes += [groups_example.NOTE] * (has_groups := order.source == "groups")
    if order.fault != "none":
        bank, names = plant(bank, order.fault)
        notes.append(f"{FAULTS[order.fault]} planted in {listed(names) or 'no item'}.")
    title = SOURCES[order.source].removeprefix("Example: ")
    key, population = choice_example.KEY if order.source == "choice" else {}, bank.population
    recipe = Recipe(
        bank.to_dict(), order.persons, order.seed, population.sd, population.mean, key, has_groups
    )
    return _simulate(recipe, order.name, title[0].upper() + title[1:], notes, progress)[0]


def from_form(scene: Scene, progress: Progress) -> OpenAnalysis:
    order = Order.of(scene)
    return _fill(order, _bank_of(scene, order), progress)


def named(scene: Scene, name: str, progress: Progress) -> OpenAnalysis:
    """The example that a link names. Its parts have the limits of the form's fields."""
    if name == ENTRANCE_TEST:
        return entrance_test(progress)
    if name == class_example.NAME:
        return _a_class(progress)
    try:
        for key, text in zip_longest(
            ("source", "fault", "persons", "seed", "from"), name.split(",", 4), fillvalue=""
        ):
            scene = scene.set(key, text)
        if not Order.of(scene).name:
            raise InputError("No link holds a bank.")
    except InputError as error:
        raise InputError(f"The link asks for the data {quoted(name)}, which is no example. {error}") from None
    return from_form(scene, progress)


@cache
def example() -> OpenAnalysis:
    return _fill(Order(), _ratings(), quietly)


def _a_class(progress: Progress) -> OpenAnalysis:
    bank, key = class_example.bank().to_dict(), class_example.KEY
    recipe = Recipe(bank, class_example.PUPILS, class_example.SEED, 1.0, key=key, is_a_class=True)
    return _simulate(recipe, class_example.NAME, class_example.TITLE, [class_example.NOTE], progress)[0]


def entrance_test(progress: Progress) -> OpenAnalysis:
    """An example to the design of Zwitser and Maris (2013), whose own data are not public."""
    if IN_BROWSER:
        return load(json.loads(READY_MADE.read_bytes()))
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
    recipe = Recipe(bank.to_dict(), 125_000, 2013, 0.35)
    analysis, responses = _simulate(recipe, ENTRANCE_TEST, "An entrance test", notes, progress)
    contrasts = [
        Comparison(
            compare_rest_scores(responses, [f"Item {i}" for i in triple], (1, 1, 0), (0, 0, 1)),
            f"Slopes {', '.join(str(slopes[i - 1]) for i in triple)}",
        )
        for triple in _ENTRANCE_TEST_TRIPLES
    ]
    return replace(
        analysis, trials={x: replace(own, contrasts=contrasts) for x, own in analysis.trials.items()}
    )
