"""The way back: how each family gets the chance of one answer from its boundary curves."""

from functools import partial

import numpy as np

from irtcore.items import hidden_response
from irtcore.items.dichotomizations import Cumulative
from irtcore.numerals import number

from ...live.nodes import LiveText, Node, each, el
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots.axes import Axis, from_zero
from ...plots.labels import stagger
from ...plots.plot import Plot, column
from ...widgets.parts import part
from ...widgets.words import numbers, significant
from ..item_parts import plots, readout
from .sides import Side, on_one_grid, side_title

_MOST_WEIGHTS_WRITTEN = 6


def chosen_answer(scene: Scene) -> int:
    return min(scene["response"], len(scene["steps"]))


def _is_a_gap(side: Side) -> bool:
    return issubclass(side.family.rule, Cumulative)


def _boundary_plot(side: Side, answer: int) -> Plot:
    reading, item = side.reading, side.reading.asked or side.reading.item
    curves, here = item.boundaries(reading.grid), item.boundaries(reading.theta)
    title = (
        f"Answer {reading.scores[answer]} is the shaded gap"
        if _is_a_gap(side)
        else "The boundary curves (CBRFs)"
    )
    plot = plots.new_plot(f"{side.place}-way-boundaries", title, reading)
    plots.draw_boundaries(plot, reading.grid, curves)
    if _is_a_gap(side):
        (top, bottom), (high, low) = (
            [
                reading.masked(x)
                for x in [np.ones_like(q[..., 0]), *np.moveaxis(q, -1, 0), np.zeros_like(q[..., 0])][
                    answer : answer + 2
                ]
            ]
            for q in (curves, here)
        )
        plot.area(reading.grid, bottom, top, reading.colours[answer])
        plot.line(reading.theta, low, reading.theta, high, reading.colours[answer], "thick")
    shifts = stagger(plot.x.fraction(item.locations))
    for k in range(item.n_categories - 1):
        plot.dot(reading.theta, here[..., k], of=curves[..., k])
        plot.badge(
            item.locations[..., k], item.middle + shifts[..., k], k + 1, drag=f"f{k + 1}", of=curves[..., k]
        )
    return plot


def _hidden_response_plot(side: Side, answer: int) -> Plot:
    reading, item = side.reading, side.reading.item
    x = hidden_response.likely_responses(item, reading.theta).clip(reading.axis.low, reading.axis.high)
    curve = reading.masked(hidden_response.density(item, reading.theta, x))
    y = from_zero(curve, at_least=0.1)
    title = "Or: a hidden response, cut at the steps"
    plot = plots.new_plot(f"{side.place}-hidden-response", title, reading, y._replace(ticks=(0,)))
    within = x.clip(*hidden_response.stretch(item, answer))
    height = reading.masked(hidden_response.density(item, reading.theta, within))
    plot.area(within, np.zeros(1), height, reading.colours[answer])
    plot.curve("Hidden response", x, curve)
    for location in np.moveaxis(item.locations, -1, 0):
        plot.upright(location)
    for k, score in enumerate(reading.scores):
        low, high = (end.clip(plot.x.low, plot.x.high) for end in hidden_response.stretch(item, k))
        has_room = (k == answer) | (high - low > 0.07 * (plot.x.high - plot.x.low))
        middle = np.where(has_room, (low + high) / 2, np.nan)
        plot.badge(middle, plot.y.at([[0.92]]), score, reading.colours[k], chosen=k == answer)
    return plot


def _bar_plot(side: Side, answer: int) -> Plot:
    """Bars as high as the chances, which under Rasch bear their weights."""
    reading, scores = side.reading, side.reading.scores
    has_weights = side.family.rule.adds_logits
    x = Axis(scores[0] - 0.5, scores[-1] + 0.5, tuple(scores))
    title = "Each answer gets a weight" if has_weights else "The chance of each answer"
    plot = Plot(f"{side.place}-bars", title, x, Axis(0, 1.15, (0,)))
    values = reading.here.weights if has_weights else reading.probabilities
    for k, (score, colour) in enumerate(zip(scores, reading.colours, strict=True)):
        height = reading.probabilities[..., k]
        plot.area(score + np.array([-0.3, 0.3]), np.zeros(2), height, colour)
        plot.line(score - 0.3, height, score + 0.3, height, colour, "thick" if k == answer else "thin")
        if k == answer or len(scores) <= _MOST_WEIGHTS_WRITTEN:
            name = f"{'Weight' if has_weights else 'Chance'} of answer {score}"
            plot.text(score, height, each(significant, values[..., k]), dy=-0.9, light=k != answer, name=name)
    return plot


def _by_weights(answer: int, score: int, q: list[str], weights: list[float]) -> str:
    if not answer:
        return f"Answer {score} has the weight 1. The next has that times the odds at boundary 1, and so on."
    how, share = (
        f"Its weight is that of answer {score - 1}, times the odds at boundary {answer}",
        q[answer - 1],
    )
    if not 0.1 <= float(share) <= 0.9:
        return f"{how}."  # Two decimals would not give the result.
    return f"{how}: {significant(weights[answer - 1])} × {share} / {number(1 - float(share))}."


def _working(side: Side, answer: int) -> Node:
    reading, rule = side.reading, side.family.rule
    item, score = reading.asked or reading.item, reading.scores[answer]
    q, p = (
        each(lambda x: [*map(number, x)], v) for v in (item.boundaries(reading.theta), reading.probabilities)
    )
    how: LiveText
    if rule.adds_logits:
        weights = reading.here.weights
        shares = (weights[..., answer], weights.sum(axis=-1))
        worked = each(lambda own, total: f"weight {significant(own)} ÷ total {significant(total)}", *shares)
        how = each(partial(_by_weights, answer, score), q, weights)
    else:
        worked = each(partial(rule.worked, answer), q, p)
        how = side.family.way_back
        if _is_a_gap(side):
            lucky = " The hidden response leaves out those who guess or slip."
            how = each(lambda c, d: side.family.way_back + lucky * ((c, d) != (0, 1)), item.c, item.d)
    result = el(
        "p.share", el("span", worked, " ≈ "), el("b.number", numbers(reading.probabilities[..., answer]))
    )
    working = el("div.working", result, el("p.note", how), classes=np.where(reading.impossible, "void", ""))
    return part(f"{side.place}-working", f"The sum for answer {score} under {side.name}", working)


def frame(scene: Scene, sides: list[Side]) -> Frame:
    answer, columns, facts = chosen_answer(scene), [], dict[str, Fact]()
    for side in on_one_grid(sides):
        reading = side.reading
        second = (_hidden_response_plot if _is_a_gap(side) else _bar_plot)(side, answer)
        plots.explain_crossing(second, reading, side.way_out)
        parts: list[Node] = [side_title(side), _boundary_plot(side, answer), second, _working(side, answer)]
        columns.append(column(side.name, *parts))
        found = readout.facts_of(reading, f"{side.place}-", f" under {side.name}")
        told_by = [f"{side.place}-working", f"{side.place}-bars"]
        names = [f"{side.place}-p{score}" for score in reading.scores]
        facts |= {name: found[name]._replace(told_by=told_by) for name in names if found}
    return Frame([], [el("div.columns.way-back", *columns)], facts=facts)
