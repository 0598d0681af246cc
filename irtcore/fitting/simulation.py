"""Seeded responses from a bank, with faults planted on request."""

from collections.abc import Callable, Mapping

import numpy as np

from ..arrays import Parameter
from ..errors import InputError
from ..items.curves import BaseItem
from ..items.item import Item
from ..limits import MOST_CELLS, MOST_ITEMS_FITTED, MOST_PERSONS
from ..progress import Progress, quietly
from ..scoring.bank import Bank
from ..scoring.responses import Responses
from ..scoring.usable import usable

FAULTS: dict[str, Callable[[Item, int], dict[str, Parameter]]] = {
    "guessing": lambda item, turn: {"c": np.minimum(item.c + 0.25, item.d - 0.05)},
    "carelessness": lambda item, turn: {"d": np.maximum(item.d - 0.2, item.c + 0.05)},
    "slopes": lambda item, turn: {"a": item.a * (0.4 if turn % 2 else 2)},
}


def plant(bank: Bank, fault: str) -> tuple[Bank, list[str]]:
    """The bank with a fault in every fourth item from the second on, and those items' names."""
    if fault not in FAULTS:
        raise InputError(f"There is no fault {fault!r}. Choose from {', '.join(FAULTS)}.")
    items = {name: item for name in bank.names[1::4] if isinstance(item := bank[name], Item)}
    faulty = {
        name: item.replace(**FAULTS[fault](item, turn)) for turn, (name, item) in enumerate(items.items())
    }
    return bank.edited(faulty), list(items)


def simulate_responses(
    bank: Mapping[str, BaseItem],
    persons: int,
    seed: int | None = None,
    *,
    mean: float = 0.0,
    sd: float = 1.0,
    progress: Progress = quietly,
) -> Responses:
    """The answers of so many `persons` with θ ~ N(mean, sd²) to `bank`, in each item's `codes`.

    The same `seed` gives the same answers. Items to which all give the same answer are left out.

    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> simulate_responses(bank, 500, seed=1)
    <Responses: 500 persons, 4 items, codes [0, 1]>
    """
    if not 2 <= len(bank) <= MOST_ITEMS_FITTED or not 2 <= persons <= min(
        MOST_PERSONS, MOST_CELLS // len(bank)
    ):
        raise InputError(
            f"A simulation takes 2 to {MOST_ITEMS_FITTED} items, 2 to {MOST_PERSONS:,} persons and at most"
            f" {MOST_CELLS:,} answers."
        )
    random = np.random.default_rng(seed)
    theta = random.normal(mean, sd, persons)
    categories, codes = np.empty((persons, len(bank)), np.int8), {}
    for i, (name, item) in enumerate(bank.items()):
        categories[:, i], codes[name] = item.simulate(theta, random), item.codes
        progress((i + 1) / len(bank), "Simulating")
    return usable(Responses.from_categories(categories, codes))
