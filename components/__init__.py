"""The dashboard: scenes, controls, figures, sentences and pages. It holds no formula.

In a notebook, `plot` gives a Plotly figure and `explore` the live page.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .notebook.exploring import explore
    from .notebook.plotting import plot

__all__ = ["explore", "plot"]
_HOMES = {"explore": ".notebook.exploring", "plot": ".notebook.plotting"}


def __getattr__(name: str) -> object:
    """A public name, imported late so that the command can open a browser before the libraries load."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
