"""The preview's table: some rows of the file, which can be left out, under the roles of its columns."""

from collections.abc import Sequence
from dataclasses import replace

from irtcore.files.response_excerpt import ShownRow

from ...live.nodes import Node, Prop, el
from ...widgets.controls import action
from ...widgets.tables import scrolling
from ...widgets.words import counted
from .draft import Proposal
from .preview_answers import key_menu
from .preview_columns import role_menu
from .preview_controls import short
from .revising import role_of


def _row_button(row: ShownRow) -> Node:
    if row.role == "key":
        return row.name
    is_out = row.role == "out"
    label = f"Take back row {row.name}" if is_out else f"Leave out row {row.name}"
    return el(
        "button.row-name",
        row.name,
        el("span", "↩" if is_out else "✕"),
        type="button",
        data_rereads=action("row", not is_out, row.name),
        aria_label=label,
        title=label,
    )


def _gap(skipped: int, columns: int, has_box: bool) -> Node:
    """The rows that are not shown. One of them is left out by typing its number or its ID."""
    box = el(
        "input",
        value="",
        placeholder="Row number or ID",
        autoComplete="off",
        spellCheck=False,
        data_rereads=action("typed-row"),
    )
    parts = el("span", counted(skipped, "more row")), el("label", "Leave one out", box) if has_box else None
    return el("tr.skipped", el("th", "⋮", scope="row"), el("td", el("div", *parts), colSpan=columns))


def rows_table(found: Proposal) -> Node:
    columns, roles, excerpt = found.outline.columns, found.roles, found.outline.excerpt
    stems = {title: stem for stem, titles in found.scales.items() for title in titles}
    classes = [f"role-{role_of(found, column.title)}".replace("answer", "item") for column in columns]

    def row(name: Node, cells: Sequence[Node], **props: Prop) -> Node:
        own = (el("td", cell, classes=role) for cell, role in zip(cells, classes, strict=True))
        return el("tr", el("th", name, scope="row"), *own, **props)

    titles = (
        el("th", el("span", short(x.title, 44)), title=x.title, scope="col", classes=role)
        for x, role in zip(columns, classes, strict=True)
    )
    head = [row("Role", [role_menu(found, x.title, stems) for x in columns]), el("tr", el("td"), *titles)]
    if roles.key is not None and not roles.long:
        head.append(row("Key", [key_menu(found, x) if x.title in roles.items else "" for x in columns]))
    body, first_gap = list[Node](), next((x for x in excerpt if x.skipped), None)
    for shown in excerpt:
        if shown.skipped:
            body.append(_gap(shown.skipped, len(columns), shown is first_gap))
        role = "out" if shown.role == "out" else "key" if shown.name == found.key_row_name else "person"
        own = replace(shown, role=role)
        body.append(row(_row_button(own), own.cells, classes=f"row-{role}"))
    return scrolling("Some rows", el("table", el("thead", *head), el("tbody", *body)), classes="cells")
