"""What is too large for a link, and so is kept by the browser."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import orjson

from .nodes import to_json

T = TypeVar("T")
OWN = "own-"
Stored = dict[str, Any]
"""A document as JSON holds it."""


@dataclass(frozen=True)
class Document(Generic[T]):
    """The browser sends it with each request that needs it. Its other half is assets/documents.js."""

    name: str
    load: Callable[[Stored], T]
    dump: Callable[[T], Stored]
    default: Callable[[], T]
    title: Callable[[T], str]
    """What a list of recent ones calls it."""
    link_name: Callable[[T], str] = lambda value: ""
    """What a link calls it: the name of an example, or `own_name`."""
    version: int = 1
    """The one that is written. `load` takes the earlier ones too."""

    def read(self, text: str) -> T:
        stored = orjson.loads(text)
        if stored["version"] not in range(1, self.version + 1):
            raise ValueError("An unknown version.")
        return self.load(stored)

    def written(self, value: T) -> str:
        return to_json({"version": self.version} | self.dump(value)).decode()


def own_name(title: str) -> str:
    """A mark that tells the user's own work from other work, and tells nothing of it."""
    return f"{OWN}{zlib.crc32(title.encode()) % 16**4:04x}"
