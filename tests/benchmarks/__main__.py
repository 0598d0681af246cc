"""Run the benchmarks: all, or those named. Each figure stands beside its peer's from the same run."""

import sys
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_limits

from . import (
    analysis,
    banks,
    booklets,
    calibration,
    dif,
    dragging,
    followers,
    forms,
    notebook,
    planning,
    reading,
    room,
    site,
    standard_statistics,
    trust,
    waiting,
)

SECTIONS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        dragging,
        waiting,
        banks,
        forms,
        reading,
        calibration,
        booklets,
        analysis,
        standard_statistics,
        trust,
        dif,
        planning,
        notebook,
        room,
        followers,
        site,
    )
}

threadpool_limits(1)
for name in sys.argv[1:] or SECTIONS:
    if name not in SECTIONS:
        sys.exit(f"There is no benchmark {name!r}. Choose from {', '.join(SECTIONS)}.")
    print(f"\n## {SECTIONS[name].__doc__}")
    with tempfile.TemporaryDirectory() as folder:
        SECTIONS[name].run(Path(folder))
