"""The preview's table: some rows of the file, which can be left out, under the roles of its columns."""

from collections.abc import Sequence
from dataclasses import replace

from irtcore.files.responses.excerpt import ShownRow
from irtcore.files.responses.outline import Profile

from ...live.nodes import Node, Prop, el
from ...widgets.controls import action
from ...widgets.previews import cells_table, plain_cells, title_cells
from ...widgets.words import counted
from .draft import Proposal
from .preview_answers import key_menu
from .preview_columns import role_menu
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


def _is_keyed(found: Proposal, column: Profile) -> bool:
    """Whether a column takes a key. Beside keys that the file gives, a column of marks takes none."""
    has_own = any(x.own_key for x in found.items)
    return column.title in found.roles.items and (bool(column.own_key) or not (has_own and column.full_marks))


def rows_table(found: Proposal) -> Node:
    columns, roles, excerpt = found.outline.columns, found.roles, found.outline.excerpt
    stems = {title: stem for stem, titles in found.scales.items() for title in titles}
    classes = [f"role-{role_of(found, column.title)}".replace("answer", "item") for column in columns]

    def row(name: Node, cells: Sequence[Node], **props: Prop) -> Node:
        return el("tr", el("th", name, scope="row"), *plain_cells(cells, classes), **props)

    titles = title_cells([column.title for column in columns], classes)
    head = [row("Role", [role_menu(found, x.title, stems) for x in columns]), el("tr", el("td"), *titles)]
    if roles.key is not None and not roles.long:
        head.append(row("Key", [key_menu(found, x) if _is_keyed(found, x) else "" for x in columns]))
    body, first_gap = list[Node](), next((x for x in excerpt if x.skipped), None)
    for shown in excerpt:
        if shown.skipped:
            body.append(_gap(shown.skipped, len(columns), shown is first_gap))
        is_key = shown.name == found.key_row_name or (shown.role == "key" and found.outline.key_row is None)
        role = "out" if shown.role == "out" else "key" if is_key else "person"
        own = replace(shown, role=role)
        body.append(row(_row_button(own), own.cells, classes=f"row-{role}"))
    return cells_table("Some rows", head, body)
