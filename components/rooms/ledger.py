"""A room's record, shared among processes as an ordered list of changes.

The storage cannot read and write a key in one move, so two workers would lose each other's predictions. It
does put a topic's messages in one order, and that order also settles whether a prediction came before Reveal.
"""

import secrets
import threading
import time
from collections import defaultdict
from contextlib import suppress

from dash import SharedStorageGap

from .limits import IDLE_SECONDS, Rate, TryLater
from .messages import Asked, read, write
from .presence import Presence
from .record import Record
from .storage import KEPT_ENTRIES, Storage, reaching

MOST_ENTRIES = 5000
"""Then the presenter's next message starts a new ledger from the record. The storage keeps more than this."""


class Ledger:
    """One process's copy of a room's ledger. Read `record` while holding `lock`."""

    def __init__(self, storage: Storage, epoch: str) -> None:
        self.record, self.length, self.is_broken, self._is_sealed = Record(), 0, False, False
        self.presence, self.edition = Presence(), 0
        """The edition counts the entries that may have changed the record."""
        self.lock, self.used = threading.RLock(), time.monotonic()
        self.leading, self._following = Rate(100, 20), Rate(2000, 500)
        self._by_browser: dict[str, Rate] = defaultdict(lambda: Rate(10, 1))
        self._storage, self._topic = storage, f"ledger:{epoch}"
        self._awaited: set[str] = set()
        with reaching():
            self._changes = storage.subscribe(self._topic, replay_from=0)

    @property
    def is_full(self) -> bool:
        return self._is_sealed or self.length >= MOST_ENTRIES

    def catch_up(self) -> None:
        with self.lock:
            with reaching():
                try:
                    entries = self._changes.poll()
                except SharedStorageGap:
                    entries, self.is_broken = [], True
            for length, (mark, kind, *texts) in entries:
                self._apply(kind, *texts)
                self._awaited.discard(mark)
                self.length, self.edition = length, self.edition + (kind != "heard")

    def _apply(self, kind: str, *texts: str) -> None:
        match kind:
            case _ if self._is_sealed or kind == "seal":
                self._is_sealed = True
            case "begin":
                self.record = read(Record, texts[0])
            case "turn":
                self.record.turn(read(Asked, texts[0]) if texts[0] else None)
            case "again":
                self.record.ask_again(*texts)
            case "join":
                self.record.join(texts[0])
                self.presence.take_report({texts[0]: float(texts[1])})
            case "heard":
                self.presence.take_report(read(dict[str, float], texts[0]))
            case "leave":
                self.presence.take_leave(texts[0], float(texts[1]))
            case "predict":
                self.record.predict(*texts)

    def _enter(self, *entry: str, lasting: float = IDLE_SECONDS) -> None:
        """Publish an entry, and return once the record holds it and all before it."""
        self._awaited.add(mark := secrets.token_hex(6))
        try:
            with reaching():
                self._storage.publish(self._topic, [mark, *entry], ttl=lasting)
            with self.lock:
                # Another thread may have read it already, and Redis is slow to say that there is no news.
                if mark in self._awaited:
                    self.catch_up()
                if mark in self._awaited and not self.is_broken:
                    raise TryLater
        finally:
            self._awaited.discard(mark)

    def _enter_for_a_follower(self, *entry: str) -> None:
        self._following.spend()
        if self.length < (MOST_ENTRIES + KEPT_ENTRIES) // 2 and not self._is_sealed:
            self._enter(*entry)
            if not (self._is_sealed or self.is_broken):
                return
        raise TryLater

    def begin(self, record: Record) -> None:
        self._enter("begin", write(record))

    def turn(self, asked: Asked | None) -> None:
        self._enter("turn", write(asked) if asked else "")

    def ask_again(self, question: str) -> None:
        self._enter("again", question)

    def admits(self, browser: str, *, is_arriving: bool) -> bool:
        """Let a browser join if it has a place or there is space, and say whether it is in."""
        if not self.length or is_arriving:
            self.catch_up()
        if (browser in self.record.followers or self.record.has_space) and not self.presence.has(browser):
            self._enter_for_a_follower("join", browser, str(time.time()))
        return browser in self.record.followers

    def hear(self, browser: str) -> None:
        if not (heard := self.presence.hear(browser)):
            return
        self.catch_up()
        known = set(self.record.followers)
        if heard := {each: when for each, when in heard.items() if each in known}:
            with suppress(TryLater):  # The next report will do.
                self._enter_for_a_follower("heard", write(heard))

    def see_off(self, browser: str) -> None:
        self.catch_up()
        if self.presence.has(browser):
            self._enter_for_a_follower("leave", browser, str(time.time()))

    @property
    def present(self) -> set[str]:
        return set(filter(self.presence.has, self.record.followers))

    def predict(self, browser: str, question: str, prediction: str) -> None:
        """Enter a prediction. The record then shows whether it counts."""
        self._by_browser[browser].spend()
        self._enter_for_a_follower("predict", browser, question, prediction)

    def prediction_of(self, browser: str, question: str, *, expected: str) -> str:
        """A browser's prediction. The storage is asked only if this copy lacks what is `expected`."""
        with self.lock:
            if self.record.prediction_of(browser, question) != expected:
                self.catch_up()
            return self.record.prediction_of(browser, question)

    def seal(self) -> None:
        """Close the record for good. Its topic cannot be deleted, so it is told to expire."""
        self._enter("seal", lasting=5)
