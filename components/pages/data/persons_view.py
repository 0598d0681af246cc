"""The persons beside the items, and what a cut would do to them."""

from collections.abc import Callable

from irtcore.arrays import Array
from irtcore.numerals import number
from irtcore.scoring.decisions import wrong_decisions

from ...live.nodes import Node, each, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import button, setting, slider
from ...widgets.tables import figure, note, scrolling
from ...widgets.words import listed, percent
from ..advising import decisions_in_words, wright_map
from .advice import Advice
from .summary import COUNTING_STEPS, Summary


def why_not(advice: Advice) -> str:
    if advice.is_blocked:
        return f"The persons cannot be placed on one scale yet. {advice.verdict.headline}"
    if advice.repeats:
        return f"Drop {listed(advice.repeats)} first: an item that repeats another would count twice."
    return advice.fit.problem


def persons_map(advice: Advice, cut: Array, show: Callable[[str], Node]) -> Node:
    return wright_map(advice.fit.bank, cut, show, 24, advice.shares_between)


def at_the_cut(summary: Summary, advice: Advice, cut: Array) -> list[Node]:
    found = wrong_decisions(advice.fit.bank, cut[:, 0])
    step, marks = summary.points_a_step, found.pass_mark
    if step:
        lowest = sum(
            summary.category_codes(i, x.n_categories)[0] for i, x in enumerate(advice.fit.bank.values())
        )
        marks = lowest + step * (marks - advice.fit.bank.score_range[0])
    shown = found.passed_wrongly, found.failed_wrongly, marks
    return [
        el("p", decisions_in_words(*(x[:, None] for x in shown)), id="wrong-decisions"),
        el("p", each(lambda share: f"In all, {percent(share)} pass.", found.passing[:, None])),
        note(
            "A decision is wrong if the person's true θ lies on the other side of the cut. These figures are"
            " for a normal population with the mean and spread of your persons"
            + ", in which everyone answers all the items" * summary.is_partial
            + "."
            + f" {COUNTING_STEPS}" * (not step)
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
        ],
    )
