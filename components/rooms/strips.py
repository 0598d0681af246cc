"""The strip above the plots that says how a room stands, and in which a follower predicts."""

from urllib.parse import parse_qsl

from ..live.nodes import Node, el
from ..widgets.sketch_pad import sketch_pad
from .addresses import Addresses
from .codes import spelled
from .dialogs import as_typed, command
from .limits import MOST_QUESTIONS
from .messages import Asked
from .record import Record
from .rooms import Room, Screen

_INSTEAD = {
    "private": "They do not get this view: your own or changed banks and data stay here.",
    "between": "They do not get this view, and are told that you are setting up.",
}


def _strip(*children: Node, classes: str) -> Node:
    lost = el("p.when-lost", "The room is out of reach. Still trying…", role="status")
    return el("section.room", *children, lost, aria_label="Room", classes=classes)


def _state(record: Record, present: set[str]) -> Node:
    poll, text = record.polls.get(record.current), f"{len(present)} here"
    if not poll:
        too_many = f" · A room takes {MOST_QUESTIONS} questions. For more, start another."
        return el("span", text + too_many * bool(record.current))
    answered = len(poll.predictions)
    if poll.is_open and (asked := len(present | set(poll.predictions))):
        count = f"{answered} of {asked} {'has' if answered == 1 else 'have'} answered"
        return el("b", f"Vote {poll.asked.vote}: " * (poll.asked.vote > 1) + count)
    return el("span", f"{text} · {answered} answered")


def _caution(screen: Screen) -> str:
    """Whatever followers have that she would not expect from her own screen."""
    if instead := _INSTEAD.get(dict(parse_qsl(screen.place.query)).get("following", "")):
        return instead
    if screen.is_off_the_question:
        return "Until Reveal they see the question as it was set."
    if screen.asked and not screen.is_asking and not screen.asked.answer:
        return "Reveal has closed this vote."
    return ""


def for_presenter(room: Room, record: Record, present: set[str], addresses: Addresses) -> Node:
    way_in = (
        f"Join at {as_typed(addresses.sites[0])} with " if addresses.sites else "Only this computer can join "
    )
    again = command(
        "Ask again",
        "again",
        data_question=record.current,
        classes="plain",
        title="Keep this vote, and take another on the same question",
    )
    return _strip(
        el(
            "div.row.wrapping",
            el("p", way_in, el("b", spelled(room.code), id="room-code")),
            el("p", _caution(room.screen), id="room-caution", role="status"),
            el("p", _state(record, present), id="room-state", role="status"),
            again if record.can_ask_again else None,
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
                aria_keyshortcuts="a" if each == asked.options[0] else None,
                data_answers=True,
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
        aria_keyshortcuts="a",
        data_answers=True,
    )
    send = el("button.primary", "Send")
    return el("form.row.predicting", box, send, data_room="predict", data_question=asked.id)


def _way_to_answer(screen: Screen, own: str) -> Node:
    if (asked := screen.asked) and asked.sheet:
        return sketch_pad(asked.sheet, own, asked.id, is_open=screen.is_asking, data_room="predict")
    return _form(asked, own) if asked and screen.is_asking else None


def _status(screen: Screen, own: str) -> str:
    if not screen.asked:
        return "Following the presenter" + f": {screen.where}" * bool(screen.where)
    again = "You are asked again. " * (screen.asked.vote > 1)
    if screen.asked.sheet and screen.is_asking:
        return "Your sketch is in. Draw over it to change it." if own else f"{again}Draw in the dashed frame."
    if screen.asked.sheet and own:
        return "Your sketch is dashed."
    if screen.is_asking:
        return (
            f"You predict {_as_shown(own, screen.asked)}. You can still change it."
            if own
            else f"{again}Make your prediction."
        )
    return f"You predicted {_as_shown(own, screen.asked)}." if own else "Predictions are closed."


def _of_her_prediction(*words: Node) -> Node:
    """The place where assets/room-following.js says that a prediction waits, if the server is away."""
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
        _way_to_answer(screen, own),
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
