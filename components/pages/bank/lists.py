"""The bank as lists: findings, and the table from sum score to θ."""

import numpy as np

from irtcore import Bank, Finding, InputError
from irtcore.arrays import Array
from irtcore.checks.findings import Case
from irtcore.numerals import number, parse_number, quoted
from irtcore.scoring.score_table import score_table

from ...live.nodes import Node, each, el
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.tables import table
from ...widgets.words import counted, percent, significant
from ..advising import finding_block, name_button
from .editing import drop_button
from .figures import Figures
from .state import BANK

_MOST_SCORES = 201
FARTHEST_CUT = 12


def _remedies(finding: Finding) -> list[Node]:
    """A button for each remedy. Dropping is the last resort, so only each item's own row offers it."""
    return [
        button(remedy.label, action(edit, *arguments))
        for remedy in finding.remedies
        for edit, arguments in remedy.change.items()
    ]


def findings_list(figures: Figures) -> list[Node]:
    def row(case: Case) -> list[Node]:
        name, detail = case
        cost = each(lambda share: percent(share) if share == share else "", figures.share(name))
        return [
            name_button(name, figures.name),
            detail,
            el("span.note", cost, title="Its share of the information at the cut"),
            drop_button(name, False),
        ]

    found = figures.bank.findings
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
            _remedies(finding),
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
