"""Seeded responses from a bank, with faults planted on request."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..errors import InputError
from ..items.item import Item
from ..limits import MOST_CELLS, MOST_ITEMS_FITTED, MOST_PERSONS
from ..progress import Progress, quietly
from ..scoring.bank import Bank
from ..scoring.responses import Responses, usable

FAULTS: dict[str, Callable[[Item, int], dict[str, float]]] = {
    "guessing": lambda item, turn: {"c": min(item.c + 0.25, item.d - 0.05)},
    "carelessness": lambda item, turn: {"d": max(item.d - 0.2, item.c + 0.05)},
    "slopes": lambda item, turn: {"a": item.a * (0.4 if turn % 2 else 2)},
}


def plant(bank: Bank, fault: str) -> tuple[Bank, list[str]]:
    """The bank with a fault in every fourth item from the second on, and those items' names."""
    if fault not in FAULTS:
        raise InputError(f"There is no fault {fault!r}. Choose from {', '.join(FAULTS)}.")
    names = [name for name in bank.names[1::4] if isinstance(bank[name], Item)]
    return bank.edited(
        {name: bank[name].replace(**FAULTS[fault](bank[name], turn)) for turn, name in enumerate(names)}
    ), names


def simulate_responses(
    bank: Mapping[str, Any],
    persons: int,
    seed: int | None = None,
    *,
    sd: float = 1.0,
    progress: Progress = quietly,
) -> Responses:
    """Answers of persons with θ ~ N(0, sd²). Items to which all give the same answer are left out."""
    if not 2 <= len(bank) <= MOST_ITEMS_FITTED or not 2 <= persons <= min(
        MOST_PERSONS, MOST_CELLS // len(bank)
    ):
        raise InputError(
            f"A simulation takes 2 to {MOST_ITEMS_FITTED} items, 2 to {MOST_PERSONS:,} persons and at most"
            f" {MOST_CELLS:,} answers."
        )
    random = np.random.default_rng(seed)
    theta = random.normal(0, sd, persons)
    items = list(bank.values())
    codes = sorted({item.lowest_score + k for item in items for k in range(item.n_categories)})
    answers = np.empty((persons, len(items)), np.int8)
    for i, item in enumerate(items):
        answers[:, i] = item.simulate(theta, random) + codes.index(item.lowest_score)
        progress((i + 1) / len(items), "Simulating")
    return usable(Responses(answers, codes, list(bank)))
