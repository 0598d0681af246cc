"""The scales that a user asks for, and the responses to each."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from numbers import Integral
from typing import Any

import numpy as np

from ..errors import InputError
from ..numerals import quoted, some
from .responses import NO_ANSWER, Responses

Scales = int | Mapping[str, Sequence[str]] | None
"""How many scales there are, or the items of each by its name. None leaves both open."""
WHOLE = "all"
"""The name of a test's only scale."""
FEWEST_IN_A_SCALE = 2
FEWEST_TO_FIND = 3
"""The answers cannot show a scale of fewer items."""


def _checked_items(name: str, items: Sequence[str], responses: Responses) -> list[str]:
    if isinstance(items, str) or not isinstance(items, Collection):
        raise InputError(f"Give the items of the scale {quoted(name)} as a list of their names.")
    named, known = list(map(str, items)), {*responses.items, *(x.title for x in responses.constant)}
    if strangers := [x for x in named if x not in known]:
        raise InputError(f"The scale {quoted(name)} names what is not among the items: {some(strangers)}.")
    if len(own := [x for x in responses.items if x in named]) < FEWEST_IN_A_SCALE:
        raise InputError(f"The scale {quoted(name)} needs at least two items that got differing answers.")
    return [*own, *dict.fromkeys(x for x in named if x not in responses.items)]


def checked_scales(scales: Scales, responses: Responses, as_one: bool) -> Scales:
    """The `scales` if they suit the responses, each with its items in the order of the test."""
    if as_one and not (scales is None or (isinstance(scales, Integral) and scales == 1)):
        raise InputError("as_one takes all the items as one scale, so it cannot go with scales.")
    if scales is None:
        return 1 if as_one else None
    if isinstance(scales, Integral) and not isinstance(scales, bool):
        most = max(len(responses.items) // FEWEST_TO_FIND, 1)
        if not 1 <= int(scales) <= most:
            raise InputError(
                f"The number of scales must be from 1 to {most}, since it takes {FEWEST_TO_FIND} items to"
                " find one. You can also name the items of each."
            )
        return int(scales)
    if not isinstance(scales, Mapping) or not scales:
        raise InputError('scales is a number, or the items of each scale: {"Calm": ["q1", "q2"], …}.')
    checked = {str(name): _checked_items(str(name), own, responses) for name, own in scales.items()}
    if len(checked) < len(scales) or not all(name.strip() for name in checked):
        raise InputError("Each scale needs a name of its own.")
    times = Counter(item for own in checked.values() for item in own)
    if twice := [item for item, count in times.items() if count > 1]:
        raise InputError(f"An item can be in only one scale, and these are in several: {some(twice)}.")
    return checked


def with_keyed_alike(sets: Mapping[str, Sequence[str]], responses: Responses) -> dict[str, list[str]]:
    """The scales, and the keyed items that all got right or all got wrong.

    The answers cannot place such an item, but its key must be checked. So it goes with the item before it.
    """
    scale_of = {item: name for name, own in sets.items() for item in own}
    found, last = {name: list(own) for name, own in sets.items()}, next(iter(sets))
    for item in responses.items_as_read:
        last = scale_of.get(item, last)
        if item in responses.chosen and item not in scale_of and item not in responses.items:
            found[last].append(item)
    return found


def part_of(responses: Responses, items: Collection[str]) -> Responses:
    """The responses to some `items`, with only the codes that these got. They may name `constant` ones."""
    constant = [column for column in responses.constant if column.title in items]
    alike = {column.title for column in constant}
    by_item: dict[str, Any] = {
        part: {name: own for name, own in getattr(responses, part).items() if name in items}
        for part in ("chosen", "marks", "full_marks", "skipped")
    }
    part = replace(responses.only(set(items) - alike), constant=constant, **by_item)
    if (is_used := part.counts.sum(axis=0) > 0).all():
        return part
    places = np.append(is_used.cumsum() - 1, NO_ANSWER).astype(part.answers.dtype)
    return replace(part, answers=places[part.answers], codes=list(compress(part.codes, is_used)))
