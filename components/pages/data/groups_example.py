"""Ratings from two groups, with impact and three planted kinds of DIF."""

from dataclasses import replace

import numpy as np

from irtcore import Bank, Item, make_item
from irtcore.items.curves import BaseItem
from irtcore.scoring.responses import Groups, Responses
from irtcore.scoring.usable import usable

COLUMN, _NAMES, _IMPACT = "Group", ("Group A", "Group B"), -0.6
NOTE = (
    "That is Group A. In Group B the mean is 0.6 lower, and three items work differently: Item 3 is harder,"
    " the first boundary of Item 7 is harder, and Item 12 is flatter."
)


def bank() -> Bank:
    slopes = [1.5, 1.2, 1.8, 1.4, 2.0, 1.1, 1.9, 1.6, 1.3, 1.7, 1.5, 2.4]
    locations = [-0.8, 0.4, -0.4, 0.1, -0.2, 0.6, 0.0, -0.6, 0.3, -1.0, 0.5, -0.5]
    return Bank(
        {
            f"Item {i}": make_item("grm", a=a, b=b, steps=[-1.3, 0, 1.3], lowest_score=1)
            for i, (a, b) in enumerate(zip(slopes, locations, strict=True), 1)
        }
    )


def _for_group_b(name: str, item: BaseItem) -> BaseItem:
    assert isinstance(item, Item)
    return {
        "Item 3": item.replace(b=item.b + 0.7),
        "Item 7": item.replace(steps=item.steps + np.array([0.8, 0, 0])),
        "Item 12": item.replace(a=item.a * 0.3, steps=item.steps * 2),
    }.get(name, item)


def drawn(items: Bank, persons: int, seed: int) -> Responses:
    """The first half of the persons are group A."""
    random, members = np.random.default_rng(seed), 2 * np.arange(persons) // persons
    theta = random.normal(_IMPACT * members)
    columns = [
        np.where(members, _for_group_b(name, item).simulate(theta, random), item.simulate(theta, random))
        for name, item in items.items()
    ]
    responses = Responses.from_categories(np.array(columns).T, {x: own.codes for x, own in items.items()})
    return usable(replace(responses, groups=Groups(COLUMN, _NAMES, members)))
