"""Take an adaptive test from the open bank, and see why each item is chosen."""

from functools import cache

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.items.models import ModelItem
from irtcore.numerals import number
from irtcore.scoring.adaptive import NO_ITEM
from irtcore.ties import first_largest

from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import Axis, from_zero, information_axis
from ...plots.plot import Plot
from ...widgets.controls import action, button, heading, menu, slider, tabs
from ...widgets.parts import part
from ...widgets.tables import figure, note, sentence
from ...widgets.teaching import opening_question
from ...widgets.words import counted, exact, numbers
from .own_words import shortened
from .sitting import EXAMPLES, Sitting, axis_around, mark_of
from .trial_view import trial_parts

_LISTED = 5


def _answers_of(item: ModelItem) -> list[str]:
    if item.labels:
        return [shortened(label, sorted(item.labels)) for label in item.labels]
    return (
        ["Wrong", "Right"] if isinstance(item, Item) and item.codes == (0, 1) else list(map(str, item.codes))
    )


def _on(axis: Axis, grid: Array) -> slice:
    """The points on the axis, and one more at each end."""
    start, end = np.searchsorted(grid, [axis.low, axis.high])
    return slice(max(start - 1, 0), end + 1)


def _posterior_plot(scene: Scene, sitting: Sitting, axis: Axis) -> Plot:
    test, count = sitting.test, sitting.count
    shown = _on(axis, test.grid)
    now, start = (test.density(sitting.all, k)[:, shown] for k in (count, np.zeros(1, int)))
    population = test.bank.population
    y = from_zero(now, at_least=1.6 / population.sd, headroom=1.15, steps=(1, 1.6, 2.4, 4, 6, 10))
    value = each(lambda k: f" after {counted(k, 'answer')}" if k else " before any answer", count)
    plot, grid = Plot("posterior", "Probable level (posterior)", axis, y, value=value), test.grid[shown]
    plot.area(grid, np.zeros(1), now, "apart-0")
    plot.curve("At the start", grid, start, "faint", "dashed")
    plot.curve("Posterior", grid, now, "apart-0")
    plot.upright(sitting.estimate, "apart-0")
    if scene["who"] == "person":
        theta, estimate = scene.live("theta"), sitting.estimate[:, None]
        # Beside its line, on the side that the line of the true θ leaves free.
        is_left = estimate < theta
        plot.text(np.where(is_left, estimate, np.nan), 0, "estimate", dx=-0.3, dy=-0.7, anchor="end")
        plot.text(np.where(is_left, np.nan, estimate), 0, "estimate", dx=0.3, dy=-0.7, anchor="start")
        plot.cursor(theta)
        plot.badge(theta, y.at(0.95), "true θ", drag="theta")
    else:
        plot.text(sitting.estimate, 0, "estimate", dy=-0.7)
    # On the side that the posterior has left.
    side = np.where(count == 0, np.nan, np.where(sitting.estimate < population.mean, 1, -1))
    plot.text(population.at(2.4 * side), start.max() / 2, "at the start", light=True)
    return plot


def _choice_plot(sitting: Sitting, axis: Axis) -> Plot:
    test, best = sitting.test, sitting.best
    theta = sitting.after(sitting.all.estimate, sitting.choice)
    beyond = axis.grid.clip(*test.grid[[0, -1]]) != axis.grid
    grid = np.union1d(test.grid[_on(axis, test.grid)], axis.grid[beyond])

    @cache
    def curve(position: int) -> Array:
        return np.full(len(grid), np.nan) if position == NO_ITEM else test.item(position).information(grid)

    curves = [np.array([curve(position) for position in column.tolist()]) for column in best.T]
    here = each(
        cache(lambda position, x: float(test.item(position).information(x))), best[:, 0], theta
    ).astype(float)
    y = information_axis(*(1.2 * x for x in (*curves, here)), at_least=1 / test.bank.population.sd**2)
    value = np.where(sitting.is_over, "at the last choice", "of the best items left")
    plot = Plot("choice", "Information ", axis, y, value=value)
    for place, rival in enumerate(curves[1:], 2):
        plot.curve(f"Choice {place}", grid, rival, "faint", "thin")
    plot.curve("The chosen item", grid, curves[0])
    plot.upright(theta, "apart-0")
    plot.dot(theta, here)
    across = axis.at(axis.fraction(grid[first_largest(curves[0], scale=0)]).clip(0.25, 0.75))
    top = np.maximum(curves[0].max(axis=1, keepdims=True), here)
    plot.text(
        across, top, each(lambda position: sitting.short_name(test.bank.names[position]), best[:, 0]), dy=-0.9
    )
    return plot


def _said(sitting: Sitting) -> Array:
    names = sitting.test.bank.names

    def say(count: int, is_over: bool, position: int, estimate: float, error: float, target: float) -> str:
        name, left = f"“{sitting.short_name(names[position])}”", len(names) - count
        if not is_over:
            if left == 1:
                return f"{name} comes next, as the only item left."
            return (
                f"{name} comes next: of the {left:,} items left, none tells more about a person at"
                f" the estimated level, {number(estimate)}."
            )
        if error <= target:
            reason = f"it is precise enough, as the standard error is down to {exact(target)}"
        else:
            reason = "that is its full length" if left else "the bank has no more"
        return f"The test has stopped after {counted(count, 'item')}: {reason}."

    return each(
        say,
        sitting.count,
        sitting.is_over,
        sitting.best[:, 0],
        sitting.estimate,
        sitting.error,
        sitting.target,
    )


def _history(sitting: Sitting) -> Node:
    test, items, answers = sitting.test, sitting.all.items, sitting.all.answers
    persons = np.arange(len(items))
    if not sitting.count.any():
        return None

    def row(back: int) -> Node:
        k = np.maximum(sitting.count - back, 0)
        position, answer = items[persons, k], answers[persons, k]
        return el(
            "li",
            el(
                "span.name",
                each(lambda k, i: f"{k + 1}. {sitting.short_name(test.bank.names[i], 12)}", k, position),
            ),
            el("b.name", each(lambda i, x: _answers_of(test.item(i))[x], position, answer)),
            hidden=sitting.count < back,
        )

    rows = map(row, range(1, min(_LISTED, sitting.count.max()) + 1))
    latest = el("div", el("h3", "Latest answers", hidden=sitting.count == 0), el("ol.ranking.history", *rows))
    return part("history", "The latest answers", latest)


def _answering(scene: Scene, sitting: Sitting) -> list[Node]:
    if scene["who"] == "person":
        return [
            slider(scene, "theta"),
            slider(scene, "given"),
            button("The same level, with other luck", action("other-luck"), repeats=True),
        ]
    test, position, count = sitting.test, int(sitting.best[0, 0]), int(sitting.count[0])
    name = test.bank.names[position]
    answers = (
        button(
            text,
            action("answer", mark_of(name), k),
            classes="primary",
            disabled=not test.can_answer(position, k),
        )
        for k, text in enumerate(_answers_of(test.item(position)))
    )
    asking = [
        el("b.name", f"{count + 1}. {sitting.short_name(name)}"),
        el("div.row.wrapping", *answers, role="group", aria_label="Your answer"),
    ]
    if sitting.is_outdated:
        why_fewer = "The bank has changed and now asks another item here, so the later answers are left out."
    elif sitting.all.answers.shape[1] < min(len(scene["answers"]), test.longest):
        why_fewer = "The link has an answer that its item does not allow, so the answers end there."
    else:
        why_fewer = ""
    undoing = el(
        "div.row",
        button("Take one back", action("take-back"), disabled=not count),
        button("Start again", action("start-again"), disabled=not scene["answers"]),
    )
    now = el(
        "div.stack.asking.on-release", *([el("b", "The test is over.")] if held(sitting.is_over) else asking)
    )
    return [
        part("answering", "The buttons to answer with", undoing, is_given=True),
        part("answering", "The buttons to answer with", now),
        note(why_fewer) if why_fewer else None,
    ]


def _facts(sitting: Sitting) -> dict[str, Fact]:
    names = sitting.test.bank.names
    best = [names[position] for position in sitting.best[0] if position != NO_ITEM]
    return {
        "estimate": Fact(
            "The estimated level", held(sitting.estimate), told_by=["estimate", "posterior", "choice"]
        ),
        "error": Fact("The standard error of the estimate", held(sitting.error), told_by=["error"]),
        "count": Fact(
            "The number of items answered",
            int(held(sitting.count)),
            told_by=["posterior", "answering", "history"],
        ),
        "chosen": Fact(
            "The item that comes next, or else the last one",
            best[0],
            sorted(best),
            told_by=["choice", "answering", "history"],
        ),
    }


def frame(scene: Scene) -> Frame:
    sitting = Sitting(scene)
    population = sitting.test.bank.population
    shown = [held(sitting.estimate), *[scene["theta"]] * (scene["who"] == "person")]
    axis = axis_around(population, max(shown, key=lambda theta: abs(theta - population.mean)))
    everyone, compared, facts = trial_parts(scene, sitting.test, axis_around(population, population.mean))
    examples = {"": "Examples…"} | {title: title for title in EXAMPLES}
    one = el(
        "div.column",
        el("div.side-title", el("h2", "One person")),
        _posterior_plot(scene, sitting, axis),
        _choice_plot(sitting, axis),
    )
    return Frame(
        [
            el("div.row", menu(examples, "", "Open an example", data_action=action("example"))),
            heading("Who answers"),
            tabs(scene, "who"),
            *_answering(scene, sitting),
            heading("Stop at whichever comes first"),
            slider(scene, "length"),
            slider(scene, "target"),
        ],
        [
            opening_question("Does a test measure better if it picks each item for the person?"),
            el("div.columns", one, everyone),
        ],
        [
            figure("Estimated level (EAP)", numbers(sitting.estimate), id="estimate"),
            figure("Standard error", numbers(sitting.error), id="error"),
            sentence(_said(sitting)),
            compared,
            _history(sitting),
        ],
        _facts(sitting) | facts,
    )
