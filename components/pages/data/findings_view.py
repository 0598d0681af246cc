"""The verdict, the findings and every item, beside the card of one."""

from dataclasses import replace

from irtcore import Analysis, Finding
from irtcore.checks.dif_comparison import titled
from irtcore.checks.findings import Case, Tag
from irtcore.checks.scales_note import scale_title
from irtcore.numerals import number
from irtcore.results.class_results import FEWEST_FOR_CURVES
from irtcore.results.scale import Scale

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import action
from ...widgets.files import task_button
from ...widgets.tables import sentence, table
from ...widgets.terms import explained
from ...widgets.words import listed
from ..advising import all_items, finding_block, list_beside, name_button
from .card import card, mean_text
from .document import OpenAnalysis
from .facts import facts_of
from .remedies import remedy_button
from .scales_view import overview
from .state import chosen_item

_MOST_CASES = 12


def verdict(result: Analysis | Scale) -> list[Node]:
    reliability = f"The scores have a reliability of {number(result.reliability or 0)}."
    return [
        el("div.verdict", sentence(result.verdict.headline)),
        el("p", *explained(reliability), id="reliability") if result.reliability is not None else None,
    ]


def _two_answers(analysis: Analysis) -> list[Node]:
    """The verdict as answers to two questions, unless a finding blocks it."""
    if not (on_sums := analysis.verdict.on_sums) or analysis.is_blocked:
        return verdict(analysis)
    answer, stop, evidence = on_sums.partition(". ")
    adding_up = el(
        "div.verdict",
        el("p.asked.note", "Can I just add up the marks?"),
        el("p", el("b", answer + stop), *explained(evidence), id="adding-up"),
    )
    if len(analysis.scales) > 1:
        return [*verdict(analysis), adding_up]
    model = el("p.asked.note", "Which model describes the items?"), sentence(analysis.verdict.headline)
    return [adding_up, el("div.verdict", *model), *verdict(analysis)[1:]]


def groups_text(scale: Scale) -> str:
    if not scale.populations or scale.is_blocked:
        return ""
    if scale.groups and (scale.groups.groups or scale.groups.shifts):
        return "Each group has its own θ, so that unequal groups do not bias the items. See Groups."
    title = scale.groups.title if scale.groups else ""
    each = (
        f"{titled(title, name)} (mean {number(mean)}, SD {number(sd)})"
        for name, (mean, sd) in scale.populations.items()
    )
    return f"So that unequal groups do not bias the items, each group has its own θ: {listed(each, most=6)}."


def nothing_found(scale: Scale) -> str:
    """What may be said when no finding is more than a note."""
    if any(each.severity != "note" for each in scale.findings):
        return ""
    if scale.n_persons < FEWEST_FOR_CURVES:
        return f"No fault showed, but {scale.n_persons} persons are too few to rule one out."
    if scale.estimates.problem:
        return "The items could not be checked against a model."
    # Two traits take three items each to show.
    traits = ", the number of traits," * (len(scale.items) > 5)
    text = f"No fault was found in the scoring{traits} or any item."
    if scale.n_persons < 300:
        text += f" With {scale.n_persons:,} persons, only gross faults would show."
    groups = scale.groups
    if groups and (groups.problem or groups.without_a_verdict or groups.differences.is_open.any()):
        text += " The data cannot tell whether every item is fair to every group: see Groups."
    return text


def block(opened: OpenAnalysis, finding: Finding, chosen: str) -> Node:
    leads_to = {"view": "groups"} if Tag.GROUPS in finding.tags else {}

    def row(case: Case) -> list[Node]:
        own = [remedy_button(opened, x) for x in finding.remedies if x.item == case.name]
        name = name_button(case.name, chosen, **leads_to) if case.name in opened.analysis.names else case.name
        return [name, el("div.evidence", el("span", *explained(case.evidence)), *own)]

    tools = [
        remedy_button(opened, x, classes="primary" * (len(finding.remedies) == 1))
        for x in finding.remedies
        if not x.item
    ]
    if Tag.SEVERAL_TRAITS in finding.tags and opened.source.can_be_read_again and not finding.scale:
        is_one = not opened.has_several_scales
        label = "Give each scale its own score" if is_one else "Take them as one scale anyway"
        tools.append(
            task_button(label, action("scales", "" if is_one else "1"), opened.source.files, classes="plain")
        )
    return finding_block(with_its_scale(finding), row, _MOST_CASES, tools)


def with_its_scale(finding: Finding) -> Finding:
    return (
        replace(finding, title=f"{scale_title(finding.scale)}: {finding.title}") if finding.scale else finding
    )


def _findings(opened: OpenAnalysis, scale: Scale, chosen: str) -> list[Node]:
    analysis, several = opened.analysis, opened.has_several_scales
    reasons = " ".join(
        [*[scale.verdict.headline] * several, *scale.verdict.reasons, groups_text(scale)]
    ).strip()
    why = el("summary", f"The model of {scale.title}" if several else "Why")
    is_clear = all(map(nothing_found, analysis.scales.values()))
    example = task_button(
        "Try a test with planted faults", action("example", "choice,none,1000,1"), opens=True
    )
    return [
        *_two_answers(analysis),
        *(overview(opened, scale) if several else ()),
        el("details", why, el("p", *explained(reasons))) if reasons else None,
        el("p.all-clear", nothing_found(scale)) if is_clear else None,
        *(block(opened, finding, chosen) for finding in analysis.findings),
        el("div.row.not-pictured", example) if opened.source.example and not analysis.findings else None,
        all_items(len(analysis.names), _items_table(analysis, chosen), is_open=not analysis.findings),
    ]


def _items_table(analysis: Analysis, chosen: str) -> Node:
    def remarks(name: str) -> str:
        own = analysis.options.get(name)
        rare = (
            [x for x, text in zip(own.names, own.remarks, strict=True) if text == "hardly chosen"]
            if own
            else []
        )
        return "; ".join(
            [*(x.title for x in analysis.about(name)), *[f"Hardly anyone chose {listed(rare)}"] * bool(rare)]
        )

    header = [
        "Item",
        "Right" if all(map(analysis.is_right_or_wrong, analysis.names)) else "Mean",
        "Item-rest",
    ]
    scales = {
        name: [x.name] * (len(analysis.scales) > 1) for x in analysis.scales.values() for name in x.items
    }
    rows = (
        [
            name_button(name, chosen),
            mean_text(analysis, name),
            number(analysis.item_rest[name]),
            *scales[name],
            remarks(name),
        ]
        for name in analysis.names
    )
    return table([*header, *["Scale"] * (len(analysis.scales) > 1), "Remarks"], rows, "every-item")


def frame(scene: Scene, opened: OpenAnalysis, scale: Scale) -> Frame:
    chosen = chosen_item(scene)
    label, entries = (
        ("Every item", [_items_table(opened.analysis, chosen)])
        if scene["view"] == "items"
        else ("Findings", _findings(opened, scale, chosen))
    )
    return Frame(
        [], [list_beside(label, entries, card(opened, scale, chosen))], facts=facts_of(scale, chosen)
    )
