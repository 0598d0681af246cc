"""What an owner knows of a bank's items beside their parameters, such as a topic or the wording."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..numerals import as_number, quoted, some, write_number

Details = Mapping[str, Sequence[str]]
"""Each column's texts by its title, one for each item in the bank's order."""
_TOPIC = re.compile(
    r"topic|them[ae]|domain|strand|content|scale|subject|area|unit|chapter|skill|objective|^standard$",
    re.IGNORECASE,
)


def sounds_like_a_topic(title: str) -> bool:
    return bool(_TOPIC.search(title))


def details_of(details: Details, title: str) -> Sequence[str]:
    """One column, whose title may be written in any letter case."""
    by_title = {own.casefold(): cells for own, cells in details.items()} | dict(details)
    if (cells := by_title.get(title, by_title.get(str(title).casefold()))) is None:
        has = f"It has {some([*details])}." if details else "It has none beside the parameters."
        raise InputError(f"The bank has no column {quoted(str(title))}. {has}")
    return cells


def details_at(details: Details, positions: Array) -> dict[str, list[str]]:
    """The details of the items at `positions`, where −1 stands for an item that has none."""
    return {title: np.array([*cells, ""], object)[positions].tolist() for title, cells in details.items()}


def edited_details(details: Details, sources: Array, new: Details, places: Array) -> Details:
    """The details after an edit, in which each item came from its position in `sources`, or is added (−1).

    The `new` texts go to their `places`. An empty one leaves what was known.
    """
    if not new and all(np.array_equal(sources, np.arange(len(cells))) for cells in details.values()):
        return details
    edited = details_at(details, sources)
    for title, cells in new.items():
        column = edited.setdefault(title, [""] * len(sources))
        for place, cell in zip(places.tolist(), cells, strict=True):
            column[place] = cell or column[place]
    return edited


def with_texts(details: Details, texts: Mapping[int, Mapping[str, str]], count: int) -> Details:
    """The details of `count` items, with other `texts` at some positions, also under new titles."""
    changed = {
        title: list(details.get(title, [""] * count)) for title in dict.fromkeys(chain(*texts.values()))
    }
    for position, own in texts.items():
        for title, text in own.items():
            changed[title][position] = text
    return {**details, **changed}


def groups_in(cells: Sequence[str]) -> tuple[list[str], Array]:
    """The different texts, whatever their letter case, and each cell's place among them: −1 if empty."""
    first: dict[str, str] = {}
    spelled = {cell: first.setdefault(cell.casefold(), cell) for cell in dict.fromkeys(cells) if cell}
    places = {name: place for place, name in enumerate(first.values())}
    place_of = {cell: places[name] for cell, name in spelled.items()} | {"": -1}
    return list(places), np.fromiter(map(place_of.__getitem__, cells), int, len(cells))


def as_numbers(cells: Sequence[str]) -> list[float | None] | None:
    """A column as numbers, if that changes no cell. Codes such as 007 and 1.10 are none."""
    numbers: dict[str, float | None] = {"": None}
    for cell in cells:
        if cell not in numbers:
            value = as_number(cell)
            if value is None or write_number(value) != cell or abs(value) >= 1e15:
                return None
            numbers[cell] = int(value) if value.is_integer() else value
    return [numbers[cell] for cell in cells]
