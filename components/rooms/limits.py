"""How many rooms there may be, how large, how busy and for how long."""

import threading
import time

MOST_ROOMS = 50
MOST_FOLLOWERS = 500
MOST_QUESTIONS = 100
LARGEST_MESSAGE = 4 * 2**20
"""A presenter's copy of a full room fits."""
IDLE_SECONDS = 30 * 60
"""A server forgets a room whose presenter has been gone for this long. She can bring it back."""
LIFE_SECONDS = 12 * 3600
"""After this long, not even its presenter can bring a room back."""
EXPIRED = f"The room has closed, as each does after {LIFE_SECONDS // 3600} hours."
PAUSE_SECONDS = 0.6
"""How long a follower waits before she asks for news again."""
SILENT_SECONDS = 30
"""A follower who has not asked for this long is no longer counted."""
GRACE_SECONDS = 4
"""Every follower who is there asks within this time, even from a tab that is out of sight."""


class TryLater(Exception):
    """A rate is exceeded, or the storage is out of reach. The browser sends the message again."""


class Rate:
    """Allows `at_once` events, and then `per_second`. Each process counts for itself."""

    def __init__(self, at_once: int, per_second: float) -> None:
        self._most, self._per_second = at_once, per_second
        self._left, self._time = float(at_once), time.monotonic()
        self._lock = threading.Lock()

    def spend(self) -> None:
        with self._lock:
            then, self._time = self._time, time.monotonic()
            self._left = min(self._most, self._left + (self._time - then) * self._per_second)
            if self._left < 1:
                raise TryLater
            self._left -= 1
