"""Clocks, memory, peers and inputs for the benchmarks."""

import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
import tracemalloc
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from irtcore import Bank, make_item, simulate_responses, write_bank
from tests.programs import chromium_path

BASELINE = (sys.executable, str(Path(__file__).with_name("plain_dash.py")), "{port}")
NO_R = "Rscript with mirt and TAM is not on PATH, so the peers are not timed."


def report(label, text, met=None):
    print(f"{label:<44} {text}{'' if met is None else '  [met]' if met else '  [MISSED]'}", flush=True)


def seconds(work, repeats=5):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def allocated_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def resident_megabytes(pid):
    """Of a server and all its children, with shared pages counted in each."""
    total, server = 0, psutil.Process(pid)
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


@contextmanager
def watching(measure, every=0.05):
    """Collects a measurement over and over while the block runs."""
    readings, done = [], threading.Event()

    def watch():
        while not done.wait(every):
            readings.append(measure())

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield readings
    finally:
        done.set()
        thread.join()


def r_numbers(setup, expression):
    """The value of an R expression on one thread, or [] if there is no R."""
    if not shutil.which("Rscript"):
        return []
    code = f"suppressMessages({{{setup}}}); cat('\\n', {expression})"
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(["Rscript", "-e", code], env=one_thread, capture_output=True, text=True, check=True)
    return list(map(float, done.stdout.splitlines()[-1].split()))


def r_seconds(setup, work, repeats=3):
    """The median time of an R expression, or None if there is no R."""
    return next(
        iter(r_numbers(setup, f"median(replicate({repeats}, system.time({work})[['elapsed']]))")), None
    )


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


def random_bank(count, model="grm"):
    random = np.random.default_rng(count)

    def item():
        if model == "nominal":  # The slopes rise with the option, since mirt takes the last for the best.
            slopes = np.sort(random.normal(0, 0.4, 4)) + np.array([0, 0, 0, 1])
            return make_item(model, slopes=slopes, intercepts=random.normal([0, 0, 0, 1], 0.5))
        own = {"c": random.uniform(0.1, 0.3)} if model == "3pl" else {}
        if model == "grm":
            own = {"steps": np.sort(random.normal(0, 0.3, 4)) + np.linspace(-1.2, 1.2, 4)}
        return make_item(model, a=random.lognormal(0.2, 0.3), b=random.normal(0, 0.8), **own)

    return Bank({f"Q{i + 1}": item() for i in range(count)})


def bank_file(folder, count):
    write_bank(random_bank(count), path := folder / f"bank{count}.csv")
    return path


def responses_file(folder, persons, items, model, sample=0):
    responses = simulate_responses(random_bank(items, model), persons, seed=persons + sample)
    path = folder / f"{model}{persons}.csv"
    np.savetxt(
        path, responses.answers, fmt="%d", delimiter=",", header=",".join(responses.items), comments=""
    )
    return path
