"""What a page keeps out of sight until it is asked for."""

from ..live.nodes import Element, Node, Prop, el


def more(*children: Node, title: str = "More", hint: str = "") -> Element:
    """A section that opens in place. Its `hint` names a setting inside that must always be seen."""
    summary = el("summary", title, el("span.note", hint) if hint else None)
    return el("details.more", summary, el("div.stack", *children), key=title)


def dropdown(title: Node, *entries: Node, **props: Prop) -> Element:
    """A list of buttons or links that opens over the page. assets/menus.js closes it."""
    return el("details.menu", el("summary", title, **props), el("div.entries", *entries))
