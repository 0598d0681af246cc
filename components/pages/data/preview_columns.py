"""The preview's controls for the roles of columns."""

from collections.abc import Mapping

from irtcore.names import told_apart

from ...live.nodes import Node, el
from ...widgets.controls import action, menu
from .draft import Proposal
from .preview_controls import choice, step_button
from .revising import LONG_ROLES, ROLES, role_of

_MOST_SCALE_BUTTONS = 6


def _scale_name(titles: list[str]) -> str:
    return " to ".join(told_apart([titles[0], titles[-1]], 18))


def _scales(found: Proposal) -> Node:
    scales, items = found.scales, set(found.roles.items)
    if len(scales) < 2:
        return el("span")
    names = {stem: _scale_name(titles) for stem, titles in scales.items()}
    every = {title for titles in scales.values() for title in titles}
    chosen = next((stem for stem in scales if set(scales[stem]) == items), "" if every == items else " ")
    if len(scales) > _MOST_SCALE_BUTTONS or sum(map(len, names.values())) > 60:
        options = {" ": "Choose…"} | names | {"": "All of them"}
        return choice("One scale", options, chosen, data_revises=action("only"), data_reveals=True)
    buttons = (
        step_button(name, "only", stem, aria_pressed=stem == chosen, data_reveals=True)
        for stem, name in (names | {"": "All"}).items()
    )
    return el("div.row.wrapping", el("span", "One scale"), *buttons, role="group", aria_label="One scale")


def _span(found: Proposal) -> Node:
    titles = [column.title for column in found.outline.columns]

    def end(label: str, at: str) -> Node:
        # Without a value, a menu keeps what the user picked when the preview is drawn again.
        options = (
            el("option", x, value=title) for title, x in zip(titles, told_apart(titles, 40), strict=True)
        )
        return el("select", *options, defaultValue=at, aria_label=label, data_part=True)

    return el(
        "div.row.wrapping",
        el("span", "Columns"),
        end("From column", titles[0]),
        "to",
        end("To column", titles[-1]),
        step_button("Are items", "span", "item"),
        step_button("Leave out", "span", "out"),
        data_parts=True,
    )


def role_menu(found: Proposal, title: str, stems: Mapping[str, str]) -> Node:
    options = dict(LONG_ROLES if found.roles.long else ROLES)
    if found.known is not None:
        options = {key: ROLES[key] for key in ("item", "id", "out") if key != "item" or title in found.known}
    elif (stem := stems.get(title)) and not found.roles.long:
        name = _scale_name(found.scales[stem])
        options |= {f"item {stem}": f"Items: {name}", f"out {stem}": f"Leave out: {name}"}
    return menu(options, role_of(found, title), f"Role of {title}", data_revises=action("role", title))


def column_tools(found: Proposal) -> Node:
    """The controls that give many columns a role at once."""
    return el("div.row.wrapping.apart", _scales(found), None if found.roles.long else _span(found))
