"""How Bank and Data show their findings and items, a Wright map, and the wrong decisions at a cut."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from irtcore import Bank, Finding
from irtcore.arrays import Array
from irtcore.checks.findings import Case
from irtcore.numerals import number
from irtcore.scoring.wright_map import item_places

from ..live.nodes import Node, each, el
from ..widgets.controls import button, setting
from ..widgets.tables import scrolling
from ..widgets.terms import explained
from ..widgets.words import counted, percent

_MAP_ROWS = 17


def name_button(name: str, chosen: str, **others: str) -> Node:
    return button(
        name,
        setting(item=name, **others),
        classes="plain name content",
        title=name,
        aria_current=name == chosen,
    )


def list_beside(label: str, entries: Sequence[Node], column: Node, classes: str = "") -> Node:
    """Two columns, of which the left one scrolls. Lessons store its `label` as the name of a part."""
    listing = scrolling(label, el("div.stack.padded", *entries), classes=f"fills {classes}".strip())
    return el("div.columns", el("div.column", listing), column)


def all_items(count: int, *content: Node, is_open: bool = False) -> Node:
    """The fold below the findings that lists every item."""
    summary = el("summary", f"All {counted(count, 'item')}")
    return el("details.all-items", summary, *content, open=is_open, key="all-items")


def finding_block(
    finding: Finding,
    row: Callable[[Case], Sequence[Node]],
    most: int,
    tools: Sequence[Node] = (),
    rest: Node = None,
    about: Callable[[str], str] = lambda name: "",
) -> Node:
    """A finding with its cases, its remedies and its rule.

    The cases after the first `most` are folded away, unless `rest` leads to them.
    What is known `about` an item, such as its wording, stands below its row.
    """

    def rows(case: Case) -> Iterator[Node]:
        yield el("tr", *(el("td", cell) for cell in (row(case) if case.name else [case.evidence])))
        if words := case.name and about(case.name):
            yield el("tr", el("td.note.about", words, colSpan=4), data_of=case.name, data_column="About")

    def listing(cases: Sequence[Case]) -> Node:
        return el("table.prose", el("tbody", *(x for case in cases for x in rows(case))))

    if not rest and (others := finding.cases[most:]):
        rest = el("details", el("summary", f"And {len(others):,} more"), listing(others))
    rule = finding.rule[:1].upper() + finding.rule[1:]
    return el(
        "div.finding",
        el("h3", finding.title),
        el("p", *explained(finding.meaning)),
        listing(finding.cases[:most]),
        rest,
        el("div.row.wrapping.not-pictured", *tools) if tools else None,
        el("details.rule", el("summary", "The rule"), el("p.note", rule)),
        classes="slight" if finding.severity == "note" else "",
        data_kind=finding.kind,
    )


def wright_map(
    bank: Bank,
    cut: Array,
    show: Callable[[str], Node],
    most: int,
    shares_between: Callable[[Array], Array],
    *,
    is_still: bool = False,
) -> Node:
    """The persons beside the items, centred on the persons unless it `is_still` while they move.

    `shares_between` gives the share of persons between each of some ascending θ and the next.
    """
    population = bank.population
    height = max(1, round(population.sd)) / 2
    thetas = height * (
        round(population.mean / height) * (not is_still) + _MAP_ROWS // 2 - np.arange(_MAP_ROWS)
    )
    places = item_places(bank)
    levels, cut_level = (
        np.rint(((thetas[0] - theta) / height).round(6)).clip(0, _MAP_ROWS - 1)
        for theta in (places.theta, cut)
    )

    def mark(entry: int) -> Node:
        name, k = show(bank.names[places.position[entry]]), places.threshold[entry]
        return el("span.threshold", name, el("span.note", f" ({k})")) if k else name

    persons = shares_between(np.concatenate([[-np.inf], thetas[:0:-1] + height / 2, [np.inf]]))[::-1]
    rows = []
    for level, (theta, share) in enumerate(zip(thetas, persons, strict=True)):
        here = np.flatnonzero(levels == level)
        bar = el(
            "span.persons",
            style={"width": f"{100 * share / persons.max():.0f}%"},
            role="img",
            aria_label=percent(share),
        )
        more = el("span.note", f"+{len(here) - most:,} more") if len(here) > most else None
        edge = {0: "≥ ", _MAP_ROWS - 1: "≤ "}.get(level, "")
        cells = [
            el("td", bar),
            el("th", edge + number(theta, 1), scope="row"),
            el("td.names", *map(mark, here[:most].tolist()), more),
        ]
        rows.append(el("tr", *cells, classes=np.where(cut_level == level, "at-cut", "")))
    thresholds = " At (2), half of the persons get past step 2." * bool(places.threshold.any())
    titles = "Persons", "θ", f"Items.{thresholds} The tinted row holds the cut."
    head = el("tr", *(el("th", text, scope="col") for text in titles))
    return el("table.wright", el("thead", head), el("tbody", *rows))


def decisions_in_words(passed: Array, failed: Array, marks: Array) -> Array:
    def say(passed: float, failed: float, mark: float) -> str:
        if mark != mark:
            return ""
        up, down = round(100 * passed), round(100 * failed)
        return (
            f"If a sum of {mark:,.10g} passes, then of 100 persons {up} pass{'es' * (up == 1)} wrongly"
            f" and {down} fail{'s' * (down == 1)} wrongly."
        )

    return each(say, passed, failed, marks)
