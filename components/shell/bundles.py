"""The scripts and the styles of `assets/`, joined into a few files.

A distant browser then waits for three replies and not thirty, and no listener misses a later script.
"""

from importlib.resources import files
from pathlib import Path

from ..plots.styles import stylesheet

ASSETS = Path(str(files("irt_explorer.assets") / "stage.js")).parent
_EXPORTED = "draw.js"
"""Exported HTML files carry this script, so it stays apart."""


def _each(pattern: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(ASSETS.glob(pattern))}


def scripts() -> dict[str, bytes]:
    """The scripts by name, in the order in which they load."""
    rest = _each("*.js")
    return {_EXPORTED: rest.pop(_EXPORTED), "stage.js": b"\n".join(rest.values())}


def style() -> bytes:
    return b"\n".join([stylesheet().encode(), *_each("*.css").values()])
