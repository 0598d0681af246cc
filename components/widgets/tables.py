"""Tables, and the sentence that says what is seen."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat

from ..live.nodes import LiveText, Node, Prop, el
from .terms import explained


def table(
    header: Sequence[Node],
    rows: Iterable[Sequence[Node]],
    classes: str = "",
    row_classes: Iterable[LiveText] = (),
) -> Node:
    """The first cell of each row names it."""
    titles = (
        el("th", *(explained(x) if isinstance(x, str) else [x]), scope="col") if x else el("td")
        for x in header
    )
    body = (
        el("tr", el("th", row[0], scope="row"), *(el("td", cell) for cell in row[1:]), classes=own)
        for row, own in zip(rows, chain(row_classes, repeat("")), strict=False)
    )
    return el("table", el("thead", el("tr", *titles)), el("tbody", *body), classes=classes)


def scrolling(label: str, *children: Node, classes: str = "") -> Node:
    """A region that the keyboard can scroll."""
    return el("div.scrolling", *children, tabIndex=0, role="region", aria_label=label, classes=classes)


def sentence(text: LiveText) -> Node:
    return el("p.sentence", text, aria_live="polite")


def note(text: str, **props: Prop) -> Node:
    return el("p.note", *explained(text), **props)


def figure(label: str, value: Node, **props: Prop) -> Node:
    """One live number under its name."""
    return el("div.figure", el("span", *explained(label)), el("b.number", value), **props)
