"""Take out of a frame what people are to predict. It never reaches the browser, so nothing there tells it."""

from collections.abc import Collection
from dataclasses import replace

from ..live.nodes import Element, Node, el
from ..live.page import Frame
from ..live.wording import has_class, prop
from ..plots.plot import Plot
from ..widgets.parts import part
from .parts import WORDS, Part, hidden_with, part_of, with_notes


def _stand_in(node: Node, found: Part) -> Node:
    if isinstance(node, Plot):
        return node.blank()
    assert isinstance(node, list)
    unknown = el("b.number.unknown", "?", role="img", aria_label="Hidden")
    if found.name in WORDS:
        shown = el("p", hidden=True)
    elif has_class(node, "number"):
        shown = unknown
    elif has_class(node, "figure"):
        shown = el("div.figure", node[2], unknown)
    else:
        shown = el("div.figure.withheld", el("span", found.title), unknown)
    return part(*found, shown)


def axis_of(plot: str) -> str:
    """The name by which the numbers of a hidden plot's axis are spared."""
    return f"axis-of-{plot}"


def hiding(frame: Frame, spared: Collection[str]) -> Frame:
    """A frame with all hidden but the `spared` parts, so that another view gives nothing away either."""

    def within(node: Node) -> Node:
        if not isinstance(node, list):
            return node
        return hide(node) if prop(node, "data-part") else Element([*node[:2], *map(within, node[2:])])

    def hide(node: Node) -> Node:
        found = part_of(node)
        if isinstance(node, Plot) and axis_of(node.name) in spared:
            return replace(node.blank(), y=node.y)
        if found and any(each is node for each in hidden_with(node)):
            return node if found.name in spared else _stand_in(node, found)
        if not isinstance(node, list) or prop(node, "data-given"):
            return node
        return Element([*node[:2], *map(within if found else hide, node[2:])])

    return replace(
        frame,
        controls=[*map(hide, frame.controls)],
        panels=[*map(hide, frame.panels)],
        readout=[*map(hide, with_notes(frame).readout)],
    )
