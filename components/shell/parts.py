"""The parts of any page's frame: its plots, tables, numbers and words, each under a name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..live.nodes import Element, Node
from ..live.page import Frame
from ..live.wording import children, has_class, prop, words
from ..plots.plot import Plot, plots_in
from ..widgets.parts import part

SENTENCE, NOTES = WORDS = ("sentence", "notes")
_CONTROLS = ("a", "button", "label", "select")


class Part(NamedTuple):
    name: str
    title: str


def _named_after(title: str, suffix: str = "") -> str:
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFKC", f"{title[:60]} {suffix}").lower()))


def part_of(node: Node) -> Part | None:
    """The part that a node is, if any. The usual widgets are parts, and `part` names any other."""
    if isinstance(node, Plot):
        return Part(node.name, node.heading if node.title.endswith(" ") else node.full_title)
    if not isinstance(node, list):
        return None
    if name := prop(node, "data-part"):
        return Part(name, prop(node, "data-title"))
    if has_class(node, "sentence"):
        return Part(SENTENCE, "The sentence on what is seen")
    if has_class(node, "figure"):
        label = words(node[2])
        return Part(prop(node, "id") or _named_after(label, "value"), f"{label} (at the side)")
    if node[0] == "table":
        heads = [words(cell) for head in children(node) if head[0] == "thead" for cell in head[2][2:]]
        label = ", ".join(filter(None, heads))
        return Part(_named_after("table", label[:60]), f"Table of {label}" if label else "Table")
    if prop(node, "role") == "region" and not plots_in([node]):
        return Part(_named_after(prop(node, "aria-label")), prop(node, "aria-label"))
    return None


def is_heading(node: Node) -> bool:
    return isinstance(node, list) and (node[0] in ("h2", "h3") or has_class(node, "side-title"))


def _outermost(nodes: Iterable[Node]) -> Iterator[tuple[Part, Node]]:
    for node in nodes:
        if found := part_of(node):
            yield found, node
        elif isinstance(node, list):
            yield from _outermost(node[2:])


def _marked_within(node: Element) -> Iterator[Element]:
    for child in children(node):
        yield from [child] if prop(child, "data-part") else _marked_within(child)


def hidden_with(node: Node) -> list[Node]:
    """What can be hidden of a part: itself, or else the parts that are marked within it."""
    if not isinstance(node, list):
        return [node]
    return [] if prop(node, "data-given") else [*_marked_within(node)] or [node]


def with_notes(frame: Frame) -> Frame:
    """A frame in which the readout's words that belong to no other part make one part."""

    def named(node: Node) -> Node:
        if not isinstance(node, list) or is_heading(node) or node[0] in _CONTROLS:
            return node
        return node if any(_outermost([node])) else part(NOTES, "Further notes", node)

    return replace(frame, readout=[named(node) for node in frame.readout])


def _all(frame: Frame) -> Iterator[tuple[Part, Node]]:
    return _outermost([*frame.panels, *with_notes(frame).readout, *frame.controls])


def titles_in(nodes: Iterable[Node]) -> dict[str, str]:
    return dict(found for found, _ in _outermost(nodes))


def can_be_shown(frame: Frame) -> dict[str, str]:
    """The titles of the parts that a step can show, by name."""
    return dict(found for found, _ in _all(frame))


def can_be_hidden(frame: Frame) -> dict[str, str]:
    return titles_in(inner for _, node in _all(frame) for inner in hidden_with(node))
