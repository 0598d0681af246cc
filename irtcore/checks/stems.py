"""The groups that the items' names propose, such as anx1 to anx5, or 12a to 12c."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

_NUMBERED = re.compile(r"(.*?)[\s_.:-]*\d+[\s_.-]?[A-Za-z]?\)?")
_PREFIXED = re.compile(r"(.+?)\s*[_.:\[].+")
_PART = re.compile(r"(.*\d)[\s_.(-]*[A-Za-z]\)?")


def stem(name: str) -> str:
    """What stands before a name's last number, or else before its first separator. It may be empty."""
    found = _NUMBERED.fullmatch(name) or _PREFIXED.fullmatch(name)
    return found[1] if found else ""


def by_stem(names: Sequence[str]) -> dict[str, list[int]]:
    """The positions of the names that have each stem."""
    found: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        found.setdefault(stem(name), []).append(i)
    found.pop("", None)
    return found


def _task(name: str) -> str:
    """The name without the letter of a part."""
    return found[1] if (found := _PART.fullmatch(name)) else ""


def named_runs(names: Sequence[str], longest: int) -> list[list[int]]:
    """The positions of two or more neighbours that share a stem, or that are lettered parts of one task."""

    def runs(places: Sequence[int], key: Callable[[str], str]) -> list[tuple[str, list[int]]]:
        return [(text, list(own)) for text, own in groupby(places, lambda i: key(names[i]))]

    found = []
    for text, run in runs(range(len(names)), stem):
        found += [(text, run)] if text and len(run) <= longest else runs(run, _task)
    return [run for text, run in found if text and 2 <= len(run) <= longest]
