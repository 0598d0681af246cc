"""How long work tells of its progress."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Hears the share of the work that is done, and what is being done."""


def quietly(share: float, text: str) -> None:
    """The progress listener that says nothing."""


def stage(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    """Progress within one stretch of a longer job."""
    return lambda share, text: progress(start + share * (end - start), label or text)
