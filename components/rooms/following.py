"""Answer a follower, whose browser asks for news at short intervals. So no thread waits for any."""

from irtcore import InputError
from irtcore.numerals import quoted

from . import dialogs, strips
from .codes import LENGTH, as_code, digest, has_passed, spelled
from .ledger import Ledger
from .limits import EXPIRED, MOST_FOLLOWERS, PAUSE_SECONDS
from .messages import Follow, Leave, Reply
from .record import as_prediction
from .rooms import Room, Rooms, Screen

_WAITING_SECONDS = 2
TOO_LATE = "Your last prediction did not reach the room in time, so it was not counted."


def _turned_away(message: Follow, why: str) -> Reply:
    return {"isOver": True, "dialog": dialogs.joining(message.code[:40], why)}


def _without_a_room(message: Follow, code: str) -> Reply:
    if message.seen:  # The tab keeps its strip, in which someone may be typing a prediction.
        return {"isOutOfReach": True, "pause": _WAITING_SECONDS}
    if message.epoch:
        return {"seen": "", "strip": strips.while_closed(), "pause": _WAITING_SECONDS}
    if code:
        return _turned_away(
            message, f"No room is open with the code {spelled(code)}. Check it and try again."
        )
    wrong = f"{quoted(message.code)} is not a room's code. " * bool(message.code.strip())
    return _turned_away(message, f"{wrong}A code has {LENGTH} letters and digits, and no 0, 1, I, L, O or U.")


def _predict(ledger: Ledger, screen: Screen, browser: str, question: str, typed: str) -> str | None:
    """The prediction once it counts, or None while its question is away but may come back."""
    if screen.asked and screen.is_asking and screen.asked.id == question:
        ledger.predict(browser, question, as_prediction(screen.asked, typed))
    else:
        ledger.catch_up()
    with ledger.lock:
        poll, current = ledger.record.polls.get(question), ledger.record.current
        # It may have counted before Reveal, although the reply that said so was lost.
        if poll and poll.predictions.get(browser) == (prediction := as_prediction(poll.asked, typed)):
            return prediction
        if (poll and not poll.is_open) or current not in ("", question):
            raise InputError(TOO_LATE)
    return None


def _browser(room: Room, message: Follow | Leave) -> str:
    return digest(room.code, message.browser)[:12]


def _news(rooms: Rooms, room: Room, message: Follow) -> Reply:
    browser, screen, ledger = _browser(room, message), room.screen, rooms.ledger(room)
    is_new = message.epoch != room.epoch
    is_arriving = is_new or not message.seen
    if (is_arriving or message.predicts) and not ledger.admits(browser, is_arriving=is_arriving):
        return _turned_away(message, f"This room is full: it takes {MOST_FOLLOWERS} people.")
    question = screen.asked.id if screen.asked else ""
    confirmed = message.predictions.get(question, "")
    own = ledger.prediction_of(browser, question, expected=confirmed)
    # The presenter's copy of a room that has come back may lack the predictions of its last second.
    is_missing = confirmed not in ("", own) and (is_new or not own)
    predicts = message.predicts or ((question, confirmed) if is_missing else None)
    taken, problem = {}, ""
    if predicts:
        try:
            if prediction := _predict(ledger, screen, browser, *predicts):
                taken = {predicts[0]: prediction}
        except InputError as error:
            problem = str(error)
    return {
        "code": room.code,
        "epoch": room.epoch,
        "expiry": room.expiry,
        "seen": room.stamp,
        "pause": PAUSE_SECONDS,
        "scene": {"place": screen.place, "tally": screen.tally, "where": screen.where},
        "taken": taken or None,
        "isRefused": bool(problem),
        "strip": strips.for_follower(screen, taken.get(question, own), problem, is_away=message.is_away),
    }


def follow(rooms: Rooms, message: Follow) -> Reply:
    if message.expiry and has_passed(message.expiry):
        return {"isOver": True, "notice": EXPIRED}
    code = as_code(message.code)
    is_routine = message.seen and not message.predicts
    room = (rooms.glance if is_routine else rooms.find)(code) if code else None
    if not room:
        return _without_a_room(message, code)
    if room.has_ended:
        return {"isOver": True, "notice": "The presenter has ended the room."}
    rooms.ledger(room).hear(_browser(room, message))
    return {} if is_routine and message.seen == room.stamp else _news(rooms, room, message)


def leave(rooms: Rooms, message: Leave) -> Reply:
    """Stop counting a follower as present. Her predictions stay."""
    code = as_code(message.code)
    if code and (room := rooms.find(code)) and not room.has_ended:
        rooms.ledger(room).see_off(_browser(room, message))
    return {}
