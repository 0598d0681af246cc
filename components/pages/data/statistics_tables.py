"""The standard statistics behind the findings: as tables to read, in a dialog, and as one workbook."""

from collections.abc import Iterator, Sequence

from irtcore.files.sheets import workbook_bytes
from irtcore.numerals import NOTHING, number
from irtcore.results.headings import ERROR_OF, heading_of
from irtcore.results.tables import Row, Table

from ...live.nodes import Node, el
from ...live.page import Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.dialog import dialog
from ...widgets.files import task_button
from ...widgets.tables import scrolling
from ...widgets.terms import term
from .document import OpenAnalysis
from .report_methods import methods
from .state import ANALYSIS

_MOST_ON_SCREEN = 300
_FINDINGS = "findings"
BUTTON = button("Statistics", action("statistics"), title="Alpha, omega, fit and the other standard figures")
REPORT = button("↓ Report", action("report"), title="One file with all of this, to hand in")
WORKBOOK = task_button("↓ Workbook", action("workbook"), title="The report's tables, for a spreadsheet")


def _cell(key: str, row: Row) -> Node:
    """An estimate has its standard error with it."""
    heading, value = heading_of(key), row.get(key, "")
    if heading.digits is None:
        return el("td.text", value)
    if isinstance(value, str):
        return el("td", NOTHING)
    if heading.is_p and value < 0.001:
        return el("td", "<0.001")
    text = f"{value:,.0f}" if abs(value) >= 1e5 and abs(value) < 1e12 else number(value, heading.digits)
    error = row.get(ERROR_OF + key, "")
    return el(
        "td", text.replace("-", "−"), None if isinstance(error, str) else el("small", f" ({number(error)})")
    )


def _lines(row: Row, keys: Sequence[str]) -> list[Node]:
    """An item's findings are too long for a column, and stand below its numbers."""
    findings = row.get(_FINDINGS)
    below = el("tr", el("td.text.findings", findings, colSpan=len(keys))) if findings else None
    return [el("tr", *(_cell(key, row) for key in keys)), below]


def meanings(table: Table) -> dict[str, str]:
    """What its columns mean. Columns with one meaning, such as the steps, share an entry."""
    titles: dict[str, list[str]] = {}
    for heading in map(heading_of, table.keys):
        titles.setdefault(heading.meaning, []).append(heading.title)
    titles.pop("", None)
    return {
        "In brackets"
        if own[0].startswith("SE of")
        else " to ".join(dict.fromkeys([own[0], own[-1]])): meaning
        for meaning, own in titles.items()
    }


def shown(table: Table, most: int | None = None) -> list[Node]:
    headings = {key: heading_of(key) for key in table.keys if not key.startswith((ERROR_OF, _FINDINGS))}
    head = (
        el(
            "th",
            term(x.title, x.meaning) if x.meaning else x.title,
            scope="col",
            classes="text" * (x.digits is None),
        )
        for x in headings.values()
    )
    body = (line for row in table.rows[:most] for line in _lines(row, list(headings)))
    hidden = len(table.rows) - len(table.rows[:most])
    whole = el("table.statistics", el("thead", el("tr", *head)), el("tbody", *body))
    return [
        scrolling(table.title, whole) if table.rows else None,
        *(el("p.note", text) for text in table.notes),
        el("p.note", f"The report and the workbook have the other {hidden:,} rows.") if hidden else None,
    ]


def statistics(scene: Scene) -> Outcome:
    sections = (
        el("section", el("h3", table.title), *shown(table, _MOST_ON_SCREEN))
        for table in scene.document(ANALYSIS).analysis.report_tables.values()
    )
    hint = el("span.note", "Point at a column's title for its meaning. Standard errors are in brackets.")
    return Outcome(
        scene,
        dialog=dialog(
            "The statistics behind the findings",
            el("div.row.wrapping", REPORT, WORKBOOK, hint),
            el("div.all-statistics", *sections),
            wide=True,
        ),
    )


def _about(opened: OpenAnalysis, tables: list[Table]) -> Iterator[list[str]]:
    yield ["Subject", "Text"]
    yield ["Responses", opened.full_title]
    yield from (["Methods", text] for text in methods(opened))
    yield from ([table.title, text] for table in tables for text in table.notes)
    headings = dict.fromkeys(heading_of(key) for table in tables for key in table.keys)
    yield from ([heading.title, heading.meaning] for heading in headings if heading.meaning)


def workbook(scene: Scene, upload: Upload) -> Outcome:
    upload.report(0.2, "Writing the workbook")
    opened = scene.document(ANALYSIS)
    tables = list(opened.analysis.report_tables.values())
    sheets: dict[str, list[Sequence[object]]] = {
        table.title: [
            [heading_of(key).title for key in table.keys],
            *([row.get(key) for key in table.keys] for row in table.rows),
        ]
        for table in tables
        if table.rows
    }
    sheets["Findings"] = [
        ["Finding", "Severity", "Item", "Evidence"],
        *([x.title, x.severity, *case] for x in opened.analysis.findings for case in x.cases),
    ]
    content = workbook_bytes({**sheets, "About": _about(opened, tables)})
    return Outcome(scene, download=Download(opened.file_name("item-analysis.xlsx"), content))
