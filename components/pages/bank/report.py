"""What leaves the page: the bank as a table, and the review as one printable file."""

from collections import defaultdict

import numpy as np

from irtcore.checks.checked_items import owners_details
from irtcore.checks.findings import Case
from irtcore.checks.review import review
from irtcore.files.banks import bank_rows
from irtcore.files.sheets import xlsx_bytes
from irtcore.numerals import number

from ...live.nodes import Node, el, held
from ...live.page import Download, Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.files import task_button
from ...widgets.tables import table
from ...widgets.words import counted, percent, significant
from ..advising import finding_block, wright_map
from ..gallery import gallery
from .figures import Figures, still_item_plot
from .opening import account
from .own_words import Headline
from .state import BANK, OpenBank, model_name, models_and_scale
from .sums import BUTTON, sums_table
from .table import parameter_text

_MOST_ROWS = 500
_MOST_PLOTS = 12
_KEYS = ("a", "b", "c", "d", "steps")
BUTTONS = [
    task_button("CSV", action("save", "csv")),
    task_button("xlsx", action("save", "xlsx")),
    BUTTON,
    button("Report", action("report")),
]


def save(scene: Scene, upload: Upload, kind: str) -> Outcome:
    upload.report(0.2, "Writing the table")
    rows = bank_rows(scene.document(BANK).current)
    saved = Download("bank.xlsx", xlsx_bytes(rows)) if kind == "xlsx" else Download("bank.csv", rows=rows)
    return Outcome(scene, download=saved)


def _summary(figures: Figures, cut: float) -> Node:
    bank = figures.bank
    states = {
        "As opened": (bank.original, figures.before),
        "After the changes": (bank.current, figures.after),
    }
    rows = (
        [
            title,
            f"{len(items):,}",
            number(held(totals.reliability), 3),
            significant(held(totals.value("error")), 3),
            number(held(totals.value("expected")), 1),
        ]
        for title, (items, totals) in list(states.items())[: 1 + bank.is_changed]
    )
    return table(
        [
            "",
            "Items",
            "Reliability",
            f"Standard error at the cut, θ = {number(cut)}",
            "Expected sum at the cut",
        ],
        rows,
    )


def _changes(bank: OpenBank) -> list[Node]:
    reasons = defaultdict(list)
    for finding in review(bank.original):
        for name, detail in finding.cases:
            reasons[name].append(f"{finding.title} ({detail})")

    def change(name: str) -> str:
        if name in bank.dropped or name not in bank.original:
            return "Dropped" if name in bank.dropped else "Added"
        old, new = (
            {"model": model_name(item)} | {key: parameter_text(item, key) for key in _KEYS}
            for item in (bank.original[name], bank.edits[name])
        )
        return "; ".join(f"{key} {old[key]} → {new[key]}" for key in old if old[key] != new[key]) or "Edited"

    changed = [name for name in bank.listed if name in bank.dropped or name in bank.edits]
    rows = ([name, change(name), "; ".join(reasons[name])] for name in changed[:_MOST_ROWS])
    return [
        el("h2", f"{counted(len(changed), 'item')} changed"),
        table(["Item", "Change", "Found as opened"], rows, "prose"),
    ]


def report(scene: Scene) -> Outcome:
    figures = Figures(scene)
    bank = figures.bank
    found = bank.findings

    def share(name: str) -> str:
        return percent(held(figures.share(name)))

    details, about = owners_details(bank.current.details), Headline(bank.current).about

    def case_row(case: Case) -> list[Node]:
        return [*case, f"{share(case.name)} of the information at the cut"]

    flagged = list(dict.fromkeys(name for finding in found for name, _ in finding.cases if name))
    items = [(name, bank.current[name]) for name in bank.current.names[:_MOST_ROWS]]
    rows = (
        [
            name,
            *(cells[position] for cells in details.values()),
            model_name(item),
            *(parameter_text(item, key) for key in _KEYS),
            share(name),
        ]
        for position, (name, item) in enumerate(items)
    )
    tree = el(
        "article.report",
        el("h1", f"Review of {bank.title}"),
        el(
            "p",
            f"{counted(len(bank.current), 'item')}: {models_and_scale(bank.current)}."
            f" The population of θ is taken as normal, with {bank.current.population}.",
        ),
        _summary(figures, scene["cut"]),
        el("p", figures.on_decisions),
        *(_changes(bank) if bank.is_changed else ()),
        gallery(map(figures.test_plot, ("information", "error", "expected"))),
        el("h2", "Findings, worst first" if found else "No item breaks a rule"),
        *(finding_block(each, case_row, len(each.cases), about=about) for each in found),
        gallery(still_item_plot(name, bank.current[name]) for name in flagged[:_MOST_PLOTS]),
        el("h2", "Wright map"),
        wright_map(
            bank.current,
            np.array(scene["cut"]),
            lambda name: el("span.name", f"{name} "),
            40,
            bank.current.population.shares_between,
        ),
        el("h2", "Items" if len(bank.current) <= _MOST_ROWS else f"The first {_MOST_ROWS} items"),
        table(["Item", *details, "Model", *_KEYS, "Share at the cut"], rows, "prose" * bool(details)),
        el("h2", "From sum score to θ"),
        *sums_table(bank.current, figures.after.value("expected")),
        el("h2", "Where the items come from"),
        *account(bank),
    )
    return Outcome(scene, download=Download("bank-review.html", tree=tree))
