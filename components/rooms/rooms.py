"""The rooms that are open. Only its presenter writes a room's key, so that needs no lock."""

import secrets
import threading
import time
from dataclasses import dataclass, field, replace

from irtcore import InputError

from .codes import digest, expiry_of
from .ledger import Ledger
from .limits import IDLE_SECONDS, MOST_ROOMS, Rate
from .messages import Asked, Place, read, write
from .record import Record
from .storage import Storage, reaching

BETWEEN = Place("/lessons", "following=between")
_FRESH_SECONDS = 0.05
_UNUSED_SECONDS = 300


class NoSpace(InputError):
    """All the rooms that there may be are open."""


@dataclass(frozen=True)
class Screen:
    """What every follower gets."""

    place: Place = BETWEEN
    where: str = ""
    asked: Asked | None = None
    is_asking: bool = False
    tally: str = ""
    is_off_the_question: bool = False
    """The presenter has moved or peeked, while followers stay on the question."""


@dataclass(frozen=True)
class Room:
    code: str
    key: str
    """A digest of the presenter's secret."""
    expiry: int
    slot: int
    epoch: str = ""
    """Names its ledger. A room that comes back has a new one."""
    version: int = 0
    screen: Screen = field(default_factory=Screen)
    saved: float = 0
    has_ended: bool = False
    held_until: float = 0
    """A room that has come back at a question stays on it until then."""

    @property
    def stamp(self) -> str:
        return f"{self.epoch}.{self.version}"


class Rooms:
    def __init__(self, storage: Storage) -> None:
        self.openings = Rate(2 * MOST_ROOMS, 1)
        self._storage, self._lock = storage, threading.Lock()
        self._recent: dict[str, tuple[float, Room]] = {}
        self._ledgers: dict[str, Ledger] = {}

    def _get(self, key: str) -> str | None:
        with reaching():
            self._storage.start()
            return self._storage.get(key)

    def find(self, code: str) -> Room | None:
        text = self._get(f"room:{code}")
        return read(Room, text) if text else None

    def glance(self, code: str) -> Room | None:
        """The room as it was a moment ago, so that hundreds of followers make few calls to the storage."""
        now, (then, room) = time.monotonic(), self._recent.get(code, (0, None))
        if room and now - then < _FRESH_SECONDS:
            return room
        if room := self.find(code):
            fresh = {
                each: seen for each, seen in self._recent.copy().items() if now - seen[0] < _FRESH_SECONDS
            }
            self._recent = fresh | {code: (now, room)}
        return room

    def save(self, room: Room) -> Room:
        room = replace(room, saved=time.time())
        with reaching():
            self._storage.set(f"room:{room.code}", write(room), ttl=IDLE_SECONDS)
        self._recent.pop(room.code, None)
        return room

    def ledger(self, room: Room) -> Ledger:
        with self._lock:
            now = time.monotonic()
            if room.epoch not in self._ledgers:
                latest = sorted(self._ledgers.items(), key=lambda pair: pair[1].used)[-2 * MOST_ROOMS :]
                self._ledgers = {epoch: each for epoch, each in latest if now - each.used < _UNUSED_SECONDS}
                self._ledgers[room.epoch] = Ledger(self._storage, room.epoch)
            self._ledgers[room.epoch].used = now
            return self._ledgers[room.epoch]

    def _free_slot(self, code: str) -> int:
        """A slot for a room. The storage cannot list its keys, so each room takes one of a fixed number.

        Looking them over also frees the rooms that have expired, which the embedded storage does only then.
        """
        holders = [self._get(f"slot:{slot}") for slot in range(MOST_ROOMS)]
        rooms = [self.find(holder) if holder else None for holder in holders]
        if code in holders:
            return holders.index(code)
        if empty := [slot for slot, room in enumerate(rooms) if not room]:
            return secrets.choice(empty)
        if ended := next((room for room in rooms if room and room.has_ended), None):
            self.forget(ended)
            return ended.slot
        raise NoSpace(
            f"This server has {MOST_ROOMS} rooms open, which is all that it takes. Try again later."
        )

    def open(self, code: str, secret: str) -> Room:
        """Take a slot for a new room. Followers do not find the room until it is saved."""
        room = Room(code, digest(secret), expiry_of(secret), self._free_slot(code))
        with reaching():
            self._storage.set(f"slot:{room.slot}", code)
        return room

    def has_its_slot(self, room: Room) -> bool:
        """Whether a room still holds its slot. Two that open at the same instant may take the same."""
        return self._get(f"slot:{room.slot}") == room.code

    def begun(self, room: Room, record: Record) -> Room:
        """The room with a new ledger, which starts from this record."""
        room = replace(room, epoch=secrets.token_hex(8))
        self.ledger(room).begin(record)
        return room

    def sealed(self, room: Room) -> Record:
        """The last state of its present ledger."""
        (ledger := self.ledger(room)).seal()
        with self._lock:
            self._ledgers.pop(room.epoch, None)
        return ledger.record

    def forget(self, room: Room) -> None:
        with reaching():
            self._storage.delete(f"room:{room.code}")
        self.sealed(room)
