"""Read the request for a task: one line of JSON, then the files. A form's parser would spool them to disk."""

import mmap
import shutil

import flask
import orjson

from ..live.requests import Request
from .bare_app import LARGEST_REQUEST
from .task_processes import Sent


def read_task(sent: flask.Request) -> Sent:
    """The files lie in memory that goes back to the system with them.

    The allocator would keep each thread's largest request for good.
    """
    sent.max_content_length = LARGEST_REQUEST
    if sent.mimetype != "application/octet-stream":
        flask.abort(415)
    stream = sent.stream  # This refuses a request that is too large.
    body = mmap.mmap(-1, sent.content_length or LARGEST_REQUEST)
    shutil.copyfileobj(stream, body)
    whole = memoryview(body)[: body.tell()]
    start = body.find(b"\n", 0, len(whole)) + 1 or len(whole)
    head, files = orjson.loads(whole[:start]), []
    for name, size in head["files"]:
        files.append((name, whole[start : start + size]))
        start += size
    return Sent(Request(**head["request"]), files, bool(head.get("isInvited")))
