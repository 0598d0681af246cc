"""The owner's own words for the items: names that can be told apart, topics, and wording."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from irtcore import Bank
from irtcore.checks.checked_items import owners_details
from irtcore.names import told_apart
from irtcore.numerals import as_number
from irtcore.scoring.details import Details, groups_in, sounds_like_a_topic

_WORDING = re.compile(r"wording|\b(stem|text|prompt|question)$", re.IGNORECASE)
_MOST_TOPICS = 200
_LONGEST_TOPIC = 80
_LONGEST_SHOWN = 240
_LONGEST_LABEL = 16
"""Texts that are longer on average are wording."""
_SAMPLED = 50


def _is_worded(cells: Sequence[str]) -> bool:
    return any(cell and as_number(cell) is None for cell in cells[:_SAMPLED])


def topic_columns(details: Details) -> dict[str, list[str]]:
    """The columns that put the items into groups, the likeliest first, each with its groups."""
    found = {}
    for title in sorted(details, key=lambda x: (not sounds_like_a_topic(x), not _is_worded(details[x]))):
        different = set(cells := details[title]) - {""}
        if 0 < len(different) <= _MOST_TOPICS and max(map(len, different)) <= _LONGEST_TOPIC:
            topics, topic_of = groups_in(cells)
            if sounds_like_a_topic(title) or 2 <= len(topics) <= (topic_of >= 0).sum() / 2:
                found[title] = topics
    return found


def cut_short(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 1]}…"


class Headline:
    """The columns that say what an item is about, and so are shown wherever it is."""

    def __init__(self, bank: Bank) -> None:
        self.bank = bank
        samples = {
            title: [*islice(filter(None, cells), _SAMPLED)]
            for title, cells in owners_details(bank.details).items()
        }
        lengths = {title: fmean(map(len, cells)) for title, cells in samples.items() if _is_worded(cells)}
        wordings = [
            title
            for title, length in lengths.items()
            if _WORDING.search(title) or (length > _LONGEST_LABEL and not sounds_like_a_topic(title))
        ]
        self.wording = max(wordings, key=lambda x: (bool(_WORDING.search(x)), lengths[x]), default="")
        """Its title, or ""."""
        self.topic = next(
            (x for x in (*filter(sounds_like_a_topic, samples), *lengths) if x != self.wording), ""
        )
        """The same. Failing a topic, it is the first other column of words."""

    def text(self, title: str, name: str) -> str:
        return cut_short(self.bank.details[title][self.bank.position(name)]) if title else ""

    def about(self, name: str) -> str:
        return " · ".join(filter(None, (self.text(title, name) for title in (self.topic, self.wording))))


def shortened(name: str, in_order: Sequence[str], most: int = 24) -> str:
    """A name cut to `most` letters, so that it still differs from its neighbours `in_order`."""
    if len(name) <= most:
        return name
    place = bisect_left(in_order, name)
    rivals = [other for other in in_order[max(place - 1, 0) : place + 2] if other != name]
    return told_apart([name, *rivals], most)[0]
