"""Does each item work alike in all groups, and what does that do at the cut?"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from irtcore.arrays import Array
from irtcore.checks.dif import difference_in_words
from irtcore.checks.dif_comparison import NO_ANCHOR
from irtcore.checks.findings import AS_REVERSED
from irtcore.checks.group_comparison import GroupComparison
from irtcore.numerals import number, quoted, some
from irtcore.results.scale import Scale
from irtcore.ties import falling_order

from ...live.nodes import LiveText, Node, each, el
from ...live.page import Frame
from ...live.scene import Scene
from ...plots.plot import Plot
from ...widgets.controls import action, button, choice, setting, slider
from ...widgets.files import task_button
from ...widgets.tables import note, scrolling, sentence, table
from ...widgets.words import counted, percent
from ..advising import name_button
from ..gallery import gallery
from . import groups_plots, groups_ranking
from .document import COUNTING_STEPS, OpenAnalysis
from .state import fitted_item

_FEW_PERSONS, _MOST_IN_A_REPORT = 200, 20


def _is_tested(found: GroupComparison, group: int, item: int) -> bool:
    return not np.isnan(found.differences.p[group, item])


def _say(found: GroupComparison, group: int, item: int) -> str:
    name, differences = quoted(found.bank.names[item]), found.differences
    if differences.is_named[group, item]:
        return f"{name} {difference_in_words(found, group, item)}."
    if not found.curves[item].answers.any():
        return f"Too few groups answered {name} for a comparison."
    if not found.curves[item].answers[group]:
        return f"Too few persons in {quoted(found.names[group])} answered {name} for a comparison."
    whom = "the groups" if len(found.groups) == 2 else f"{quoted(found.names[group])} and the others"
    if differences.is_open[group, item]:
        return (
            f"These data cannot tell whether {name} is fair. They neither show nor rule out a large"
            f" difference between {whom} at equal θ."
        )
    return f"At equal θ, {name} shows no clear difference between {whom} that is large enough to matter."


def _at_the_cut(found: GroupComparison, group: int, cut: Array) -> LiveText:
    name, differences = quoted(found.names[group]), found.differences
    if not (count := int(differences.is_named[group].sum())):
        whom = f" for {name}" * (len(found.groups) > 2)
        text = f"No item shows clear DIF{whom}, so no effect on who passes was found."
        left = int(differences.is_open[group].sum())
        return text + f" There may be one: the data leave {counted(left, 'item')} in doubt." * bool(left)

    items = "the item" if count == 1 else f"the {count} items"

    def say(points: float, mark: int, passing: float, if_fair: float) -> str:
        return (
            f"Take two persons with θ at the cut. On {items} with DIF, the one from {name} can expect"
            f" {number(abs(points))} points {'more' if points > 0 else 'less'} than the other."
            f" If it takes {mark:,} points to pass, {percent(passing)} of that group pass."
            f" Without the DIF, {percent(if_fair)} would."
        )

    return each(say, *found.at_the_cut(found.names[group], cut))


def _populations(found: GroupComparison) -> Node:
    rows = ([x.name, f"{x.persons:,}", number(x.mean), number(x.sd)] for x in found.groups)
    return table(["Group", "N", "Mean θ", "SD"], rows, "tight populations")


def _cautions(found: GroupComparison) -> list[str]:
    few = [x.name for x in found.groups if x.persons < _FEW_PERSONS]
    return found.without_a_verdict + [
        f"With under {_FEW_PERSONS} persons, only large differences can show for {some(few)}."
    ] * bool(few)


def _items(found: GroupComparison, groups: list[int], show: Callable[[str], Node]) -> Node:
    """The table of items, the marked ones first.

    `groups` has the one to show for each item. The marked items come first.
    """
    differences, is_pair, rows = found.differences, len(found.groups) == 2, []
    marked = [bool(differences.is_named[g, i]) for i, g in enumerate(groups)]
    order = falling_order([differences.unsigned[g, i] if marked[i] else 0 for i, g in enumerate(groups)])
    for i, g in ((i, groups[i]) for i in order):
        whose = [] if is_pair else [groups_plots.short(found.names[g]) * _is_tested(found, g, i)]
        sizes = (number(x[g, i]) for x in (differences.signed, differences.unsigned))
        is_open = differences.is_open[g, i] or not _is_tested(found, g, i)
        verdict = el("b", "yes") if marked[i] else "?" * bool(is_open)
        rows.append([show(found.bank.names[i]), *whose, *sizes, verdict])
    header = ["Item", *["Group"] * (not is_pair), "Gain", "Apart", "DIF"]
    return table(header, rows, "tight group-items", ("at-cut" * marked[i] for i in order))


def _on_the_columns(found: GroupComparison, group: int) -> str:
    whom = quoted(found.names[group]) if len(found.groups) == 2 else "the group"
    return (
        f"Gain: the points that {whom} scores above (+) or below (−) others of equal θ."
        " Apart: the distance between the curves, whichever is on top."
        " A “?” means that the data cannot tell."
    )


def _plots(found: GroupComparison, group: int, item: int) -> list[Plot]:
    curves = found.curves[item]
    drawers = [groups_plots.scores, *[groups_plots.boundaries] * (curves.lines.shape[1] > 2)]
    return [draw(found, group, item) for draw in drawers] if curves.answers[group] else []


def _concerned(found: GroupComparison, name: str) -> list[int]:
    """For each item, the group that is held against the others. Two groups make only one comparison."""
    if len(found.groups) == 2:
        return [int(np.isnan(found.differences.p[0]).all())] * len(found.bank)
    return [found.names.index(name)] * len(found.bank) if name in found.names else found.worst.tolist()


def _without_groups(opened: OpenAnalysis) -> Frame:
    text = (
        "No column of groups was chosen. To see whether the items work alike in two or more groups, open a"
        " file with a column such as country or gender, and choose Group above that column."
    )
    choose = task_button("Choose the column…", action("preview"), opened.source.files)
    example = task_button(
        "Try an example with two groups", action("example", "groups,none,1000,1"), opens=True
    )
    return Frame(
        [],
        [el("div.fills.waiting", el("p", text), el("div.bar", choose if opened.source.files else example))],
    )


def frame(scene: Scene, opened: OpenAnalysis, scale: Scale) -> Frame:
    if not (found := scale.groups):
        return _without_groups(opened)
    if found.problem and found.shifts:
        others = {name: reason for name, reason in found.left_out.items() if reason != NO_ANCHOR}
        cautions = _cautions(replace(found, left_out=others))
        return groups_ranking.frame(scene, found, fitted_item(scene), cautions)
    if found.problem:
        way_out = button("See the findings", setting(view="findings")) if scale.is_blocked else None
        texts = el("p", found.problem), *map(note, _cautions(found))
        return Frame([], [el("div.fills.waiting", *texts, way_out)])
    item, cut, groups = (
        scale.fitted.index(fitted_item(scene)),
        scene.live("cut"),
        _concerned(found, scene["group"]),
    )
    chosen, group = scale.fitted[item], groups[item]
    plots: list[Node] = [*_plots(found, group, item)] or [
        el("div.fills.waiting", note("No curves to compare."))
    ]
    options = {"": "The one that differs most"} | {name: name for name in found.names}
    picker = choice(scene if scene["group"] in options else scene.replace(group=""), "group", options)
    listing = scrolling(
        "Items by group", _items(found, groups, lambda x: name_button(x, chosen)), classes="fills"
    )
    return Frame(
        [picker if len(found.groups) > 2 else None, slider(scene, "cut")],
        [
            el(
                "div.columns",
                el("div.column", listing, note(_on_the_columns(found, group))),
                el(
                    "div.column",
                    *plots,
                    groups_plots.whole_test(found, group, cut),
                    classes="wide" * (len(found.groups) == 2),
                ),
            )
        ],
        [
            sentence(_say(found, group, item)),
            note(f"{AS_REVERSED}.") if chosen in scale.turned else None,
            el("p", _at_the_cut(found, group, cut), id="at-the-cut"),
            note(COUNTING_STEPS) if scale.points_a_step != 1 else None,
            scrolling("Groups", *map(note, _cautions(found)), _populations(found), classes="fills"),
            note(
                "A gap in mean θ is impact, which fair items show too."
                " DIF is a reason to read an item closely, not proof of bias."
            ),
        ],
    )


def in_the_report(found: GroupComparison, of: str, cut: float) -> list[Node]:
    first = [el("h2", f"Groups{of}, by {quoted(found.title)}"), *(el("p", x) for x in _cautions(found))]
    if found.problem:
        return [*first, el("p", found.problem), *groups_ranking.in_the_report(found)]
    groups, is_named = _concerned(found, ""), found.differences.is_named
    marked = np.flatnonzero(is_named.any(axis=0)).tolist()
    cards = (
        el(
            "section.printed-card",
            el("p", _say(found, groups[i], i)),
            gallery(_plots(found, groups[i], i)),
        )
        for i in marked[:_MOST_IN_A_REPORT]
    )
    more = len(marked) - _MOST_IN_A_REPORT
    return [
        *first,
        _populations(found),
        _items(found, groups, str),
        note(_on_the_columns(found, groups[0])),
        *cards,
        note(f"The curves of {counted(more, 'more item')} are on the page.") if more > 0 else None,
        el("h3", f"With the cut at θ = {number(cut)}"),
        *(
            el("p", _at_the_cut(found, g, np.array([[cut]])))
            for g in np.flatnonzero(is_named.any(axis=1)).tolist() or [0]
        ),
    ]
