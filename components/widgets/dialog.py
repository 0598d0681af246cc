"""The content of a modal dialog."""

from ..live.nodes import Node, el


def dialog(title: str, *children: Node, wide: bool = False) -> Node:
    close = el("button", "Close", type="button", data_do="closeDialog")
    return el(
        "div",
        el("div.heading", el("h2", title, id="dialog-title"), close),
        *children,
        classes="wide" if wide else "",
    )
