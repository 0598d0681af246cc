"""Work on several cores. NumPy lets other threads run while it computes."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from .arrays import Array

Part = TypeVar("Part")
Result = TypeVar("Result")

THREADS = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, 4)
"""More would mostly wait for the interpreter, and Python in a browser has none."""
_VALUES_IN_A_BLOCK = 200_000


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController  # The static site does not have it.

    return ThreadpoolController()


def in_threads(work: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """The results of `map` in the same order, so that no sum depends on the number of cores."""
    if min(THREADS, len(parts)) < 2:
        yield from map(work, parts)
        return
    from concurrent.futures import ThreadPoolExecutor

    # The threads of the matrix products would only get in the way of these.
    with _libraries().limit(limits=1), ThreadPoolExecutor(THREADS) as pool:
        yield from pool.map(work, parts)


def by_block(work: Callable[[slice], Result], table: Array) -> Iterator[Result]:
    """What `work` gives for each run of a table's rows. A run takes little memory as floats."""
    size = max(1, _VALUES_IN_A_BLOCK // max(table.shape[1], 1))
    return in_threads(work, [slice(start, start + size) for start in range(0, max(len(table), 1), size)])
