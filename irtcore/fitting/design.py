"""Who belongs to which population, and which populations and items share a scale."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, rows_of_each
from ..limits import MOST_GROUPS
from ..scoring.responses import Responses
from .booklets import FEWEST_PERSONS, find_booklets, linked_sets
from .given_items import GivenItems

OTHERS = "all others"


class Design(NamedTuple):
    members: Array
    """For each person who gave an answer, a population."""
    named: dict[str, Array]
    """For each group and booklet, how many of its persons are in each population."""
    links: Array
    """For each item, a number that it shares with the items that persons link it to."""
    item_scales: Array
    population_scales: Array
    """Likewise, but one population also holds together all the items that it took."""
    given: GivenItems


def _pooled(members: Array) -> tuple[Array, Array]:
    """Numbers from 0, with one last number for all who have none or too few fellows; and the old numbers."""
    sizes = np.bincount(members + 1)[1:]
    kept = np.flatnonzero(sizes >= FEWEST_PERSONS)
    numbers = np.full(len(sizes) + 1, len(kept))
    numbers[kept] = range(len(kept))
    return numbers[members], kept


def _groups(responses: Responses) -> tuple[Array, list[str]]:
    if responses.groups is None:
        return np.zeros(responses.answered.sum(), int), [""]
    members, kept = _pooled(responses.groups.members[responses.answered].astype(int))
    names = [responses.groups.names[i] for i in kept]
    others = OTHERS if OTHERS not in names else f"{OTHERS} ({responses.groups.title})"
    return members, [*names, others][: members.max() + 1] if members.any() else [""]


def _crossed(groups: Array, booklets: Array) -> Array:
    """A population for each booklet in each group. A group's rare booklets join its most common one."""
    table = np.zeros((groups.max() + 1, booklets.max() + 1), int)
    np.add.at(table, (groups, booklets), 1)
    cells = np.arange(table.size).reshape(table.shape)
    cells = np.where(table >= FEWEST_PERSONS, cells, (cells[:, 0] + table.argmax(axis=1))[:, None])
    kept = np.unique(cells)
    return np.searchsorted(kept, cells)[groups, booklets] if len(kept) <= MOST_GROUPS else groups


def _taken(rates: Array) -> Array:
    """The items of each booklet. Stray answers link nothing, and every item is in some booklet."""
    return (rates > 0.2) | (rates == rates.max(axis=0))


def design_of(responses: Responses) -> Design:
    categories = responses.categories.compress(responses.answered, axis=0)
    given = GivenItems.of(categories)
    (groups, names), booklets = _groups(responses), find_booklets(categories, given)
    members = _crossed(groups, booklets) if booklets.any() else groups
    count = members.max() + 1
    named = {name: np.bincount(members[groups == g], minlength=count) for g, name in enumerate(names)}
    if count > len(names):
        named.pop("", None)
        for number, persons in enumerate(rows_of_each(booklets), 1):
            named.setdefault(f"booklet {number}", np.bincount(members[persons], minlength=count))
    taken = _taken(given.rates(rows_of_each(booklets))) if booklets.any() else given.sets
    links = linked_sets(taken)
    if not links.any():
        return Design(members, named, links, links, np.zeros(count, int), given)
    own_link = links[taken.argmax(axis=1)][booklets if booklets.any() else given.places]
    spanned = np.zeros((count, links.max() + 1), int)
    np.add.at(spanned, (members, own_link), 1)
    scales = linked_sets(_taken(spanned / spanned.sum(axis=1, keepdims=True)))
    return Design(members, named, links, scales[links], scales[spanned.argmax(axis=1)], given)
