"""A large document travels once, and then goes by its digest. Its other half is in assets/transport.js.

The browser still has the only lasting copy. A worker that lacks one says so, and is sent it again.
"""

import hashlib
from collections.abc import Mapping
from typing import Any

from ..live.documents import Kept
from .memory import Memory

LARGE = 40_000
"""The letters that a bank of a few hundred items takes."""
SECONDS = 300
MOST_FOR_TEXTS, MOST_FOR_RESULTS = 96 * 2**20, 128 * 2**20
_BYTES_A_LETTER = 10
"""For the text, and for what is read from it."""
_SEAM = '],"'


class NotHere(Exception):
    """A request gives the digest of a document that this worker does not have."""


def digest_of(text: str) -> str:
    """A name for a text, which only someone who has the text can know."""
    if isinstance(text, Kept):
        return text.digest
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class _Kept(Kept):
    keeper: "LargeDocuments"

    def amended(self, text: str, values: dict[str, Any]) -> object:
        """A changed document in pieces, each a new text or the number of a piece of this one."""
        numbers = {piece: number for number, piece in enumerate(self.split(_SEAM))}
        pieces = [numbers.get(piece, piece) for piece in text.split(_SEAM)]
        kept = self.keeper.keep(text)
        kept.values = values | kept.values
        return {"digest": kept.digest, "seam": _SEAM, "pieces": pieces}


class LargeDocuments:
    def __init__(self) -> None:
        self.texts: Memory[Kept] = Memory(MOST_FOR_TEXTS, SECONDS)
        self.results: Memory[Any] = Memory(MOST_FOR_RESULTS, SECONDS)

    def keep(self, text: str) -> Kept:
        if (known := self.texts.get(digest := digest_of(text))) is not None:
            return known
        kept = _Kept(text)
        kept.digest, kept.store, kept.values, kept.keeper = digest, self.results, {}, self
        self.texts.put(digest, kept, _BYTES_A_LETTER * len(text))
        return kept

    def received(self, documents: Mapping[str, Any]) -> dict[str, str]:
        """The documents' texts, from what a request has for each: its text, or {"digest": …}."""
        return {name: self._text(sent) for name, sent in documents.items()}

    def _text(self, sent: Any) -> str:
        if not isinstance(sent, dict):
            return self.keep(sent) if sent and len(sent) >= LARGE else sent or ""
        if (known := self.texts.get(str(sent.get("digest")))) is None:
            raise NotHere
        return known

    def digests(self, documents: Mapping[str, str]) -> dict[str, str]:
        """The digests by which the browser may name these documents from now on."""
        kept = {name: text.digest for name, text in documents.items() if isinstance(text, Kept)}
        return {name: digest for name, digest in kept.items() if self.texts.get(digest) is not None}
