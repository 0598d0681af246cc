"""Long work, in a process of its own: it stalls nobody's sliders, and ends when the browser hangs up."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Generator, Iterator
from functools import cache
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from ..live.requests import Request
from ..live.working import carry_out, line_of
from .task_places import Places

AT_ONCE = 2
MOST_WAITING = 2
"""Each holds one of the server's threads. Any more wait in their browsers, which ask again."""
PLACES = Places(AT_ONCE + MOST_WAITING)
LONGEST_SECONDS = 600
_HEARTBEAT_SECONDS = 0.25

_processes: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
_running = threading.Semaphore(AT_ONCE)


class Sent(NamedTuple):
    request: Request
    files: list[tuple[str, memoryview]]
    is_invited: bool


def _work(pipe: Connection, site: str, request: Request, names: list[str]) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    threadpool_limits(1)
    carry_out(resolve_name(site), request, [(name, pipe.recv_bytes()) for name in names], pipe.send_bytes)


def run_task(site: str, sent: Sent) -> Generator[bytes, None, None]:
    """Yield lines of JSON: progress, then the result. Empty lines test whether the browser is there.

    A process starts from nothing, so `site` is the name under which it can import the `Site`.
    """
    with PLACES.taking_one(is_invited=sent.is_invited):
        yield b"\n"
        while not _running.acquire(timeout=_HEARTBEAT_SECONDS):
            yield line_of(progress=0, text="Waiting for other people's work to finish")
        try:
            yield from _supervise(site, sent.request, sent.files)
        finally:
            _running.release()


def _supervise(site: str, request: Request, files: list[tuple[str, memoryview]]) -> Iterator[bytes]:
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
        yield line_of(
            refusal=f"The work was stopped after {LONGEST_SECONDS // 60} minutes. Nothing was changed."
        )
    except (EOFError, OSError):
        yield line_of(refusal="The work stopped early, perhaps for lack of memory. Nothing was changed.")
    finally:
        process.kill()
        process.join()
        ours.close()


@cache
def warm_up(site: str) -> None:
    """Start the process that tasks are forked from, so that the first upload does not wait for imports."""
    if sys.platform != "win32":
        from multiprocessing import forkserver

        _processes.set_forkserver_preload([site.partition(":")[0], "bs4", "xlsxwriter"])
        # After the page that asked has been answered.
        threading.Timer(0.3, forkserver.ensure_running).start()
