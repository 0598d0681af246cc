"""How long work tells of its progress."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Hears the share of the work that is done, and what is being done."""


def quietly(share: float, text: str) -> None:
    """The progress listener that says nothing."""
