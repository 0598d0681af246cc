"""Items of one kind held as a batch, which is what makes a bank fast at any size."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from ..arrays import Array
from ..items.models import ModelItem
from .details import Details
from .population import Population

_VALUES_AT_ONCE = 60_000
"""Small enough for the work on them to stay in the processor's cache."""


class Stack(NamedTuple):
    """Items of one kind as a batch, and their positions in the bank."""

    positions: Array
    items: ModelItem


class Rule(NamedTuple):
    """How the answers to an item were scored for its fit, so that new ones are scored alike."""

    key: tuple[str, ...] = ()
    """The options that give the upper of its two categories."""
    wrong: tuple[str, ...] = ()
    """The other options, as far as known. Some may look like the key or no answer, as aa and Na do."""
    missing: tuple[str, ...] = ()
    blanks_are_wrong: bool = False
    subtract_from: str = ""
    """The number that reversed its codes, if its labels are words, which cannot show that."""

    @classmethod
    def from_list(cls, stored: Sequence[Any]) -> "Rule":
        """A rule from the list that JSON gives back."""
        key, wrong, missing, *rest = stored
        return cls(tuple(key), tuple(wrong), tuple(missing), *rest)


class Stacked(Protocol):
    """What a `Bank` holds, for the modules that it is built from."""

    names: list[str]
    stacks: list[Stack]
    labels: dict[str, tuple[str, ...]]
    rules: dict[str, Rule]
    details: Details
    population: Population


def cut_to_size(stacks: Iterable[Stack], points: int) -> Iterator[Stack]:
    """The stacks, cut so that evaluating each item at so many points takes little memory."""
    for positions, items in stacks:
        size = max(1, _VALUES_AT_ONCE // (max(points, 1) * items.n_categories))
        for start in range(0, len(positions), size):
            part = slice(start, start + size)
            yield Stack(positions[part], items if size >= len(positions) else items.take(part))


def moved(stacks: Iterable[Stack], new_positions: Array) -> list[Stack]:
    """The stacks with each item at its new position, and without those for which that is −1."""
    return [
        Stack(new_positions[positions][stays], items if stays.all() else items.take(stays))
        for positions, items in stacks
        if (stays := new_positions[positions] >= 0).any()
    ]
