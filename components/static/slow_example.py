"""Data's largest example takes many minutes in a browser, so it is analysed with the site's build."""

from pathlib import Path

import irtcore
from irtcore.progress import quietly

from ..live.fingerprints import fingerprint_of_code
from ..pages.data import simulated
from ..pages.data.state import ANALYSIS

PLACE = f"irt_explorer/pages/data/{simulated.READY_MADE.name}"


def entrance_test(cache: Path) -> bytes:
    """The analysed example, which is kept until the code that makes it changes."""
    code = fingerprint_of_code(Path(irtcore.__file__).parent, simulated.READY_MADE.parent)
    if not (kept := cache / f"example-{code}.json").exists():
        unfinished = kept.with_suffix(".part")
        unfinished.write_text(ANALYSIS.written(simulated.entrance_test(quietly)), encoding="utf-8")
        unfinished.replace(kept)
    return kept.read_bytes()
