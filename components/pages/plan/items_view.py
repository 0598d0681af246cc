"""How many items, and how hard: for a reliability, or for few wrong decisions at the pass mark."""

from dataclasses import replace

import numpy as np

from irtcore.arrays import Array
from irtcore.numerals import number
from irtcore.planning import decisions
from irtcore.planning.length import (
    DIFFICULTIES,
    best_difficulty,
    items_for_reliability,
    reliability_by_difficulty,
)
from irtcore.planning.plan import COARSE, MOST_ITEMS, Plan

from ...live.fields import AnyField, Choice, Count, Number, Track
from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import Axis, centred, from_zero
from ...plots.plot import Plot
from ...widgets.controls import slider
from ...widgets.tables import figure, note
from ...widgets.teaching import in_technical_terms
from ...widgets.words import counted, numbers, percent
from . import planned
from .planned import RELIABILITY, SHORT

GOAL = Choice(
    "goal", "reliability", {"reliability": "Reliability", "decisions": "Pass or fail"}, label="Goal"
)
GOALS: dict[str, tuple[AnyField, ...]] = {
    "reliability": (
        Number(
            "reliability",
            0.85,
            Track(0.5, 0.95, 0.01),
            symbol="Goal",
            label="reliability",
            limits=(0.1, 0.99),
        ),
    ),
    "decisions": (
        Count("wrong", 10.0, Track(2, 25, 1), symbol="Goal", label="% wrong at most", limits=(1, 50)),
        Count("able", 70.0, Track(10, 90, 5), symbol="Able", label="% of persons", limits=(5, 95)),
    ),
}
_DRAWN_LENGTHS = np.array([0, 1, 2, 3, 5, 7, 10, 14, 21, 28, 35, 42, 56, 77, 105, MOST_ITEMS])
_TOLD_BY = ("by-items", "by-difficulty", "sentence", "needed", "reliability", "wrong", "passed", "failed")


def _plots(plan: Plan, scene: Scene, title: str, y: Axis, own: Array, needed: Array) -> tuple[Plot, Plot]:
    is_short = scene.sliders["items"].track.high == SHORT and held(needed) <= SHORT
    lengths = Axis(0, SHORT, (0, 10, 20, 30, 40)) if is_short else Axis(0, MOST_ITEMS + 3, (0, 50, 100, 150))
    by_items = Plot("by-items", f"{title}, by number of items", lengths, y)
    by_difficulty = Plot("by-difficulty", f"{title}, by difficulty", centred(2), y)
    for plot, x, name in ((by_items, plan.items, "items"), (by_difficulty, plan.difficulty, "b")):
        plot.cursor(np.asarray(x), name)
        plot.dot(x, own, "apart-0")
    by_difficulty.text(-2, 0, "easy", dx=0.3, dy=-0.7, anchor="start", light=True)
    by_difficulty.text(2, 0, "hard", dx=-0.3, dy=-0.7, anchor="end", light=True)
    return by_items, by_difficulty


def _how_many(needed: float) -> str:
    return f"more than {MOST_ITEMS} items" if np.isnan(needed) else counted(int(needed), "item")


def _how_hard(difficulty: float, best: float, is_as_good: bool, where: str) -> str:
    if is_as_good or abs(difficulty - best) < 0.15:
        return "The difficulty is about right."
    edge = " or beyond" if abs(best) == DIFFICULTIES[-1] else ""
    return (
        f"{'Harder' if best > difficulty else 'Easier'} items, near {number(best, 1)}{edge}, would {where}."
    )


def _frame(scene: Scene, question: str, said: Array, plots: tuple[Plot, Plot], needed: Array) -> Frame:
    facts = {}
    if np.isfinite(held(needed)):
        facts["needed"] = Fact(
            "The number of items needed", held(needed), bounds=(1, np.inf), told_by=_TOLD_BY
        )
    count = each(lambda n: f"over {MOST_ITEMS}" if np.isnan(n) else f"{n:g}", needed)
    return Frame(
        planned.controls(scene, *(slider(scene, field.name) for field in GOALS[scene["goal"]])),
        [*planned.lead(question, said), *plots],
        [figure("Items needed", count, id="needed")],
        facts,
    )


def _average(plan: Plan) -> Node:
    title = "Right answers, on average" if plan.categories == 2 else "Average score, of the highest"
    return figure(title, each(percent, plan.average_score()), id="average")


def _for_reliability(scene: Scene) -> Frame:
    plan, wanted = planned.plan_of(scene), scene.live("reliability")
    own, needed = plan.reliability(), items_for_reliability(plan, wanted)
    plots = by_items, by_difficulty = _plots(plan, scene, "Reliability", RELIABILITY, own, needed)
    reached = plan.replace(items=_DRAWN_LENGTHS).reliability(COARSE)
    across = reliability_by_difficulty(plan)
    by_items.curve("Reliability", _DRAWN_LENGTHS, reached, "apart-0", behind=True)
    by_difficulty.curve("Reliability", DIFFICULTIES, across, "apart-0", behind=True)
    planned.mark_goal(by_items, wanted, needed, is_above=False)

    def say(wanted: float, needed: float, items: float, own: float, b: float, best: float, top: float) -> str:
        return (
            f"A reliability of {number(wanted)} takes {_how_many(needed)}."
            f" With {items:g} it is {number(own)}."
            f" {_how_hard(b, best, top - own < 0.01, f'give {number(top)}')}"
        )

    best = best_difficulty(across)
    top = plan.replace(difficulty=best).reliability()
    said = each(say, wanted, needed, plan.items, own, plan.difficulty, best, top)
    frame = _frame(scene, "How many items do I need, and how hard?", said, plots, needed)
    return replace(
        frame,
        readout=[
            *frame.readout,
            figure("Reliability of your test", numbers(own), id="reliability"),
            _average(plan),
            note("This assumes that all items measure one thing, and that none gives another away."),
            in_technical_terms(
                "The persons' θ is normal, with mean 0 and SD 1. The reliability is that of EAP scores, as on"
                " Bank. Cronbach's alpha is usually a little lower."
            ),
        ],
        facts={
            **frame.facts,
            "reliability": Fact("The reliability", held(own), bounds=(0, 1), told_by=_TOLD_BY),
        },
    )


def cut_of(scene: Scene) -> Array:
    return decisions.cut_for(scene.live("able") / 100)


def _for_decisions(scene: Scene) -> Frame:
    plan, cut, allowed = planned.plan_of(scene), cut_of(scene), scene.live("wrong")
    found = decisions.wrong_decisions(plan, cut)
    own, reached, across = (
        each.passed_wrongly + each.failed_wrongly
        for each in (
            found,
            decisions.wrong_decisions(plan.replace(items=decisions.LENGTHS[None]), cut),
            decisions.wrong_decisions(plan.replace(difficulty=DIFFICULTIES), cut),
        )
    )
    needed = decisions.items_for_decisions(reached, allowed / 100)
    y = from_zero(100 * reached, 100 * across, 100 * own, at_least=40, headroom=1, steps=(1, 4, 6, 10))
    plots = by_items, by_difficulty = _plots(plan, scene, "Wrong decisions in %", y, 100 * own, needed)
    by_items.curve("Wrong decisions", decisions.LENGTHS, 100 * reached, "apart-0", behind=True)
    by_difficulty.curve("Wrong decisions", DIFFICULTIES, 100 * across, "apart-0", behind=True)
    planned.mark_goal(by_items, allowed, needed)

    def say(
        allowed: float, needed: float, items: float, own: float, b: float, best: float, near: bool
    ) -> str:
        luck = ", by a lucky pass mark" if own <= allowed / 100 and not items >= needed else ""
        return (
            f"To keep wrong decisions within {allowed:g}% takes {_how_many(needed)}."
            f" With {items:g} they are {number(100 * own, 1)}%{luck}."
            f" {_how_hard(b, best, near, 'tell more at the pass mark')}"
        )

    at_the_cut = plan.replace(difficulty=DIFFICULTIES).information(cut[..., None])[..., 0]
    is_near = plan.information(cut[..., None])[..., 0] > 0.95 * at_the_cut.max(axis=-1, keepdims=True)
    said = each(say, allowed, needed, plan.items, own, plan.difficulty, best_difficulty(at_the_cut), is_near)
    frame = _frame(scene, "How many items keep wrong passes and fails rare?", said, plots, needed)
    return replace(
        frame,
        readout=[
            *frame.readout,
            figure("Pass mark", each("{} of {:g}".format, found.pass_mark, plan.highest_score), id="mark"),
            el(
                "div.pair",
                figure("Pass wrongly", each(percent, found.passed_wrongly), id="passed"),
                figure("Fail wrongly", each(percent, found.failed_wrongly), id="failed"),
            ),
            _average(plan),
            note(
                "The able are those who deserve to pass. The pass mark is what the weakest of them score on"
                " average. It is rounded up to a whole mark, which makes the curves jagged."
            ),
            in_technical_terms(
                "The persons' θ is normal, and those above a cut are able. The shares are of all persons. The"
                " items needed are those from which every longer test meets the goal too."
            ),
        ],
        facts={
            **frame.facts,
            "wrong": Fact("The share of wrong decisions", held(own), bounds=(0, 1), told_by=_TOLD_BY),
        },
    )


def frame(scene: Scene) -> Frame:
    return _for_decisions(scene) if scene["goal"] == "decisions" else _for_reliability(scene)
