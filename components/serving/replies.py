"""Work out and compress the reply to a request, once for all who send that very request."""

import gc
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from ..live.documents import Kept
from ..live.requests import Request, Site
from .helpers import Helpers
from .large_documents import digest_of
from .memory import Memory, key_of

MOST_BYTES, SECONDS = 8 * 2**20, 120
GZIP = 31
"""What zlib calls that format, which every browser takes, also without HTTPS."""
Sweeping = tuple[str, int | None]
"""A slider, and one of its positions if not all."""


def tune_process() -> None:
    """Tune a process that has imported the pages, and does nothing but answer."""
    # The arrays are small and the requests many: BLAS threads would only fight over the cores.
    threadpool_limits(1)
    # Having freed one large block, glibc keeps the memory of a sweep's arrays, and need not fetch it again.
    bytes(2**24)
    # A full collection would walk all the libraries' objects, and stall everyone for a tenth of a second.
    gc.freeze()


def _reply(site: Site, request: Request, sweeping: Sweeping | None) -> bytes:
    return zlib.compress(site.sweep(request, *sweeping) if sweeping else site.show(request), 1, GZIP)


def replying(site: Site) -> Callable[..., bytes]:
    """What a helper does, made ready by a first frame."""
    _reply(site, Request("/"), None)
    tune_process()
    return partial(_reply, site)


class Replies:
    """The site's show and sweep, in gzip. A reply goes only to those who have sent all that it is made of.

    `for_helpers` names a function that gives `replying(site)`, if other processes may help.
    """

    def __init__(self, site: Site, for_helpers: str = "") -> None:
        self.site = site
        self.kept: Memory[bytes] = Memory(MOST_BYTES, SECONDS)
        self._helpers = Helpers(partial(_reply, site), for_helpers)

    def show(self, request: Request) -> bytes:
        return self._shared(request, None)

    def sweep(self, request: Request, slider: str, position: int | None) -> bytes:
        return self._shared(request, (slider, position))

    def _shared(self, request: Request, sweeping: Sweeping | None) -> bytes:
        # An action may hold a preview or pasted responses, and a notice may quote them.
        if request.action or request.notice or request.unfolded().fragment in self.site.offers:
            return self._computed(request, sweeping)
        digests = {name: digest_of(text) for name, text in request.documents.items()}
        key = key_of(sweeping, replace(request, documents=digests))

        def compute_and_keep() -> bytes:
            reply = self._computed(request, sweeping)
            if not any(request.documents.values()) or self.site.scene(request.unfolded())[0].is_on_examples:
                self.kept.put(key, reply, len(reply))
            return reply

        return self.kept.once(key, compute_and_keep)

    def _computed(self, request: Request, sweeping: Sweeping | None) -> bytes:
        # What is known of a large document is in this process, and nobody should queue behind one.
        if any(isinstance(text, Kept) for text in request.documents.values()):
            return _reply(self.site, request, sweeping)
        return self._helpers.run(request, sweeping)
