"""The rooms' storage for a server of one process. Dash's own would open a socket for other workers."""

import math
import threading
import time
from dataclasses import dataclass
from typing import Any

from dash import SharedStorageGap


@dataclass
class _Entry:
    value: Any
    lasting: float
    since: float


class OwnStorage:
    """Keys and topics of messages, which expire as in Dash's shared storage. A ledger bounds its topic."""

    def __init__(self) -> None:
        self._keys: dict[str, _Entry] = {}
        self._topics: dict[str, _Entry] = {}
        self._lock = threading.Lock()

    def start(self) -> None:
        """Free what has expired. Rooms call this before they look for a key."""
        with self._lock:
            now = time.monotonic()
            for entries in (self._keys, self._topics):
                for name in [name for name, each in entries.items() if now >= each.since + each.lasting]:
                    del entries[name]

    def get(self, key: str) -> Any:
        with self._lock:
            return self._keys[key].value if key in self._keys else None

    def set(self, key: str, value: Any, ttl: float | None = None) -> None:
        with self._lock:
            self._keys[key] = _lasting(value, ttl)

    def delete(self, key: str) -> None:
        with self._lock:
            self._keys.pop(key, None)

    def publish(self, topic: str, message: Any, ttl: float | None = None) -> None:
        with self._lock:
            messages = self._topics[topic].value if topic in self._topics else []
            messages.append(message)
            self._topics[topic] = _lasting(messages, ttl)

    def subscribe(self, topic: str, replay_from: int) -> "_Reader":
        return _Reader(self, topic, replay_from)

    def messages_after(self, topic: str, count: int) -> list[Any]:
        with self._lock:
            entry = self._topics.get(topic) or _lasting([], None)
            if count > len(entry.value):
                raise SharedStorageGap(topic)
            entry.since = time.monotonic()
            return entry.value[count:]


def _lasting(value: Any, seconds: float | None) -> _Entry:
    return _Entry(value, math.inf if seconds is None else seconds, time.monotonic())


@dataclass
class _Reader:
    storage: OwnStorage
    topic: str
    count: int

    def poll(self) -> list[tuple[int, Any]]:
        """The new messages, each with its number."""
        news = list(enumerate(self.storage.messages_after(self.topic, self.count), self.count + 1))
        self.count += len(news)
        return news
