"""The verdict and the findings, or else every item, beside the card of one."""

from collections.abc import Callable

from irtcore import Finding
from irtcore.checks.dif_comparison import titled
from irtcore.checks.findings import Case, Tag
from irtcore.numerals import number

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.files import task_button
from ...widgets.tables import scrolling, sentence, table
from ...widgets.terms import explained
from ...widgets.words import listed
from ..advising import finding_block, name_button
from .advice import Advice
from .card import card, is_right_or_wrong, mean_text
from .facts import facts_of
from .remedies import remedy_button
from .state import chosen_item
from .summary import Summary

_MOST_CASES = 12


def verdict(advice: Advice) -> list[Node]:
    reliability = f"The scores have a reliability of {number(advice.reliability or 0)}."
    return [
        el("div.verdict", sentence(advice.verdict.headline)),
        el("p", *explained(reliability), id="reliability") if advice.reliability is not None else None,
    ]


def groups_text(advice: Advice) -> str:
    if not advice.populations or advice.is_blocked:
        return ""
    if advice.groups and (advice.groups.groups or advice.groups.shifts):
        return "Each group has its own θ, so that unequal groups do not bias the items. See Groups."
    title = advice.groups.title if advice.groups else ""
    each = (
        f"{titled(title, name)} (mean {number(mean)}, SD {number(sd)})"
        for name, (mean, sd) in advice.populations.items()
    )
    return f"So that unequal groups do not bias the items, each group has its own θ: {listed(each, most=6)}."


def nothing_found(summary: Summary, advice: Advice) -> str:
    """What may be said when no finding is more than a note."""
    if any(each.severity != "note" for each in advice.findings):
        return ""
    if advice.fit.problem:
        return "The items could not be checked against a model."
    # Two traits take three items each to show.
    traits = ", the number of traits," * (len(summary.items) > 5)
    text = f"No fault was found in the scoring{traits} or any item."
    if summary.persons < 300:
        text += f" With {summary.persons:,} persons, only gross faults would show."
    groups = advice.groups
    if groups and (groups.problem or groups.without_a_verdict or groups.differences.is_open.any()):
        text += " The data cannot tell whether every item is fair to every group: see Groups."
    return text


def _block(summary: Summary, finding: Finding, chosen: str) -> Node:
    leads_to = {"view": "groups"} if Tag.GROUPS in finding.tags else {}

    def row(case: Case) -> list[Node]:
        own = [remedy_button(summary, x) for x in finding.remedies if x.item == case.name]
        name = name_button(case.name, chosen, **leads_to) if case.name in summary.items else case.name
        return [name, el("div.evidence", el("span", *explained(case.evidence)), *own)]

    tools = [
        remedy_button(summary, x, classes="primary" * (len(finding.remedies) == 1))
        for x in finding.remedies
        if not x.item
    ]
    if Tag.SEVERAL_TRAITS in finding.tags and summary.source.can_be_read_again:
        label = "Withhold the verdict again" if summary.source.as_one else "Take them as one scale anyway"
        does = action("as-one", not summary.source.as_one)
        tools.append(task_button(label, does, summary.source.files, classes="plain"))
    return finding_block(finding, row, _MOST_CASES, tools)


def _findings(summary: Summary, advice: Advice, chosen: str) -> list[Node]:
    reasons = " ".join([*advice.verdict.reasons, groups_text(advice)]).strip()
    example = task_button(
        "Try a test with planted faults", action("example", "choice,none,1000,1"), opens=True
    )
    return [
        *verdict(advice),
        el("details", el("summary", "Why"), el("p", *explained(reasons)), open=not advice.findings)
        if reasons
        else None,
        el("p.all-clear", text) if (text := nothing_found(summary, advice)) else None,
        *(_block(summary, finding, chosen) for finding in advice.findings),
        el("div.row.not-pictured", example) if summary.source.example and not advice.findings else None,
    ]


def items_table(summary: Summary, advice: Advice, show: Callable[[str], Node]) -> Node:
    def remarks(name: str) -> str:
        own = advice.options.get(name)
        rare = (
            [x for x, text in zip(own.names, own.remarks, strict=True) if text == "hardly chosen"]
            if own
            else []
        )
        return "; ".join(
            [*(x.title for x in advice.about(name)), *[f"Hardly anyone chose {listed(rare)}"] * bool(rare)]
        )

    are_marked = all(is_right_or_wrong(summary, i) for i in range(len(summary.items)))
    rows = (
        [show(name), mean_text(summary, advice, i), number(advice.item_rest[i]), remarks(name)]
        for i, name in enumerate(summary.items)
    )
    return table(["Item", "Right" if are_marked else "Mean", "Item-rest", "Remarks"], rows, "every-item")


def frame(scene: Scene, summary: Summary, advice: Advice) -> Frame:
    index = chosen_item(scene)
    chosen = summary.items[index]
    if scene["view"] == "findings":
        left = scrolling(
            "Findings", el("div.stack.padded", *_findings(summary, advice, chosen)), classes="fills"
        )
    else:
        every = items_table(summary, advice, lambda name: name_button(name, chosen))
        left = scrolling("Every item", every, classes="fills")
    return Frame(
        [],
        [el("div.columns", el("div.column", left), card(summary, advice, index))],
        facts=facts_of(summary, advice, index),
    )
