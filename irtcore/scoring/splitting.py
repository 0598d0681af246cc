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
    return own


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


def part_of(responses: Responses, items: Collection[str], *, keeps_constant: bool = False) -> Responses:
    """The responses to some `items`, with only the codes that these got."""
    part = responses.only(items)
    if keeps_constant:
        alike = {column.title for column in responses.constant}
        by_item: dict[str, Any] = {
            name: {**getattr(part, name), **{x: y for x, y in getattr(responses, name).items() if x in alike}}
            for name in ("chosen", "marks", "full_marks")
        }
        part = replace(part, constant=responses.constant, **by_item)
    if (is_used := part.counts.sum(axis=0) > 0).all():
        return part
    places = np.append(is_used.cumsum() - 1, NO_ANSWER).astype(part.answers.dtype)
    return replace(part, answers=places[part.answers], codes=list(compress(part.codes, is_used)))
