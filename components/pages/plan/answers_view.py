"""How many answers: what each further category of a rating item, or option of a question, adds."""

import numpy as np

from irtcore.arrays import Array
from irtcore.numerals import number
from irtcore.planning import answers
from irtcore.ties import rounded

from ...live.fields import Count, Track
from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import Axis, from_zero
from ...plots.plot import Plot
from ...widgets.controls import slider
from ...widgets.tables import figure, note
from ...widgets.teaching import in_technical_terms
from ...widgets.words import counted, numbers
from . import planned
from .planned import CATEGORIES, OPTIONS, RELIABILITY, at_count

READING = Count("reading", 2.0, Track(0, 10, 1), symbol="Reading", label="time, in options", limits=(0, 100))
_WITH_HEADROOM = RELIABILITY._replace(high=1.1)
_OWN, _OTHER = "apart-0", "apart-1"
_TOLD_BY = ("by-answers", "gains", "sentence", "reliability", "matched")


def _percent(share: float) -> str:
    return f"{number(100 * share, 0)}%"


def _plots(scene: Scene, counts: range, noun: str, reliability: Array, gains: Array) -> tuple[Plot, Plot]:
    name, x = planned.answers_field(scene), np.array(counts)
    axis, chosen = Axis(counts[0] - 0.5, counts[-1] + 0.5, tuple(counts)), scene.live(name)
    curve = Plot("by-answers", f"Reliability, by the number of {noun}s", axis, _WITH_HEADROOM, classes="tall")
    curve.cursor(chosen, name)
    curve.curve("Reliability", x, reliability, _OWN)
    curve.dot(chosen, at_count(reliability, counts, chosen), _OWN)
    title = f"The information that each further {noun} adds"
    bars = Plot(
        "gains", title, axis, from_zero(100 * gains, at_least=60)._replace(ticks=(0,)), classes="short"
    )
    for count, gain in zip(counts[1:], rounded(100 * gains).T[..., None], strict=True):
        bars.bar(f"{noun.capitalize()} {count}", count, gain, _OWN, numbers(gain, 0) + "%")
    return curve, bars


def _further(gains: Array, counts: range, chosen: Array) -> Array:
    """What one more answer adds, or NaN at the end."""
    return np.where(chosen < counts[-1], at_count(gains, counts[:-1], chosen), np.nan)


def _figures_and_facts(reliability: Array, gain: Array) -> tuple[list[Node], dict[str, Fact]]:
    facts = {"reliability": Fact("The reliability", held(reliability), bounds=(0, 1), told_by=_TOLD_BY)}
    if np.isfinite(held(gain)):
        facts["gain"] = Fact(
            "The share of information that one more answer adds", held(gain), told_by=_TOLD_BY
        )
    return [figure("Reliability", numbers(reliability), id="reliability")], facts


def _one_more(gain: float) -> str:
    if np.isnan(gain):
        return ""
    return (
        " One more adds almost nothing." if gain < 0.01 else f" One more is like {_percent(gain)} more items."
    )


def _on_categories(count: float, reliability: float, gain: float, ceiling: float) -> str:
    return (
        f"With {count:g} answers the reliability is {number(reliability)}.{_one_more(gain)}"
        f" However fine the scale, it cannot pass {number(ceiling)}."
    )


def _ratings(scene: Scene) -> Frame:
    plan, chosen = planned.plan_of(scene), scene.live("categories")
    cut, stepped = (answers.by_categories(plan.replace(family=x), CATEGORIES) for x in ("samejima", "rasch"))
    reliability, under_rasch, gains = cut.reliability()[:, 0], stepped.reliability()[:, 0], cut.gains[:, 0]
    matched = answers.reliability_with(plan.replace(family="matched"), chosen)
    curve, bars = _plots(scene, CATEGORIES, "answer", reliability, gains)
    curve.curve("Rasch, equal slope", np.array(CATEGORIES), under_rasch, _OTHER, "dashed", behind=True)
    curve.text(curve.x.high, reliability[:, -1], "Samejima: a finer scale", dy=1.1, anchor="end")
    curve.text(
        curve.x.high,
        under_rasch[:, -1],
        "Rasch, if every step is as sharp",
        dy=-0.8,
        anchor="end",
        light=True,
    )
    own, gain = answers.reliability_with(plan, chosen), _further(gains, CATEGORIES, chosen)
    figures, facts = _figures_and_facts(own, gain)
    return Frame(
        planned.controls(scene),
        [
            *planned.lead(
                "Four answers or seven: what does a finer scale add?",
                each(_on_categories, chosen, own, gain, answers.uncut_reliability(plan)),
            ),
            curve,
            bars,
        ],
        [
            *figures,
            note(
                "More answers cut the same range of feeling more finely. That assumes that people can tell"
                " them all apart. If they cannot, you gain less."
            ),
            figure(
                "By Rasch's model, on the same answers",
                numbers(matched),
                id="matched",
            ),
            note(
                "The dashed curve is higher only because it assumes more: that each new step is as sharp as"
                " the old ones, like a further task that earns its own mark."
            ),
            in_technical_terms(
                "The items follow the graded response model. Their boundaries divide the stretch within 2.5"
                " of their difficulty evenly. An item's information rises towards a² / 3, that of the hidden"
                " response itself.",
                "The dashed curve is the partial credit model with the same slope and steps. The second"
                " number is for the closest partial credit item, whose slope is lower.",
            ),
        ],
        facts,
    )


def _on_options(count: float, reliability: float, gain: float, best: float, top: float) -> str:
    in_time = "no other number does better" if best == count else f"{best:g} options would give {number(top)}"
    return (
        f"With {count:g} options the reliability is {number(reliability)}.{_one_more(gain)}"
        f" In the same testing time, {in_time}."
    )


def _choice(scene: Scene) -> Frame:
    plan, chosen = planned.plan_of(scene), scene.live("options")
    compared = answers.Comparison(answers.by_options(plan, OPTIONS).information[:, 0])
    reliability, x = compared.reliability(), np.array(OPTIONS)
    in_time = compared.reliability(answers.items_in_the_same_time(chosen, x, scene.live("reading")))
    curve, bars = _plots(scene, OPTIONS, "option", reliability, compared.gains)
    curve.curve("In the same time", x, in_time, _OTHER, "dashed", behind=True)
    curve.text(curve.x.high, reliability[:, -1], "as many items", dy=-0.7, anchor="end")
    curve.text(curve.x.high, in_time[:, -1], "as much testing time", dy=1, anchor="end", light=True)
    own, gain = plan.replace(options=chosen).reliability(), _further(compared.gains, OPTIONS, chosen)
    best = answers.best_count(in_time, OPTIONS, chosen)
    figures, facts = _figures_and_facts(own, gain)
    said = each(_on_options, chosen, own, gain, best, at_count(in_time, OPTIONS, best))
    reading = each(lambda options: counted(int(options), "option"), scene.live("reading"))
    return Frame(
        planned.controls(scene, folded=(slider(scene, "reading"),)),
        [*planned.lead("Three options or five: what does each add?", said), curve, bars],
        [
            *figures,
            note("This assumes that all wrong options tempt equally. One that fools nobody adds nothing."),
            figure(
                "With no guessing at all", numbers(plan.replace(options=np.inf).reliability()), id="unguessed"
            ),
            el(
                "p.note",
                "Fewer options leave time for more items. The dashed curve assumes that the question itself"
                " takes as long to read as ",
                reading,
                ".",
            ),
            in_technical_terms(
                "The items follow the three-parameter logistic model, with c = 1 / options and D = 1. The"
                " bars compare the information, averaged over the persons."
            ),
        ],
        facts,
    )


def frame(scene: Scene) -> Frame:
    return _choice(scene) if scene["kind"] == "choice" else _ratings(scene)
