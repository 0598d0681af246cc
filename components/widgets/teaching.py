"""The words around a teaching view: the plain question that opens it, and the field's terms on request."""

from ..live.nodes import Node, el
from .folds import more
from .tables import note


def opening_question(text: str) -> Node:
    """A lesson's step asks its own, so this is no part that a step could show."""
    return el("p.opening-question", text)


def in_technical_terms(*paragraphs: str) -> Node:
    return more(*map(note, paragraphs), title="In technical terms")
