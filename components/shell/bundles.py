"""The scripts and the styles of `assets/`, joined into a few files.

A distant browser then waits for four replies and not thirty, and no listener misses a later script.
"""

from importlib.resources import files
from pathlib import Path

from ..plots.styles import stylesheet

ASSETS = Path(str(files("irt_explorer.assets") / "stage.js")).parent
_EXPORTED = ("draw.js", "graphs.js")
"""Exported HTML files carry these, so they stay apart."""


def _each(pattern: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(ASSETS.glob(pattern))}


def scripts() -> dict[str, bytes]:
    """The scripts by name, in the order in which they load."""
    rest = _each("*.js")
    apart = {name: rest.pop(name) for name in _EXPORTED}
    return apart | {"stage.js": b"\n".join(rest.values())}


def style() -> bytes:
    return b"\n".join([stylesheet().encode(), *_each("*.css").values()])
