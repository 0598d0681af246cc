"""Simulate a lesson's example once for a whole room, whose browsers all ask for it at the same time."""

from collections.abc import Generator, Iterator
from contextlib import closing

from ..live.requests import Request, Site
from .memory import Memory, key_of

_MOST_BYTES, _SECONDS = 8 * 2**20, 600


class ExampleTasks:
    """Nobody waits here for another's task. Those who find no room ask again, and then get its result."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._results: Memory[bytes] = Memory(_MOST_BYTES, _SECONDS)

    def shared(self, request: Request, lines: Generator[bytes, None, None]) -> Iterator[bytes]:
        """The `lines` of a task without files, which has not begun."""
        key = key_of(request)
        if result := self._results.get(key):
            yield from (b"\n", result)
            return
        with closing(lines):
            for line in lines:
                if line.startswith(b'{"result"') and self._site.scene(request.unfolded())[0].is_on_examples:
                    self._results.put(key, line, len(line))
                yield line
