"""A room of 100 or 200, each taking a new slider every five seconds for a minute"""

import json
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import numpy as np

from tests.servers import gunicorn, serving

from .measuring import report, resident_megabytes, watching

PAUSE, TURNS = 5, 12


def take_a_slider(connection, chance):
    """Fetch a sweep of a scene that nobody else has, then release it. Returns the sweep's time."""
    steps = ",".join(f"{step + chance.uniform(-0.3, 0.3):.3f}" for step in (-1.5, -0.5, 0.5, 1.5))
    scene, slider = (
        f"b={chance.uniform(-1, 1):.3f}&steps={steps}",
        chance.choice(["theta", "b", "a", "c", "d", "f1", "f2", "f3", "f4"]),
    )

    def ask(method, path, body=None):
        connection.request(
            method, path, body, {"Accept-Encoding": "gzip", "Content-Type": "application/json"}
        )
        reply = connection.getresponse()
        if not reply.read() or reply.status != 200:
            raise OSError(reply.status)

    start = time.perf_counter()
    ask("GET", "/_sweep?" + urlencode({"page": "/", "scene": scene, "slider": slider}))
    taken = time.perf_counter() - start
    ask("POST", "/_show", json.dumps({"path": "/", "query": scene, "changes": {slider: "0.4"}}))
    return taken


def load(label, server, people):
    def participant(seed, pause=PAUSE, turns=TURNS):
        chance, times = random.Random(seed), []
        start = time.perf_counter() + chance.uniform(0, pause)
        for turn in range(turns):
            time.sleep(max(0, start + turn * pause - time.perf_counter()))
            with closing(HTTPConnection(server.url.removeprefix("http://"), timeout=20)) as connection:
                try:
                    times.append(take_a_slider(connection, chance))
                except OSError:
                    times.append(np.nan)
        return times

    unloaded = statistics.median(participant(-1, 0, 60)[10:])
    with (
        watching(lambda: resident_megabytes(server.process.pid), 1) as memory,
        ThreadPoolExecutor(people) as pool,
    ):
        times = np.concatenate(list(pool.map(participant, range(people))))
    errors, slow, early, late = (
        np.isnan(times).sum(),
        np.nanpercentile(times, 95),
        max(memory[10:20]),
        max(memory[-10:]),
    )
    text = (
        f"{errors} errors in {len(times):,}; sweep {1000 * unloaded:.0f} ms alone, 95th percentile"
        f" {1000 * slow:.0f} ms (× {slow / unloaded:.1f}); {early:.0f} → {late:.0f} MB"
    )
    report(label, text, not errors and slow <= 5 * unloaded and late < 1.1 * early)


def run(_):
    with serving() as server:
        load("irt-explorer, 100 people", server, 100)
    with serving(gunicorn("--workers", "2")) as server:
        load("gunicorn, two workers, 200 people", server, 200)
