"""Who is in a room just now. A phone that is switched off says no goodbye, so silence counts as leaving."""

import threading
import time
from collections.abc import Mapping

from .limits import SILENT_SECONDS

_REPORT_SECONDS = 5


class Presence:
    """When each follower was last heard. A process hears some, and reports them through the ledger."""

    def __init__(self) -> None:
        self._heard: dict[str, float] = {}
        self._left: dict[str, float] = {}
        self._unreported: dict[str, float] = {}
        self._reported, self._lock = time.time(), threading.Lock()

    def hear(self, browser: str) -> dict[str, float]:
        """Note that a browser has called, and every few seconds give the browsers to report."""
        with self._lock:
            now = self._unreported[browser] = time.time()
            if now - self._reported < _REPORT_SECONDS:
                return {}
            due, self._unreported, self._reported = self._unreported, {}, now
            return due

    def take_report(self, heard: Mapping[str, float]) -> None:
        for browser, when in heard.items():
            self._heard[browser] = max(when, self._heard.get(browser, 0))

    def take_leave(self, browser: str, when: float) -> None:
        self._left[browser] = when

    def has(self, browser: str) -> bool:
        return self._heard.get(browser, 0) > max(self._left.get(browser, 0), time.time() - SILENT_SECONDS)
