"""The bank as lists: findings, the Wright map and the table from sum score to θ."""

from collections.abc import Callable

import numpy as np

from irtcore import Bank, InputError
from irtcore.arrays import Array
from irtcore.checks.review import EMPTY_CATEGORY, Finding, findings, locations, score_table
from irtcore.numerals import parse_number, quoted

from ...live.nodes import Node, each, el
from ...live.scene import Scene
from ...widgets.controls import action, button, setting
from ...widgets.tables import table
from ...widgets.words import counted, number, percent, significant
from .editing import drop, drop_button
from .figures import Figures
from .state import BANK

_MAP_ROWS = 17
_MOST_SCORES = 201
FARTHEST_CUT = 12


def name_button(name: str, chosen: str) -> Node:
    return button(
        name, setting(item=name), classes="plain name content", title=name, aria_current=name == chosen
    )


def finding_block(
    finding: Finding, row: Callable[[str, str], list[Node]], most: int, tool: Node = None
) -> Node:
    rows = [
        el("tr", *(el("td", cell) for cell in (row(name, detail) if name else [f"θ {detail}"])))
        for name, detail in finding.cases[:most]
    ]
    return el(
        "div.finding",
        el("div.heading", el("h3", finding.title), tool),
        el("p", finding.meaning, " ", el("span.note", f"Rule: {finding.rule}")),
        el("table.prose", el("tbody", *rows)),
        el("p.note", f"And {len(finding.cases) - most:,} more.") if len(finding.cases) > most else None,
    )


def _remedy(finding: Finding) -> Node:
    if finding.title == EMPTY_CATEGORY:
        return button("Remove it", action("remove-empty"), aria_label="Remove it from these items")
    if len(finding.cases) > 1 and finding.cases[0][0]:
        return button(f"Drop all {len(finding.cases):,}", action("drop-found", finding.title))
    return None


def findings_list(figures: Figures) -> list[Node]:
    shares, column_of = figures.shares, {name: i for i, name in enumerate(figures.names)}

    def row(name: str, detail: str) -> list[Node]:
        cost = each(lambda share: percent(share) if share == share else "", shares[:, column_of[name]])
        return [
            name_button(name, figures.name),
            detail,
            el("span.note", cost, title="Its share of the information at the cut"),
            drop_button(name, False),
        ]

    found = findings(figures.bank.current)
    needing = {name for finding in found for name, _ in finding.cases if name}
    title = (
        f"{counted(len(needing), 'item')} need{'s' * (len(needing) == 1)} a look"
        if needing
        else "No item breaks a rule"
    )
    blocks = (
        finding_block(
            finding,
            row,
            6,
            _remedy(finding),
        )
        for finding in found
    )
    dropped = sorted(figures.bank.dropped)
    undo_rows = (el("div.heading", el("span", name), drop_button(name, True)) for name in dropped[:12])
    return [
        el("h2", title),
        el("p.note", "Worst first. The percentage is the information that dropping an item costs at the cut.")
        if needing
        else None,
        *blocks,
        el("div.finding.stack", el("b", f"{counted(len(dropped), 'item')} dropped"), *undo_rows)
        if dropped
        else None,
    ]


def drop_found(scene: Scene, title: str) -> Scene:
    found = findings(scene.document(BANK).current)
    return drop(scene, (name for finding in found if finding.title == title for name, _ in finding.cases))


def wright_map(
    bank: Bank, cut: Array, show: Callable[[str], Node], most: int, *, is_still: bool = False
) -> Node:
    """It is centred on the persons, or else `is_still` while they move."""
    population = bank.population
    height = max(1, round(population.sd)) / 2
    thetas = height * (
        round(population.mean / height) * (not is_still) + _MAP_ROWS // 2 - np.arange(_MAP_ROWS)
    )
    levels, cut_level = (
        np.rint((thetas[0] - theta) / height).clip(0, _MAP_ROWS - 1)
        for theta in (bank.column(locations), cut)
    )
    persons = -population.shares_between(np.concatenate([[np.inf], thetas[:-1] - height / 2, [-np.inf]]))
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
            el("td.names", *(show(bank.names[i]) for i in here[:most]), more),
        ]
        rows.append(el("tr", *cells, classes=np.where(cut_level == level, "at-cut", "")))
    head = el(
        "tr",
        *(
            el("th", text, scope="col")
            for text in ("Persons", "θ", "Items, by location. The tinted row holds the cut.")
        ),
    )
    return el("table.wright", el("thead", head), el("tbody", *rows))


def scores_table(bank: Bank, sum_at_cut: Array) -> list[Node]:
    lowest, highest = bank.score_range
    spacing = -((lowest - highest - 1) // _MOST_SCORES)
    scores = np.arange(lowest, highest + 1, spacing)
    rows = (
        [str(score), number(theta), significant(error)]
        for score, theta, error in zip(scores.tolist(), *score_table(bank, scores), strict=True)
    )
    tints = [np.where(np.abs(sum_at_cut - score) <= spacing / 2, "at-cut", "") for score in scores]
    return [
        el(
            "p.note",
            "θ is where the sum is the expected one; the tinted row holds the cut."
            " A dash marks a sum that no single θ gives, such as one below chance.",
        ),
        table(["Sum score", "θ", "Standard error"], rows, row_classes=tints),
    ]


def cut_at_sum(scene: Scene, text: str) -> Scene:
    (theta,), _ = score_table(scene.document(BANK).current, np.array([parse_number(text)]))
    if not abs(theta) <= FARTHEST_CUT:
        raise InputError(
            f"No single θ within reach has {quoted(text)} as its expected sum score, so the cut stays."
        )
    return scene.replace(cut=round(float(theta), 4))
