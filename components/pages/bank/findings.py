"""Which items need a look: the findings, worst first, with the list of all items."""

from irtcore import Finding
from irtcore.checks.findings import Case

from ...live.nodes import Node, el
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.words import counted
from ..advising import all_items, finding_block, name_button
from .choosing import FINDING, listing_button
from .editing import drop_button
from .figures import Figures
from .own_words import Headline
from .table import items_table

_MOST_CASES = 6


def _block(finding: Finding, figures: Figures, headline: Headline) -> Node:
    def row(case: Case) -> list[Node]:
        return [name_button(case.name, figures.name), case.evidence, drop_button(case.name, False)]

    remedies = [
        button(remedy.label, action(edit, *arguments))
        for remedy in finding.remedies
        for edit, arguments in remedy.change.items()
    ]
    count = len(finding.items)
    rest = listing_button(f"List all {count:,}", FINDING + finding.title) if count > _MOST_CASES else None
    return finding_block(finding, row, _MOST_CASES, remedies, rest, headline.about)


def findings_list(scene: Scene, figures: Figures) -> list[Node]:
    """The findings and the table of items, which comes first when the user has asked for some items."""
    bank, headline = figures.bank, Headline(figures.bank.listed)
    needing = len({name for finding in bank.findings for name in finding.items})
    title = f"{counted(needing, 'item')} need{'s' * (needing == 1)} a look"
    gone = f"{counted(len(bank.dropped), 'item')} dropped"
    dropped = listing_button(gone, "dropped") if bank.dropped else None
    on_items_first = sorted(bank.findings, key=lambda x: x.severity == "note" and not x.items)
    findings = [
        el("div.heading", el("h2", title if needing else "No item breaks a rule"), dropped),
        *(_block(finding, figures, headline) for finding in on_items_first),
    ]
    table = items_table(scene, figures, is_brief=True)
    if scene["find"].strip() or scene["only"]:
        return [*table, *findings]
    return [*findings, all_items(len(bank.listed), *table, is_open=not needing)]
