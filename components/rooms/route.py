"""The one route of rooms. Codes and secrets travel in the body, which no server logs."""

import logging
from contextlib import suppress

import flask
from dash import Dash

from irtcore import InputError

from ..live.nodes import to_json
from . import dialogs
from .addresses import Listener
from .following import follow, leave
from .leading import lead, start
from .limits import LARGEST_MESSAGE, Rate, TryLater
from .messages import Door, Follow, Lead, Leave, Message, Reply, Start, Tallies, read
from .record import Record
from .rooms import Rooms
from .spreadsheet import tallies_file
from .storage import Storage


def answer(rooms: Rooms, body: bytes, listener: Listener) -> Reply:
    message: Message = read(Message, body)  # type: ignore[arg-type]
    match message:
        case Follow():
            return follow(rooms, message)
        case Leave():
            return leave(rooms, message)
        case Lead():
            return lead(rooms, message, listener)
        case Start():
            return start(rooms)
        case Door(is_invited=True):
            return {"dialog": dialogs.joining()}
        case Door():
            return {"dialog": dialogs.door(message.own, has_tallies=message.has_tallies)}
        case Tallies():
            return {"download": tallies_file(read(Record, message.kept), message.decimal_comma)}


def add_route(app: Dash, storage: Storage) -> None:
    rooms, logging_rate = Rooms(storage), Rate(1, 1 / 60)

    @app.server.post(f"{app.config.routes_pathname_prefix}_room")
    def room() -> flask.Response:
        request = flask.request
        request.max_content_length = LARGEST_MESSAGE
        # Another site's page cannot send this type without asking first.
        if not request.is_json:
            flask.abort(415)
        listener = Listener(request.environ["SERVER_NAME"], request.environ["SERVER_PORT"])
        try:
            reply, status = answer(rooms, request.get_data(cache=False), listener), 200
        except InputError as error:
            reply, status = {"notice": str(error)}, 400
        except TryLater as error:
            reply, status = {}, 503 if error.__cause__ else 429
            if error.__cause__:
                with suppress(TryLater):
                    logging_rate.spend()
                    logging.getLogger(__name__).error("The rooms' storage failed: %r", error.__cause__)
        return flask.Response(
            to_json(reply), status, {"Cache-Control": "no-store"}, mimetype="application/json"
        )
