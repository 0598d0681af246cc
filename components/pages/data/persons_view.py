"""The persons beside the items, and what a cut would do to them."""

from collections.abc import Callable
from itertools import pairwise

from irtcore.arrays import Array
from irtcore.scoring.decisions import wrong_decisions

from ...live.nodes import Node, each, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import button, setting, slider
from ...widgets.tables import figure, note, scrolling
from ...widgets.words import listed, number, percent
from ..advising import decisions_in_words, wright_map
from . import results
from .advice import Advice
from .summary import Summary


def why_not(advice: Advice) -> str:
    if advice.is_blocked:
        return f"The persons cannot be placed on one scale yet. {advice.verdict.headline}"
    if advice.repeats:
        return f"Drop {listed(advice.repeats)} first: an item that repeats another would count twice."
    return advice.fit.problem


def persons_map(advice: Advice, cut: Array, show: Callable[[str], Node]) -> Node:
    return wright_map(advice.fit.bank, cut, show, 24, advice.shares_between)


def _in_points(summary: Summary, advice: Advice, marks: Array) -> Array | None:
    """A bank's sums count categories. They are the user's points too, if the codes rise by one even step."""
    bank = advice.fit.bank
    codes = [summary.category_codes(i, item.n_categories) for i, item in enumerate(bank.values())]
    steps = {round(high - low, 9) for own in codes for low, high in pairwise(own)}
    if len(steps) > 1:
        return None
    return sum(own[0] for own in codes) + steps.pop() * (marks - bank.score_range[0])


def at_the_cut(summary: Summary, advice: Advice, cut: Array) -> list[Node]:
    found = wrong_decisions(advice.fit.bank, cut[:, 0])
    marks = _in_points(summary, advice, found.pass_mark)
    shown = found.passed_wrongly, found.failed_wrongly, found.pass_mark if marks is None else marks
    is_partial = sum(map(sum, summary.counts)) < 0.95 * summary.persons * len(summary.items)
    return [
        el("p", decisions_in_words(*(x[:, None] for x in shown)), id="wrong-decisions"),
        el("p", each(lambda share: f"In all, {percent(share)} pass.", found.passing[:, None])),
        note(
            "A decision is wrong if the person's true θ lies on the other side of the cut. These figures are"
            " for a normal population with the mean and spread of your persons"
            + ", in which everyone answers all the items" * is_partial
            + "."
            + " The sum counts one point for each step up an item's answers." * (marks is None)
        ),
    ]


def frame(scene: Scene, summary: Summary, advice: Advice) -> Frame:
    if reason := why_not(advice):
        way_out = button("See the findings", setting(view="findings"))
        return Frame([], [el("div.fills.waiting", el("p", reason), way_out)])
    cut = scene.live("cut")

    def show(name: str) -> Node:
        return button(name, setting(item=name, view="items"), classes="plain name content", title=name)

    return Frame(
        [slider(scene, "cut")],
        [
            scrolling("Wright map", persons_map(advice, cut, show), classes="fills"),
            note("The bars count your persons by their EAP scores, which spread less than their true θ."),
        ],
        [
            figure("Reliability", number(advice.fit.reliability)),
            *at_the_cut(summary, advice, cut),
            el("div.row.wrapping", *results.buttons(summary)),
        ],
    )
