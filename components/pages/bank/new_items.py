"""An item to add to a bank, which is on the bank's scale and is answered as its other items are."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from irtcore import Bank, Item
from irtcore.items.curves import codes_of
from irtcore.scoring.stacks import Rule

T = TypeVar("T", bound=Hashable)


class Kind(NamedTuple):
    title: str
    start: Item


KINDS = {
    "2pl": Kind("Right or wrong", Item(a=1.5)),
    "3pl": Kind("Multiple choice", Item(a=1.5, c=0.2)),
    "gpcm": Kind("Partial credit", Item(steps=[-0.8, 0.8])),
    "grm": Kind("Graded", Item(a=1.5, steps=[-1.5, -0.5, 0.5, 1.5], dichotomization="cumulative")),
}


def _commonest(values: Iterable[T], otherwise: T) -> T:
    return next((value for value, _ in Counter(values).most_common(1)), otherwise)


def _of_most(values: Iterable[T], count: int, otherwise: T) -> T:
    """What more than half of `count` items have."""
    return next((value for value, times in Counter(values).items() if 2 * times > count), otherwise)


def new_item(bank: Bank, kind: str) -> Item:
    start = KINDS[kind].start
    ordered = [(positions, items) for positions, items in bank.stacks if isinstance(items, Item)]
    scales = (
        (D, items.ogive) for places, items in ordered for D in np.broadcast_to(items.D, places.shape).tolist()
    )
    D, ogive = _commonest(scales, (1.0, "logistic"))
    # Ratings start where the bank's ratings do, and right-or-wrong items where those do.
    kin = [
        (places, items) for places, items in ordered if (items.n_categories > 2) == (start.n_categories > 2)
    ]
    lowest = _commonest((items.lowest_score for places, items in kin for _ in places), 0)
    slopes = [
        np.broadcast_to(items.a * items.D / D, places.shape)
        for places, items in kin
        if items.ogive == ogive and (start.n_categories == 2 or items.rule is start.rule)
    ]
    usual = round(float(np.median(np.abs(np.concatenate(slopes)))), 2) if slopes else 0
    alike = [
        bank.names[place]
        for places, items in kin
        if (items.n_categories, items.lowest_score) == (start.n_categories, lowest)
        for place in places
    ]
    labels = [bank.labels.get(name, ()) for name in alike if not bank.rules.get(name, Rule()).subtract_from]
    # The codes of a reversed item run downwards.
    downward = {own for own in set(labels) if codes_of(own, lowest, start.n_categories)[0] > lowest}
    forward = [own for own in labels if own not in downward]
    return start.replace(
        a=usual or start.a, D=D, ogive=ogive, lowest_score=lowest, labels=_of_most(forward, len(forward), ())
    )


def usual_rule(bank: Bank) -> Rule:
    """What most items take for no answer, and for an empty cell."""
    rules = (Rule(missing=x.missing, blanks_are_wrong=x.blanks_are_wrong) for x in bank.rules.values())
    return _of_most(rules, len(bank), Rule())


def title_of(bank: Bank, kind: str) -> str:
    codes = new_item(bank, kind).codes
    return KINDS[kind].title + f", {codes[0]} to {codes[-1]}" * (len(codes) > 2)
