"""Shorten names so that they keep the part that tells them apart."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile


def shortened(name: str, most: int) -> str:
    """A name by itself keeps both its ends, since either may be the one that tells."""
    return (
        name if len(name) <= most else f"{name[: most // 2].rstrip()}…{name[1 - most + most // 2 :].lstrip()}"
    )


def shared_starts(names: Sequence[str]) -> dict[str, int]:
    """For each name, how many characters it starts with that another name starts with too."""
    shared = dict.fromkeys(names, 0)
    for pair in pairwise(sorted(shared)):
        length = len([*takewhile(lambda x: x[0] == x[1], zip(*pair, strict=False))])
        shared |= {name: max(shared[name], length) for name in pair}
    return shared


def _around(name: str, differs_at: int, most: int) -> str:
    """Its start, and then its end if that holds the difference, or else the words from the difference on."""
    head = most // 3
    room = most - head - 1
    if differs_at < most // 2:
        return shortened(name, most)
    before = name[:differs_at]
    bracket = before.rfind("[") if name.endswith("]") else -1
    word = differs_at - len(re.split(r"\W", before)[-1])
    if bracket > head and differs_at - bracket < room // 2:
        start = bracket
    else:
        start = min(word if differs_at - word < room // 2 else differs_at - room // 3, len(name) - room)
    rest = name[start:].lstrip()
    return f"{name[:head].rstrip()}…{rest if len(rest) <= room else rest[: room - 1].rstrip() + '…'}"


def told_apart(names: Sequence[str], most: int) -> list[str]:
    """The names in at most so many characters, each with the part in which it differs from the others."""
    if all(len(name) <= most for name in names):
        return list(names)
    shared = shared_starts(names)
    return [name if len(name) <= most else _around(name, shared[name], most) for name in names]
