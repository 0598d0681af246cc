"""Long work, in a process of its own: it stalls nobody's sliders, and ends when the browser hangs up."""

import hashlib
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Iterator
from functools import cache
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any

from threadpoolctl import threadpool_limits

from .nodes import to_json
from .page import Upload, page_of
from .requests import Request, attempt, effects

AT_ONCE = 2
MOST_WAITING = 2
"""Each holds one of the server's threads. Any more wait in their browsers, which ask again."""
LONGEST_SECONDS = 600
_HEARTBEAT_SECONDS = 0.25

_processes: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
_running = threading.Semaphore(AT_ONCE)
_admitted = threading.Semaphore(AT_ONCE + MOST_WAITING)


def _line(**message: object) -> bytes:
    return to_json(message) + b"\n"


def digest_of(files: list[tuple[str, bytes]]) -> str:
    digests = b"".join(hashlib.sha256(content).digest() for _, content in files)
    return f"files-{hashlib.sha256(digests).hexdigest()[:24]}"


def _work(pipe: Connection, site: str, request: Request, names: list[str]) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    threadpool_limits(1)
    files = [(name, pipe.recv_bytes()) for name in names]
    upload = Upload(
        digest_of(files), files, lambda share, text: pipe.send_bytes(_line(progress=share, text=text))
    )
    scene, _ = resolve_name(site).scene(request)
    name, *arguments = request.action
    outcome = attempt(scene, lambda: page_of(scene).tasks[name](scene, upload, *arguments))
    # Only what the task changed, since the user may have moved a slider meanwhile.
    changes = {
        each.name: each.write(outcome.scene[each.name])
        for each in scene.form.fields
        if outcome.scene[each.name] != scene[each.name]
    }
    pipe.send_bytes(_line(result=effects(outcome) | {"changes": changes, "filesKey": upload.key}))


class Busy(Exception):
    """There is no room for another task yet."""


def run_task(site: str, request: Request, files: list[tuple[str, bytes]]) -> Iterator[bytes]:
    """Yield lines of JSON: progress, then the result. Empty lines test whether the browser is there.

    A process starts from nothing, so `site` is the name under which it can import the `Site`.
    """
    if not _admitted.acquire(blocking=False):
        raise Busy
    try:
        yield b"\n"
        while not _running.acquire(timeout=_HEARTBEAT_SECONDS):
            yield _line(progress=0, text="Waiting for other people's work to finish")
        try:
            yield from _supervise(site, request, files)
        finally:
            _running.release()
    finally:
        _admitted.release()


def _supervise(site: str, request: Request, files: list[tuple[str, bytes]]) -> Iterator[bytes]:
    warm_up(site)
    ours, theirs = _processes.Pipe()
    process = _processes.Process(
        target=_work, args=(theirs, site, request, [name for name, _ in files]), daemon=True
    )
    process.start()
    theirs.close()
    deadline = time.monotonic() + LONGEST_SECONDS
    try:
        while files:
            ours.send_bytes(files.pop(0)[1])
        while time.monotonic() < deadline:
            line = ours.recv_bytes() if ours.poll(_HEARTBEAT_SECONDS) else b"\n"
            yield line
            if line.startswith(b'{"result"'):
                return
        yield _line(
            refusal=f"The work was stopped after {LONGEST_SECONDS // 60} minutes. Nothing was changed."
        )
    except (EOFError, OSError):
        yield _line(refusal="The work stopped early, perhaps for lack of memory. Nothing was changed.")
    finally:
        process.kill()
        process.join()
        ours.close()


@cache
def warm_up(site: str) -> None:
    """Start the process that tasks are forked from, so that the first upload does not wait for imports."""
    if sys.platform != "win32":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload([site.partition(":")[0], "pandas", "openpyxl"])
        # After the page that asked has been answered.
        threading.Timer(0.3, forkserver.ensure_running).start()
