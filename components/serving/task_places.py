"""How many tasks a process takes on, and whose large file it has invited."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

INVITATION_SECONDS = 30


class Busy(Exception):
    """There is no room for another task yet."""


class Places:
    """A browser asks before it sends a large file, so that it need not send it twice.

    Invitations are only counted, since the file may reach another worker than the question did. They never
    take the last place, or a few uploads that were cancelled would hold up every other task.
    """

    def __init__(self, count: int) -> None:
        self._count, self._taken = count, 0
        self._invited_at: deque[float] = deque()
        self._lock = threading.Lock()

    def _invited(self) -> int:
        while self._invited_at and time.monotonic() - self._invited_at[0] >= INVITATION_SECONDS:
            self._invited_at.popleft()
        return len(self._invited_at)

    def invite(self) -> None:
        with self._lock:
            if self._invited() >= self._count - max(self._taken, 1):
                raise Busy
            self._invited_at.append(time.monotonic())

    @contextmanager
    def taking_one(self, *, is_invited: bool) -> Iterator[None]:
        with self._lock:
            if is_invited and self._invited():
                self._invited_at.popleft()
            if self._taken + (0 if is_invited else self._invited()) >= self._count:
                raise Busy
            self._taken += 1
        try:
            yield
        finally:
            with self._lock:
                self._taken -= 1
