"""The dialogs that start, join and end a room."""

import segno

from ..live.nodes import Node, Prop, el
from ..widgets.dialog import dialog
from .addresses import Addresses
from .codes import as_code, spelled


def command(label: Node, name: str, **props: Prop) -> Node:
    """A button for assets/room.js."""
    return el("button", label, type="button", data_room=name, **props)


def as_typed(address: str) -> str:
    return address.removeprefix("http://")


def _code_form(typed: str = "") -> Node:
    box = el(
        "input",
        name="text",
        defaultValue=typed,
        key=typed,
        aria_label="The room's code",
        placeholder="The room's code",
        autoComplete="off",
        autoCapitalize="characters",
        spellCheck=False,
        maxLength=600,
        data_first=True,
    )
    return el("form.row", box, el("button.primary", "Join"), data_room="join")


def joining(typed: str = "", problem: str = "") -> Node:
    """The dialog for those who have come to join, which does not offer to present."""
    warning = el("p.warning", problem, role="alert") if problem else None
    return dialog(
        "Join a room", el("p", "Type the code on the presenter's screen."), _code_form(typed), warning
    )


def door(own: str, *, has_tallies: bool) -> Node:
    if code := as_code(own):
        presenting = [
            el("p", f"This browser has the room {spelled(code)} open."),
            el("div.row", command("Present to it from this tab", "resume")),
        ]
    else:
        presenting = [
            el(
                "p",
                "Those who join see your scenes and answer your lessons' questions on their own screens.",
            ),
            el(
                "div.row.wrapping",
                command("Start a room", "start"),
                command("Download the last room's tallies", "tallies") if has_tallies else None,
            ),
        ]
    return dialog(
        "A live room",
        el("h3", "Join a presenter"),
        _code_form(),
        el("h3", "Or present"),
        *presenting,
    )


def _unreachable(addresses: Addresses) -> Node:
    if addresses.is_on_a_laptop:
        return el(
            "p.warning",
            "Nobody else can join yet, because this computer is on no network. Connect it to the Wi-Fi that"
            " the others use, then close this and choose Room under Teach.",
        )
    # On another port this tab would not find the server again.
    options = "--host 0.0.0.0" + f" --port {addresses.port}" * (addresses.port not in ("", "8050"))
    steps = (
        ["Leave this tab as it is. Go to the window where you started IRT Explorer, and press Ctrl+C."],
        [
            "Start it again with this, and allow it if your firewall asks:",
            el("code", f"irt-explorer {options}"),
            "or, if you started it with make:",
            el("code", f'make run ARGS="{options}"'),
        ],
        [
            el("b", "Close the new tab that opens, and come back to this one."),
            " Your room, lessons and banks are here, and the QR code will be too.",
        ],
    )
    return el(
        "div.warning.stack",
        el("b", "Nobody else can join yet, because IRT Explorer is open to this computer alone."),
        el("ol.restarting", *(el("li", *step) for step in steps)),
    )


def _way_in(code: str, addresses: Addresses) -> Node:
    first, *others = addresses.sites
    link = f"{first}#{code}"
    picture = segno.make_qr(link, error="M").svg_data_uri(light="white")
    help_ = "If it does not open, check that everyone is on the same network" + "".join(
        f", or try {as_typed(each)}" for each in others[:3]
    )
    return el(
        "div.invitation",
        el("img.qr", src=picture, alt="The link to the room as a QR code"),
        el(
            "div.stack",
            el("p", "Scan this, or go to"),
            el("b.address", as_typed(first)),
            el("p", "and type"),
            el("b.code", spelled(code)),
            el(
                "div.row",
                el("input", value=link, readOnly=True, aria_label="Link"),
                el("button", "Copy link", type="button", data_do="copy"),
            ),
            el("p.note", f"{help_}.") if addresses.is_on_a_laptop else None,
        ),
    )


def invitation(code: str, addresses: Addresses) -> Node:
    return dialog(
        "Join the room" if addresses.sites else f"Room {spelled(code)}",
        _way_in(code, addresses) if addresses.sites else _unreachable(addresses),
        el("p.note", "Nobody gives a name. Your own banks and data never enter the room."),
        el("div.row.wrapping", command("Download the tallies", "download"), command("End the room", "end")),
    )


def ended(has_tallies: bool) -> Node:
    if not has_tallies:
        return dialog("The room has ended", el("p", "Nobody made a prediction, so there are no tallies."))
    return dialog(
        "The room has ended",
        el("p", "This browser keeps its tallies until you start another room."),
        el("div.row", command("Download the tallies", "tallies")),
    )
