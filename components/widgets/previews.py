"""The parts that the previews of a bank and of responses share."""

from collections.abc import Callable, Mapping, Sequence

from irtcore.files.cells import ENCODINGS
from irtcore.names import told_apart

from ..live.nodes import Node, el
from .files import Answers
from .tables import scrolling

Rereading = Callable[[str, str, Mapping[str, str], str], Node]
"""It makes a menu that reads the file again, from a label, a keyword, the options and the present one."""


def file_menus(
    rereading: Rereading,
    answers: Answers,
    sheets: Sequence[str],
    sheet: str,
    is_text: bool,
    detected: str = "",
) -> list[Node]:
    """The menus for a workbook's sheet and a text's encoding. `detected` is the option that names none."""
    encodings, menus = {detected: "as detected"} | ENCODINGS, []
    if len(sheets) > 1:
        menus.append(rereading("Sheet", "sheet", {x: x for x in sheets}, answers.get("sheet") or sheet))
    if is_text or answers.get("encoding", detected) not in (detected, None):
        menus.append(rereading("Text encoding", "encoding", encodings, answers.get("encoding") or detected))
    return menus


def title_cells(titles: Sequence[str], classes: Sequence[str]) -> list[Node]:
    """The columns' titles. A long one keeps the part that tells it apart, and shows whole on hover."""
    return [
        el("th", el("span", short), title=title, scope="col", classes=own)
        for title, short, own in zip(titles, told_apart(titles, 44), classes, strict=True)
    ]


def plain_cells(cells: Sequence[Node], classes: Sequence[str]) -> list[Node]:
    return [el("td", cell, classes=own) for cell, own in zip(cells, classes, strict=True)]


def cells_table(label: str, head: Sequence[Node], body: Sequence[Node], classes: str = "") -> Node:
    """Some rows of a file, under a menu for each column's role. Those that are read are tinted."""
    return scrolling(
        label, el("table", el("thead", *head), el("tbody", *body)), classes=f"cells {classes}".strip()
    )
