"""A questionnaire's scoring key as text. Each scale has a line such as "Calm: q1, -q2, q5 to q9"."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from irtcore import InputError
from irtcore.checks.stems import stem
from irtcore.numerals import quoted
from irtcore.scoring.splitting import FEWEST_IN_A_SCALE
from irtcore.texts import clean

from ...live.fields import printable

LONGEST_NAME = 30
_BETWEEN = r"[\s,;]"


class ScoringKey(NamedTuple):
    scales: Mapping[str, Sequence[str]]
    reversed: Collection[str]

    @property
    def text(self) -> str:
        return "\n".join(
            f"{name}: {', '.join('-' * (x in self.reversed) + x for x in items)}"
            for name, items in self.scales.items()
        )


def _from_to(first: str, last: str, items: Sequence[str]) -> list[str]:
    """The items between two. Scales are often interleaved, so two with one stem mean only their own kind."""
    start, end = sorted(map(items.index, (first, last)))
    return [x for x in items[start : end + 1] if stem(first) != stem(last) or stem(x) == stem(first)]


def _listed(text: str, items: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each item that a line lists, and whether it is reversed."""
    # A name may hold a comma, a minus or the word "to" itself, so the longest name that fits is taken.
    name = f"({'|'.join(map(re.escape, sorted(items, key=len, reverse=True)))})"
    entry = re.compile(rf"([-−–] ?)??{name}(?: to {name})?(?:{_BETWEEN}+|$)")
    while text:
        if not (found := entry.match(text)):
            raise InputError(f"No item is called {quoted(re.split(_BETWEEN, text)[0])}.")
        minus, first, last = found.groups()
        yield from ((x, bool(minus)) for x in (_from_to(first, last, items) if last else [first]))
        text = text[found.end() :]


def read_scoring_key(text: str, items: Sequence[str]) -> ScoringKey:
    """The key in a `text`, given the `items` in the order of the file."""
    scales: dict[str, list[str]] = {}
    is_reversed: dict[str, bool] = {}
    for line in filter(None, map(clean, text.splitlines())):
        title, colon, rest = line.partition(":")
        if not colon or not 0 < len(title := printable(title.strip())) <= LONGEST_NAME:
            raise InputError(
                f"Begin each line with a name of up to {LONGEST_NAME} characters and a colon: {quoted(line)}."
            )
        if title in scales:
            raise InputError(f"Two scales are called {quoted(title)}.")
        scales[title] = []
        for item, minus in _listed(rest.strip(" ,;"), items):
            if item in is_reversed:
                raise InputError(f"{quoted(item)} is listed twice. An item can be in only one scale.")
            scales[title].append(item)
            is_reversed[item] = minus
        if len(scales[title]) < FEWEST_IN_A_SCALE:
            raise InputError(f"The scale {quoted(title)} needs at least two items.")
    if not scales:
        raise InputError("Give at least one scale.")
    return ScoringKey(scales, [item for item, minus in is_reversed.items() if minus])
