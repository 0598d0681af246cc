"""Use the other cores, once a crowd is waiting. Threads in one interpreter only slow each other down."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

CROWD = 3
"""So many requests wait at once only if several people are there."""
MOST = 4
IDLE_SECONDS = 600
_GONE = (EOFError, OSError)
_processes = multiprocessing.get_context("spawn")


def _help(pipe: Any, maker: str) -> None:
    """Work as a helper until none is needed, or until the server's end of the pipe closes for any reason."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches it too.
    work = resolve_name(maker)()
    with suppress(*_GONE):
        pipe.send_bytes(b"")
        while pipe.poll(IDLE_SECONDS):
            job, reply = pipe.recv(), b""
            with suppress(Exception):  # The server then does the job itself, and meets the same error.
                reply = work(*job)
            pipe.send_bytes(reply)


class Helpers:
    """Jobs take turns: in this process while it has no helpers, and otherwise in theirs.

    A helper starts from nothing, so `maker` is the name under which it can import a function that makes
    `work`. Without one there are no helpers.
    """

    def __init__(self, work: Callable[..., bytes], maker: str = "") -> None:
        cores = os.cpu_count() or 1
        self._work, self._maker, self._most = work, maker, min(cores, MOST) if maker and cores > 1 else 0
        self._changed = threading.Condition()
        self._idle: list[Any] = []
        self._ready = self._waiting = 0
        self._is_starting = self._is_busy_here = False

    def run(self, *job: object) -> bytes:
        with self._changed:
            self._waiting += 1
            if self._waiting >= CROWD and self._ready < self._most and not self._is_starting:
                self._is_starting = True
                threading.Thread(target=self._start, daemon=True).start()
            self._changed.wait_for(lambda: self._idle or not (self._ready or self._is_busy_here))
            self._waiting -= 1
            pipe = self._idle.pop() if self._idle else None
            self._is_busy_here |= pipe is None
        if pipe is not None:
            return self._ask(pipe, job) or self._work(*job)
        try:
            return self._work(*job)
        finally:
            with self._changed:
                self._is_busy_here = False
                self._changed.notify()

    def _ask(self, pipe: Any, job: tuple[object, ...]) -> bytes:
        reply = None
        try:
            with suppress(*_GONE):
                pipe.send(job)
                reply = pipe.recv_bytes()
        finally:
            with self._changed:
                if reply is None:
                    self._ready -= 1
                    pipe.close()
                else:
                    self._idle.append(pipe)
                self._changed.notify()
        return reply or b""

    def _start(self) -> None:
        """One by one, so that the crowd keeps a core. If one cannot start, none is tried again."""
        for _ in range(self._most - self._ready):
            ours, theirs = _processes.Pipe()
            try:
                with theirs:
                    _processes.Process(target=_help, args=(theirs, self._maker), daemon=True).start()
                ours.recv_bytes()
            except _GONE:
                return
            with self._changed:
                self._ready += 1
                self._idle.append(ours)
                self._changed.notify()
        self._is_starting = False
