"""Work out and compress the reply to a request, once for all who send that very request."""

import hashlib
import threading
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

from ..live.requests import Request, Site
from .memory import Memory

MOST_BYTES, SECONDS = 8 * 2**20, 120
GZIP = 31
"""What zlib calls that format, which every browser takes, also without HTTPS."""


class Replies:
    """The site's show and sweep, in gzip. A reply goes only to those who have sent all that it is made of."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.kept: Memory[bytes] = Memory(MOST_BYTES, SECONDS)
        self._turn = threading.Lock()

    def show(self, request: Request) -> bytes:
        return self._shared(request, (), lambda: self.site.show(request))

    def sweep(self, request: Request, slider: str, position: int | None) -> bytes:
        return self._shared(request, (slider, position), lambda: self.site.sweep(request, slider, position))

    def _shared(self, request: Request, asked: tuple[object, ...], work: Callable[[], bytes]) -> bytes:
        # An action may hold a preview or pasted responses, and a notice may quote them.
        if request.action or request.notice or request.unfolded().fragment in self.site.offers:
            return self._computed(request, work)
        sent = hashlib.sha256(ascii((asked, replace(request, documents={}), *request.documents)).encode())
        for text in request.documents.values():
            sent.update(hashlib.sha256(text.encode(errors="surrogatepass")).digest())

        def compute_and_keep() -> bytes:
            reply = self._computed(request, work)
            if not any(request.documents.values()) or self.site.scene(request.unfolded())[0].is_on_examples:
                self.kept.put(sent.digest(), reply, len(reply))
            return reply

        return self.kept.once(sent.digest(), compute_and_keep)

    def _computed(self, request: Request, work: Callable[[], bytes]) -> bytes:
        # Threads in one interpreter only slow each other down. But nobody should queue behind a large bank.
        with nullcontext() if any(request.documents.values()) else self._turn:
            reply = work()
        return zlib.compress(reply, 2, GZIP)
