"""A plugin for `make fuzz`, which runs each property again and again until its share of the time is spent."""

import inspect
import math
import os
import time

import pytest


def pytest_addoption(parser):
    parser.addoption("--minutes", type=float, required=True, help="for all the properties together")


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    share = 60 * pyfuncitem.config.getoption("minutes") / math.ceil(len(pyfuncitem.session.items) / workers)
    fixtures = {name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters}
    start, rounds = time.monotonic(), 0
    while not rounds or (time.monotonic() - start) * (rounds + 1) / rounds < share:
        pyfuncitem.obj(**fixtures)
        rounds += 1
    return True
