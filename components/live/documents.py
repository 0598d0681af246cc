"""What is too large for a link, and so is kept by the browser."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Stored = dict[str, Any]
"""A document as JSON holds it."""


@dataclass(frozen=True)
class Document(Generic[T]):
    """The browser sends it with each request that needs it. Its other half is assets/documents.js."""

    name: str
    load: Callable[[Stored], T]
    dump: Callable[[T], Stored]
    default: Callable[[], T]
    title: Callable[[T], str]
    """What a list of recent ones calls it."""
