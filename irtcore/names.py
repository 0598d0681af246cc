"""Shorten names so that they keep the part that tells them apart."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

_LONGEST_START = 20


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


def _start(name: str, most: int) -> str:
    """Whole words, if that leaves enough."""
    words = name[: most + 1].rpartition(" ")[0]
    return (words if 2 * len(words) >= most else name[:most]).rstrip(" ,")


def _from(name: str, differs_at: int, room: int) -> str:
    """The bracket or the words that hold the difference, and as much of the rest as there is room for."""
    before = name[:differs_at]
    bracket = before.rfind("[") if name.endswith("]") else -1
    word = differs_at - len(re.split(r"\W", before)[-1])
    if bracket > 0 and differs_at - bracket < room // 2:
        start = bracket
    else:
        start = word if differs_at - word < room // 2 else differs_at - room // 3
        earliest = name.find(" ", max(0, len(name) - min(room, 2 * _LONGEST_START)) - 1) + 1
        start = min(start, earliest or start)
    rest = name[start:].lstrip()
    return rest if len(rest) <= room else f"{rest[: room - 1].rstrip()}…"


def told_apart(names: Sequence[str], most: int) -> list[str]:
    """The names in at most so many characters, each with the part in which it differs from the others."""
    if all(len(name) <= most for name in names):
        return list(names)
    shared, head = shared_starts(names), min(most // 3, _LONGEST_START)
    ends = {x: _from(x, at, most - head - 1) for x, at in shared.items() if len(x) > most and at >= most - 6}
    starts = {name: _start(name, head) for name in ends}
    # Two grids may have the same rows, and questions that start alike.
    alike: dict[tuple[str, str], list[str]] = {}
    for name in ends:
        alike.setdefault((starts[name], ends[name]), []).append(name)
    for own in (own for own in alike.values() if len(own) > 1):
        starts |= {name: _from(name, at, head).rstrip("…") for name, at in shared_starts(own).items()}
    short = {name: f"{starts[name]}…{end}" for name, end in ends.items()}
    if len(shared) > 1:
        short |= {x: f"{x[: most - 1].rstrip()}…" for x in shared if len(x) > most and x not in short}
    return [short.get(name) or shortened(name, most) for name in names]
