"""The persons beside the items, and what a cut would do to them."""

from collections.abc import Callable

from irtcore.arrays import Array
from irtcore.numerals import number
from irtcore.results.scale import Scale
from irtcore.scoring.decisions import wrong_decisions

from ...live.nodes import Node, each, el
from ...live.page import Frame
from ...live.scene import Scene
from ...widgets.controls import button, setting, slider
from ...widgets.tables import figure, note, scrolling
from ...widgets.words import percent
from ..advising import decisions_in_words, wright_map
from .document import COUNTING_STEPS, OpenAnalysis


def why_not(scale: Scale) -> str:
    if scale.is_blocked:
        return f"The persons cannot be placed on one scale yet. {scale.verdict.headline}"
    return "" if scale.has_scores else scale.estimates.problem or "Deal with the findings first."


def persons_map(scale: Scale, cut: Array, show: Callable[[str], Node]) -> Node:
    return wright_map(scale.estimates.bank, cut, show, 24, scale.shares_between)


def at_the_cut(scale: Scale, cut: Array) -> list[Node]:
    found = wrong_decisions(scale.estimates.bank, cut[:, 0])
    step, marks = scale.points_a_step, found.pass_mark
    if step:
        lowest = sum(
            scale.category_codes(name, x.n_categories)[0] for name, x in scale.estimates.bank.items()
        )
        marks = lowest + step * (marks - scale.estimates.bank.score_range[0])
    shown = found.passed_wrongly, found.failed_wrongly, marks
    return [
        el("p", decisions_in_words(*(x[:, None] for x in shown)), id="wrong-decisions"),
        el("p", each(lambda share: f"In all, {percent(share)} pass.", found.passing[:, None])),
        note(
            "A decision is wrong if the person's true θ lies on the other side of the cut. These figures are"
            " for a normal population with the mean and spread of your persons"
            + ", in which everyone answers all the items" * scale.is_partial
            + "."
            + f" {COUNTING_STEPS}" * (not step)
        ),
    ]


def frame(scene: Scene, opened: OpenAnalysis, scale: Scale) -> Frame:
    if reason := why_not(scale):
        way_out = button("See the findings", setting(view="findings"))
        return Frame([], [el("div.fills.waiting", el("p", reason), way_out)])
    cut = scene.live("cut")

    def show(name: str) -> Node:
        return button(name, setting(item=name, view="findings"), classes="plain name content", title=name)

    return Frame(
        [slider(scene, "cut")],
        [
            scrolling("Wright map", persons_map(scale, cut, show), classes="fills"),
            note("The bars count your persons by their EAP scores, which spread less than their true θ."),
        ],
        [
            figure("Reliability", number(scale.estimates.reliability)),
            *at_the_cut(scale, cut),
        ],
    )
