"""The three verbs, as the worker in a visitor's browser calls them (scripts/worker.js)."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from irtcore import InputError

from ..live.requests import Request
from ..live.working import carry_out
from ..site import SITE


def show(asked: str) -> bytes:
    return SITE.show(Request(**json.loads(asked)))


def sweep(asked: str) -> bytes:
    given = json.loads(asked)
    request = Request(given["page"], given["scene"], documents=given["documents"])
    try:
        return SITE.sweep(request, given["slider"], given.get("position"))
    except InputError:
        return b"null"


def task(asked: str, files: Iterable[Any], send: Callable[[str], None]) -> bytes:
    """Carry out a task.

    Each file is JavaScript's pair of a name and a buffer. All that there is to say goes to `send`.
    """
    contents = [(name, buffer.to_bytes()) for name, buffer in files]
    carry_out(SITE, Request(**json.loads(asked)), contents, lambda line: send(line.decode()))
    return b"null"
