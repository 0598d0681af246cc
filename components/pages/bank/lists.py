"""The bank as lists: findings, and the cut as a sum score."""

import numpy as np

from irtcore import Finding, InputError
from irtcore.checks.findings import Case
from irtcore.numerals import parse_number, quoted
from irtcore.scoring.score_table import score_table

from ...live.nodes import Node, each, el
from ...live.scene import Scene
from ...widgets.controls import action, button, setting
from ...widgets.words import counted, percent
from ..advising import finding_block, name_button
from .choosing import FINDING, table_button
from .editing import drop_button
from .figures import Figures
from .own_words import Headline
from .state import BANK

_FOLDED, _UNFOLDED = 6, 100
_DROPPED_SHOWN = 12
FARTHEST_CUT = 12


def _remedies(finding: Finding) -> list[Node]:
    """A button for each remedy. Dropping is the last resort, so only each item's own row offers it."""
    return [
        button(remedy.label, action(edit, *arguments))
        for remedy in finding.remedies
        for edit, arguments in remedy.change.items()
    ]


def _rest(finding: Finding, is_unfolded: bool) -> Node:
    """The way to the cases that are not shown."""
    count = len(finding.cases)
    in_the_table = table_button(f"List all {count:,} under Items", FINDING + finding.title)
    if count > _FOLDED and not is_unfolded:
        return button(
            f"And {count - _FOLDED:,} more", setting(unfolded=finding.title), classes="plain content"
        )
    return el("div.row.wrapping", in_the_table) if is_unfolded and finding.items else None


def findings_list(figures: Figures, unfolded: str) -> list[Node]:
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
            _UNFOLDED if finding.title == unfolded else _FOLDED,
            _remedies(finding),
            _rest(finding, finding.title == unfolded),
            Headline(figures.bank.listed).about,
        )
        for finding in found
    )
    dropped = sorted(figures.bank.dropped)
    undo_rows = (
        el("div.heading", el("span", name), drop_button(name, True)) for name in dropped[:_DROPPED_SHOWN]
    )
    others = table_button("List them all under Items", "dropped") if dropped[_DROPPED_SHOWN:] else None
    return [
        el("h2", title),
        el("p.note", "Worst first. The percentage is the information that dropping an item costs at the cut.")
        if needing
        else None,
        *blocks,
        el("div.finding.stack", el("b", f"{counted(len(dropped), 'item')} dropped"), *undo_rows, others)
        if dropped
        else None,
    ]


def cut_at_sum(scene: Scene, text: str) -> Scene:
    (theta,), _ = score_table(scene.document(BANK).current, np.array([parse_number(text)]))
    if not abs(theta) <= FARTHEST_CUT:
        raise InputError(
            f"No single θ within reach has {quoted(text)} as its expected sum score, so the cut stays."
        )
    return scene.replace(cut=round(float(theta), 4))
