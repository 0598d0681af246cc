"""What is too large for a link, and so is kept by the browser."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import orjson

from irtcore.scoring.cache import Cache

from .fingerprints import fingerprint
from .nodes import to_json

T = TypeVar("T")
OWN = "own-"
Stored = dict[str, Any]
"""A document as JSON holds it."""


class Kept(str):
    """The text of a large document that a server holds for a while, so that it is sent and read only once."""

    digest: str
    store: Cache
    values: dict[str, Any]
    """What it has been read as, by the document's name."""

    def amended(self, text: str, values: dict[str, Any]) -> object:
        """How a reply tells of the text that takes this one's place. It would be read as `values`."""
        return text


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
    with_store: Callable[[T, Cache], T] = lambda value, store: value
    """The same value, with a place to remember what is slow to work out from it."""
    is_exact: bool = False
    """Loading gives back just what was dumped."""

    def read(self, text: str) -> T:
        if not isinstance(text, Kept):
            return self._parsed(text)
        if self.name not in text.values:
            text.values[self.name] = self.with_store(self._parsed(str(text)), text.store)
        return text.values[self.name]

    def _parsed(self, text: str) -> T:
        stored = orjson.loads(text)
        if stored["version"] not in range(1, self.version + 1):
            raise ValueError("An unknown version.")
        return self.load(stored)

    def written(self, value: T) -> str:
        return to_json({"version": self.version} | self.dump(value)).decode()

    def sent_back(self, value: T, sent: str) -> object:
        if not isinstance(sent, Kept):
            return self.written(value)
        values = {self.name: self.with_store(value, sent.store)} if self.is_exact else {}
        return sent.amended(self.written(value), values)


def mark_of(*sources: object) -> str:
    """What tells the user's own work from other work, by what it was opened from, and tells nothing of it."""
    return fingerprint(*(x if isinstance(x, bytes) else to_json(x) for x in sources))


def own_name(mark: str, title: str) -> str:
    """Work without a mark, such as the sample once it is changed, goes by its title."""
    return OWN + (mark or f"{zlib.crc32(title.encode()) % 16**4:04x}")
