"""Answer the presenter, whose browser calls every second, and at once when her scene has changed."""

import hmac
import time
from dataclasses import replace

from irtcore import InputError

from ..site import PAGES
from . import dialogs, strips
from .addresses import Listener, join_addresses
from .codes import code_of, digest, expiry_of, has_passed, new_secret
from .ledger import Ledger
from .limits import EXPIRED, GRACE_SECONDS, TryLater
from .messages import Lead, Reply, View, read, write
from .record import Record
from .rooms import NoSpace, Room, Rooms, Screen
from .spreadsheet import tallies_file

_RENEW_SECONDS = 60
_NOT_HERS = "Only the browser that started a room can present to it."


def start(rooms: Rooms) -> Reply:
    rooms.openings.spend()
    secret = new_secret()
    room = rooms.save(rooms.begun(rooms.open(code_of(secret), secret), Record()))
    return {"code": room.code, "secret": secret}


def _brought_back(rooms: Rooms, message: Lead, record: Record) -> Room:
    rooms.openings.spend()
    if code_of(message.secret) != message.code:
        raise InputError(_NOT_HERS)
    try:
        room = rooms.begun(rooms.open(message.code, message.secret), record)
    except NoSpace:
        raise TryLater from None
    if message.view and message.view.asking:
        # Reveal must not overtake the predictions that wait in browsers.
        room = replace(room, held_until=time.time() + GRACE_SECONDS)
    return _shown(rooms, room, message.view)


def _in_order(rooms: Rooms, room: Room) -> Room | None:
    """The room with a ledger that is up to date and has space, or None if the storage lost a part."""
    ledger = rooms.ledger(room)
    ledger.leading.spend()
    ledger.catch_up()
    if ledger.is_broken or not ledger.length or not rooms.has_its_slot(room):
        rooms.forget(room)
        return None
    return rooms.save(rooms.begun(room, rooms.sealed(room))) if ledger.is_full else room


def _screen_for(view: View, ledger: Ledger, again: str) -> Screen:
    if any(place and place.path not in PAGES for place in (view.place, view.asking)):
        raise InputError("A room can show only the pages of IRT Explorer.")
    if view.asked or ledger.record.current:
        ledger.turn(view.asked)
    if again and view.asking:
        ledger.ask_again(again)
    with ledger.lock:
        poll = ledger.record.polls.get(ledger.record.current)
        if not (poll and view.asked):
            return Screen(view.place, view.where)
        if poll.is_open:
            place, is_off = view.asking or view.place, view.is_off_the_question
            return Screen(place, view.where, poll.asked, is_asking=True, is_off_the_question=is_off)
        asked = replace(poll.asked, answer=view.asked.answer)
        tally = ledger.record.tally(asked.question) if asked.answer else None
        return Screen(view.place, view.where, asked, tally=write(tally) if tally else "")


def _shown(rooms: Rooms, room: Room, view: View | None, again: str = "") -> Room:
    screen = _screen_for(view, rooms.ledger(room), again) if view else room.screen
    if screen != room.screen:
        return rooms.save(replace(room, screen=screen, version=room.version + 1))
    return rooms.save(room) if time.time() - room.saved > _RENEW_SECONDS else room


def _ended(rooms: Rooms, room: Room) -> Reply:
    record = rooms.sealed(room)
    rooms.save(replace(room, has_ended=True, screen=Screen(), version=room.version + 1))
    has_tallies = any(poll.predictions for poll in record.polls.values())
    return {"isOver": True, "kept": write(record) * has_tallies, "dialog": dialogs.ended(has_tallies)}


def _report(room: Room, ledger: Ledger, message: Lead, listener: Listener) -> Reply:
    record, present = ledger.record, ledger.present
    stamp = f"{room.stamp}.{ledger.edition}.{len(present)}"
    if stamp == message.seen and not message.then:
        return {}
    addresses = join_addresses(message.base, listener)
    return {
        "seen": stamp,
        "kept": write(record),
        "tally": room.screen.tally,
        "strip": strips.for_presenter(room, record, present, addresses),
        "dialog": dialogs.invitation(room.code, addresses) if message.then == "invite" else None,
        "download": tallies_file(record, message.decimal_comma) if message.then == "download" else None,
    }


def lead(rooms: Rooms, message: Lead, listener: Listener) -> Reply:
    if has_passed(expiry_of(message.secret)):
        return {"isOver": True, "notice": EXPIRED}
    room = rooms.find(message.code)
    if room and not hmac.compare_digest(room.key, digest(message.secret)):
        raise InputError(_NOT_HERS)
    if room and room.has_ended:
        return {"isOver": True, "notice": "The room has ended."}
    room = room and _in_order(rooms, room)
    if not room and message.kept is None:
        return {"isLost": True}
    is_early = bool(room and message.view and time.time() < room.held_until)
    if room:
        room = _shown(rooms, room, None if is_early else message.view, message.again)
    else:
        room = _brought_back(rooms, message, read(Record, message.kept or "{}"))
    if message.then == "end":
        return _ended(rooms, room)
    with (ledger := rooms.ledger(room)).lock:
        return _report(room, ledger, message, listener) | ({"isEarly": True} if is_early else {})
