"""The strip above the plots that says how a room stands, and in which a follower predicts."""

from urllib.parse import parse_qsl

from ..live.nodes import Node, el
from .addresses import Addresses
from .codes import spelled
from .dialogs import as_typed, command
from .limits import MOST_QUESTIONS
from .messages import Asked
from .record import Record
from .rooms import Room, Screen


def _strip(*children: Node, classes: str) -> Node:
    lost = el("p.when-lost", "The room is out of reach. Still trying…", role="status")
    return el("section.room", *children, lost, aria_label="Room", classes=classes)


def _state(room: Room, record: Record) -> Node:
    poll = record.polls.get(record.current)
    if poll and poll.is_open and record.followers:
        count = f"{len(poll.predictions)} of {len(record.followers)}"
        return el("b", f"{count} {'has' if len(poll.predictions) == 1 else 'have'} answered")
    text = f"{len(record.followers)} joined"
    if poll:
        text += f" · {len(poll.predictions)} answered"
    elif record.current:
        text += f" · A room takes {MOST_QUESTIONS} questions. For more, start another."
    elif ("following", "private") in parse_qsl(room.screen.place.query):
        text += " · They do not get this view: your own banks and data stay here."
    return el("span", text)


def for_presenter(room: Room, record: Record, addresses: Addresses) -> Node:
    way_in = (
        f"Join at {as_typed(addresses.sites[0])} with " if addresses.sites else "Only this computer can join "
    )
    return _strip(
        el(
            "div.row.wrapping",
            el("p", way_in, el("b", spelled(room.code), id="room-code")),
            el("p", _state(room, record), id="room-state", role="status"),
            command("Invite or end…", "invite", classes="plain"),
        ),
        classes="leads",
    )


def _as_shown(prediction: str, asked: Asked) -> str:
    return f"“{prediction}”" if asked.options else prediction.replace("-", "−")


def _form(asked: Asked, own: str) -> Node:
    if asked.options:
        buttons = (
            command(
                each,
                "predict",
                data_question=asked.id,
                data_text=each,
                aria_pressed=each == own,
                classes="long",
            )
            for each in asked.options
        )
        return el("div.row.wrapping.predicting", *buttons, role="group", aria_label="Your prediction")
    box = el(
        "input",
        name="text",
        defaultValue=own,
        key=asked.id,
        # A phone's pad of digits may have no minus sign.
        inputMode="decimal" if asked.low is not None and asked.low >= 0 else None,
        autoComplete="off",
        maxLength=20,
        aria_label="Your prediction",
        placeholder="Your prediction",
    )
    send = el("button.primary", "Send")
    return el("form.row.predicting", box, send, data_room="predict", data_question=asked.id)


def _status(screen: Screen, own: str) -> str:
    if not screen.asked:
        return "Following the presenter" + f": {screen.where}" * bool(screen.where)
    if screen.is_asking:
        return (
            f"You predict {_as_shown(own, screen.asked)}. You can still change it."
            if own
            else "Make your prediction."
        )
    return f"You predicted {_as_shown(own, screen.asked)}." if own else "Predictions are closed."


def _of_her_prediction(*words: Node) -> Node:
    """While a prediction waits, assets/room-following.js says so here, since the server may be away."""
    return el("span", *words, id="own-prediction")


def _with_leave(*children: Node) -> Node:
    return el(
        "div.row.standing", *children, command("Leave", "leave", classes="plain", aria_label="Leave the room")
    )


def for_follower(screen: Screen, own: str, problem: str, *, is_away: bool) -> Node:
    if is_away:
        text = "A question awaits." if screen.is_asking and not own else "On your own."
        back = command("Back to the presenter", "return", classes="primary")
        return _strip(
            _with_leave(back, el("p", text, role="status", id="room-state")), classes="follows away"
        )
    return _strip(
        _form(screen.asked, own) if screen.asked and screen.is_asking else None,
        _with_leave(
            el(
                "p",
                _of_her_prediction(
                    el("b.wrong", f"{problem} ") if problem else None,
                    _status(screen, own) if own or not problem else None,
                ),
                role="status",
                id="room-state",
            )
        ),
        classes="follows",
    )


def while_closed() -> Node:
    text = "The room is not open just now. You will be back in it as soon as the presenter is. "
    state = el("p", text, _of_her_prediction(), role="status", id="room-state")
    return _strip(_with_leave(state), classes="follows")
