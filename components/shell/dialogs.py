"""The dialogs for sharing, shortcuts and recent documents."""

import html

from ..live.nodes import Node, el
from ..live.page import Outcome, page_of
from ..live.requests import Request
from ..live.scene import Scene
from ..widgets.controls import action, button
from ..widgets.dialog import dialog
from ..widgets.tables import scrolling, table
from .publishing import PUBLISHED, address_for_others, is_local, own_work, site_box

_LONGEST_QR = 2953
"""The most bytes that a QR code holds."""
_DENSE_QR = 600
"""From here on, a code needs the whole height of the screen."""
_BY_A_ROOM = " To show this to people on your Wi-Fi, close this and choose Room under Teach."
_SHORTCUTS = {
    "Tab, then ← →": "Choose a slider and move it",
    "Space on a slider": "Play it back and forth; any key stops it",
    "← → or Page Up, Page Down": "Previous or next step of a lesson",
    "A": "Go to a question's answer. A number can be typed at once",
    "F": "Present, in full screen",
    "W": "In a lesson, show the whole page or just the step's part of it",
    "H": "Hide or reveal the curves",
    "Z or Esc": "Show all panels again",
    "P": "Pin or unpin the curves",
    "D, O": "Take the pen or the spotlight. The same key, or Esc, puts it down",
    "C": "Clear the strokes and the spotlight",
    "R": "Reset this view",
    "S, E": "Share, export",
    "L": "Add this scene to your own lesson",
    "T": "Light or dark",
    "U": "Undo, on Bank, Data and Lessons",
    "?": "This list",
}


def copyable(label: str, text: str) -> Node:
    field = el("input", value=text, readOnly=True, aria_label=label)
    return el(
        "div.row", field, el("button", f"Copy {label.lower()}", type="button", data_do="copy", data_text=text)
    )


def ways_to_share(chosen: str) -> Node:
    """The tabs of the dialog that shares a view, by their actions."""
    return el(
        "div.tabs",
        button("Link", action("share"), data_with=PUBLISHED.name, aria_pressed=chosen == "share"),
        button("Slide", action("slide"), data_with=PUBLISHED.name, aria_pressed=chosen == "slide"),
        button("Export", action("export"), aria_pressed=chosen == "export"),
        role="group",
        aria_label="How to share",
    )


def share_link(title: str, address: str, *more: Node, tabs: Node = None) -> Node:
    import segno  # Slow to import, and only sharing needs it.

    code = el("p.note", "This link is too long for a QR code. Copy it instead.")
    if len(address.encode()) <= _LONGEST_QR:
        picture = segno.make_qr(address, error="L").svg_data_uri(light="white")
        code = el(
            "img.qr", src=picture, alt="The link as a QR code", classes="dense" * (len(address) > _DENSE_QR)
        )
    local = el(
        "p.warning",
        "This link works only on this computer. For one that works anywhere, give your site below.",
        el("span.if-rooms", _BY_A_ROOM) if tabs else None,
    )
    return dialog(title, tabs, local if is_local(address) else None, copyable("Link", address), *more, code)


def embed_code(address: str, height: int = 720, width: int | str = "100%") -> str:
    size = f'width="{width}" height="{height}" style="border:0"'
    return f'<iframe src="{html.escape(address)}" title="IRT Explorer" {size}></iframe>'


def share_view(scene: Scene, request: Request) -> Node:
    def address(shown: Scene) -> str:
        return address_for_others(scene, request, shown.link(request.fragment))

    frame = embed_code(address(scene.replace(embed=1, present=0)))
    private = el(
        "p.note", "Your own files and drafts stay in this browser: the link opens this view without them."
    )
    link, remark = address(scene.replace(present=0)), own_work(scene) or private
    more = [copyable("Embed code", frame), remark if page_of(scene).documents else None]
    tabs = ways_to_share("share") if scene.form.path != "/lessons" else None
    return share_link("Share this view", link, *more, site_box(scene, request, link, "share"), tabs=tabs)


def recent(scene: Scene, _: Request, copies: list[tuple[str, str, str, bool]]) -> Outcome:
    """Offer the browser's `copies`: each has a key, a title, a time, and whether this tab shows it."""
    rows = (
        (
            el("b", title)
            if is_shown
            else el("button.plain", title, type="button", data_do="reopen", data_copy=key),
            "Open now" if is_shown else when,
        )
        for key, title, when, is_shown in copies
    )
    listing = scrolling("Recent", table(["", "Last used"], rows, "prose")) if copies else None
    remark = el("p.note", "This browser keeps the last 30 that you opened or changed, each with its changes.")
    return Outcome(scene, dialog=dialog("Recent", listing or el("p", "There is nothing yet."), remark))


def shortcuts(scene: Scene, _: Request) -> Outcome:
    return Outcome(
        scene, dialog=dialog("Keyboard shortcuts", table(["Key", "Does"], _SHORTCUTS.items(), "prose"))
    )
