"""The words around a teaching view: the plain question that opens it, and the field's terms on request."""

from ..live.nodes import Node, el
from .folds import more
from .tables import note


def opening_question(text: str) -> Node:
    """The question that opens a view. It is no part, since a lesson's step asks its own."""
    return el("p.opening-question", text)


def in_technical_terms(*paragraphs: str) -> Node:
    return more(*map(note, paragraphs), title="In technical terms")
