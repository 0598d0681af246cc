"""The scripts and the styles of `assets/`, each as one file.

A distant browser then waits for two replies and not thirty, and no script runs before the others are there.
"""

from importlib.resources import files
from pathlib import Path

from ..plots.styles import stylesheet

ASSETS = Path(str(files("irt_explorer.assets") / "stage.js")).parent


def _each(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(ASSETS.glob(pattern))]


def script() -> bytes:
    return b"\n".join(_each("*.js"))


def style() -> bytes:
    return b"\n".join([stylesheet().encode(), *_each("*.css")])
