"""Responses made ready for fitting, once for all the fits that read them in the same way."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Array, rows_of_each, some_rows
from ..items.models import Model
from ..items.nominal import NominalItem
from ..numerals import write_number
from ..scoring.coding import BLANK
from ..scoring.likelihood import Likelihoods
from ..scoring.responses import NO_ANSWER, Responses, places_among
from ..scoring.stacks import Rule
from ..threads import by_block
from .design import Design, design_of
from .sum_groups import SumGroups, sum_groups

_USUAL_CHANCE = 0.2
_Coded = tuple[Array, list[list[float]], list[list[str]]]


class Patterns(NamedTuple):
    """The different rows of answers within each population."""

    data: Likelihoods
    members: Array
    times: Array
    places: Array
    """Each person's row."""


@dataclass(frozen=True, eq=False)
class Answers:
    data: Likelihoods
    """The answers of the persons who gave any."""
    codes: list[list[float]]
    labels: list[list[str]]
    """For each item, one for each category. An option's code is the score that the key gives it."""
    chances: Array
    """For each item, how often a blind guess is right."""
    design: Design

    @cached_property
    def patterns(self) -> Patterns | None:
        """The patterns, or None unless many persons answered alike, as in a short test."""
        sizes, members = np.diff(self.data.starts).tolist(), self.design.members
        if math.prod(size + 1 for size in sizes) * (int(members.max()) + 1) >= 2**63:
            return None
        numbers = members.astype(np.int64)
        for size, column in zip(sizes, self.data.categories.T, strict=True):
            numbers = numbers * (size + 1) + column + 1
        _, rows, places, times = np.unique_all(numbers)
        if len(rows) > 0.7 * len(numbers):
            return None
        return Patterns(self.data.only(rows), members[rows], times, places)

    @cached_property
    def by_sum(self) -> SumGroups | None:
        """The groups of equal sums, or None unless many persons have the same items and the same sum."""
        return sum_groups(self.data, self.design.given, self.design.members)

    @cached_property
    def by_item(self) -> Array:
        """The categories with a row for each item, which is read many times faster than a column."""
        return np.hstack([*by_block(lambda rows: self.data.categories[rows].T.copy(), self.data.categories)])

    @cached_property
    def totals(self) -> Array:
        """How many persons chose each category of each item."""
        sizes = np.diff(self.data.starts).tolist()
        counts = (
            np.count_nonzero(own == k)
            for own, size in zip(self.by_item, sizes, strict=True)
            for k in range(size)
        )
        return np.fromiter(counts, float)

    @cached_property
    def rates(self) -> Array:
        """For each population (rows), the share who answered each item."""
        return self.design.given.rates(rows_of_each(self.design.members))

    @property
    def has_rare_ones(self) -> bool:
        """Whether some answer was given by one person in a thousand or fewer."""
        return bool(self.totals.min() <= 1e-3 * len(self.design.members))

    @cached_property
    def ranks(self) -> Array:
        """For each category of each item, how many of the item's codes lie below its own."""
        return np.array([sum(x < code for x in set(own)) for own in self.codes for code in own])

    @cached_property
    def rough_slopes(self) -> Array:
        """Slopes from item-rest correlations, so that a reverse-keyed item starts on its own side."""
        sample = self.data.categories[some_rows(len(self.data.categories), 4000)]
        given = sample > NO_ANSWER
        deviations = self.ranks.astype(float).take(self.data.starts[:-1] + sample)
        deviations -= np.einsum("ni,ni->i", deviations, given) / given.sum(axis=0).clip(1)
        deviations *= given
        sums, own = deviations.sum(axis=1), np.einsum("ni,ni->i", deviations, deviations)
        products = sums @ deviations - own
        others = sums @ sums - 2 * products - own
        r = products / np.sqrt(own * others.clip(0) + 1e-9)
        return np.where(r < 0, -1, 1) * (2.5 * np.abs(r)).clip(0.3, 2)


def _labels(responses: Responses, codes: list[list[float]]) -> list[list[str]]:
    plain = dict(zip(responses.codes, map(write_number, responses.codes), strict=True))
    return [
        responses.labels_of(name, own)
        if name in responses.labels or name in responses.recodings
        else [plain[code] for code in own]
        for name, own in zip(responses.items, codes, strict=True)
    ]


def _by_own_codes(responses: Responses) -> _Coded:
    return responses.categories, responses.used_codes, _labels(responses, responses.used_codes)


def _by_shared_codes(responses: Responses) -> _Coded:
    """The answers on the scale that all items share, of which an item may lack a code."""
    shared = sorted(set().union(*responses.used_codes))
    places, codes = places_among(shared, responses.codes).astype(np.int8), [shared] * len(responses.items)
    return places[responses.answers], codes, _labels(responses, codes)


def _by_options(responses: Responses) -> _Coded:
    """The options that somebody chose, for the items that were scored by a key."""
    scored, codes, labels = _by_own_codes(responses)
    categories, codes = scored.copy(), list(codes)
    for i, name in enumerate(responses.items):
        if chosen := responses.chosen.get(name):
            given, options = scored[:, i] > NO_ANSWER, [BLANK, *chosen.options]
            picks = chosen.picks[given].astype(int) + 1
            scores = np.full(len(options), NO_ANSWER)
            scores[picks] = scored[given, i]
            used = np.flatnonzero(scores > NO_ANSWER)
            categories[given, i] = np.searchsorted(used, picks)
            codes[i], labels[i] = [codes[i][k] for k in scores[used]], [options[k] for k in used]
    return categories, codes, labels


def _chance(responses: Responses, name: str) -> float:
    chosen = responses.chosen.get(name)
    return min(0.5, max(1, len(chosen.key)) / len(chosen.options)) if chosen else _USUAL_CHANCE


def rules_for(responses: Responses, model: Model, answers: Answers) -> dict[str, Rule]:
    """How a fitted bank reads other persons' answers. Items that take the options need no key."""
    rules = responses.rules
    for name, labels in zip(responses.items, answers.labels, strict=True):
        if model.item_type is NominalItem and name in responses.chosen:
            rules[name] = Rule(missing=rules[name].missing, blanks_are_wrong=labels[0] == BLANK)
    return rules


_PREPARED: WeakKeyDictionary[Responses, dict[Callable[[Responses], _Coded], Answers]] = WeakKeyDictionary()


def answers_for(responses: Responses, model: Model) -> Answers:
    coding = _by_own_codes
    if model.item_type is NominalItem and responses.chosen:
        coding = _by_options
    elif model.shared_steps and any(own != responses.used_codes[0] for own in responses.used_codes):
        coding = _by_shared_codes
    known = _PREPARED.setdefault(responses, {})
    if coding not in known:
        categories, codes, labels = coding(responses)
        chances = np.array([_chance(responses, name) for name in responses.items])
        design = next(iter(known.values())).design if known else design_of(responses)
        data = Likelihoods(
            categories.compress(responses.answered, axis=0), list(map(len, codes)), design.members
        )
        known[coding] = Answers(data, codes, labels, chances, design)
    return known[coding]
