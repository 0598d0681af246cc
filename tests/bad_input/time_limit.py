"""A plugin for `make fuzz`, which shares the minutes among the properties and stops each at its share."""

import math
import os
import time
from functools import wraps

import pytest
from hypothesis.errors import UnsatisfiedAssumption


class TimeIsUp(BaseException):
    """Hypothesis takes any `Exception` for a counterexample."""


def pytest_addoption(parser):
    parser.addoption("--minutes", type=float, required=True, help="for all the properties together")


def _until(end, test):
    has_failed = False

    @wraps(test)
    def limited(*arguments, **keywords):
        nonlocal has_failed
        # Stopping after a failure would lose it, so Hypothesis may finish shrinking that.
        if time.monotonic() > end and not has_failed:
            raise TimeIsUp
        try:
            test(*arguments, **keywords)
        except (Exception, pytest.fail.Exception) as error:
            has_failed |= not isinstance(error, UnsatisfiedAssumption)
            raise

    return limited


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    turns = math.ceil(len(pyfuncitem.session.items) / workers)
    end = time.monotonic() + 60 * pyfuncitem.config.getoption("minutes") / turns
    handle = pyfuncitem.obj.hypothesis
    handle.inner_test = _until(end, handle.inner_test)
    try:
        return (yield)
    except TimeIsUp:
        return True
