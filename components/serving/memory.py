"""Keep results briefly, in a bounded number of bytes, and work each out only once."""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
_OVERHEAD = 400
"""The bytes that an entry takes beside its value."""


def key_of(*parts: object) -> bytes:
    """A key from all that a result is made of, so that only those who have all of that can find it."""
    return hashlib.sha256(ascii(parts).encode()).digest()


class _Entry(NamedTuple, Generic[T]):
    value: T
    size: int
    until: float


class Memory(Generic[T]):
    """What was used longest ago goes first, and all goes once it has not been used for `seconds`."""

    def __init__(self, most_bytes: int, seconds: float) -> None:
        self.most_bytes, self.seconds, self.size = most_bytes, seconds, 0
        self._entries: OrderedDict[Hashable, _Entry[T]] = OrderedDict()
        self._coming: dict[Hashable, Future[T]] = {}
        self._lock = threading.RLock()
        self._is_watched = False

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            self._entries[key] = entry = self._entries[key]._replace(until=time.monotonic() + self.seconds)
            return entry.value

    def put(self, key: Hashable, value: T, size: int) -> None:
        size += _OVERHEAD
        with self._lock:
            if size > self.most_bytes or self.get(key) is not None:
                return
            self._entries[key] = _Entry(value, size, time.monotonic() + self.seconds)
            self.size += size
            while self.size > self.most_bytes:
                self._drop_oldest()
            if not self._is_watched:
                self._expire()

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """What is kept under `key`, or else the result of `work`, which those who ask meanwhile wait for.

        It is for `work` to `put` what may be kept.
        """
        ours: Future[T] = Future()
        with self._lock:
            if (kept := self.get(key)) is not None:
                return kept
            coming = self._coming.setdefault(key, ours)
        if coming is ours:
            try:
                ours.set_result(work())
            except BaseException as error:
                ours.set_exception(error)
            with self._lock:
                del self._coming[key]
        return coming.result()

    def _drop_oldest(self) -> None:
        self.size -= self._entries.popitem(last=False)[1].size

    def _expire(self) -> None:
        """Drop the old entries. A timer calls this, so that a server which nobody asks forgets too."""
        with self._lock:
            while (
                self._entries and (left := next(iter(self._entries.values())).until - time.monotonic()) <= 0
            ):
                self._drop_oldest()
            self._is_watched = bool(self._entries)
            if self._is_watched:
                timer = threading.Timer(left + self.seconds / 60, self._expire)
                timer.daemon = True
                timer.start()
