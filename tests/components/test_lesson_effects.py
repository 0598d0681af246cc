"""What a step of a shipped lesson asks about is large enough to see on a shared screen."""

from fnmatch import fnmatchcase

import numpy as np
import pytest

from irt_explorer.pages.lessons.format import Question, Step, shipped
from irt_explorer.pages.lessons.questions import STAYS, TRENDS, Staged
from irt_explorer.plots.marks import Dot
from irt_explorer.plots.plot import plots_in

LESSONS = shipped()
VISIBLE = 0.05
"""As a share of a plot. That is 10 pixels on the lowest plot that a step may have."""
CHANGES = {
    f"{name} {number}": step
    for name, lesson in LESSONS.items()
    for number, step in enumerate(lesson.steps, 1)
    if step.question and step.question.change
}


def apart(plot, first, second):
    """The largest upright distance between two curves."""
    (x, y), (other_x, other_y) = first.held, second.held
    return np.nanmax(np.abs(y - np.interp(x, other_x, other_y)), initial=0) / (plot.y.high - plot.y.low)


def movements(before, after):
    """How far its dots move at most, and how far its curves do. Each is None if it has none."""
    plot = max(before, after, key=lambda plot: plot.y.high)
    dots = ([np.ravel(mark.held) for mark in own.marks if isinstance(mark, Dot)] for own in (before, after))
    size = [plot.x.high - plot.x.low, plot.y.high - plot.y.low]
    shifts = [np.nan_to_num((new - old) / size) for old, new in zip(*dots, strict=False)]
    later = {curve.name: curve for curve in after.curves}
    gaps = [apart(plot, curve, later[curve.name]) for curve in before.curves if curve.name in later]
    return max((np.hypot(*shift) for shift in shifts), default=None), max(gaps, default=None)


def too_small(step):
    """What of its change cannot be seen."""
    staged = Staged(step)
    after = {plot.name: plot for plot in plots_in(staged.frame_after.panels)}
    shown = [plot for plot in plots_in(staged.frame.panels) if plot.name in (step.panels or after)]
    moved = {plot.name: movements(plot, after[plot.name]) for plot in shown}
    furthest, fact = max((x or 0 for pair in moved.values() for x in pair), default=1), step.question.fact
    stays = staged.solution.value == STAYS
    if furthest < VISIBLE and not (stays and furthest < 1e-9):  # That nothing moves may be the point.
        yield "the plots"
    if stays:  # It is then set against the same number on the other side, if there is one.
        side, _, rest = fact.partition("-")
        fact = {"left": f"right-{rest}", "right": f"left-{rest}"}.get(side, fact)
    old, new = (facts[fact] for facts in (staged.facts_before, staged.facts_after))
    if staged.options == TRENDS and new.value != pytest.approx(old.value):
        if abs(new.value - old.value) < max(0.05, 0.1 * abs(old.value)):
            yield "the number"
        telling = (name for name in moved if any(fnmatchcase(name, each) for each in old.told_by))
        dots = [moved[name][0] for name in telling if moved[name][0] is not None]
        if dots and min(dots) < VISIBLE:
            yield "the dot"


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_that_is_asked_about_can_be_seen(name):
    assert list(too_small(CHANGES[name])) == []


@pytest.mark.parametrize(
    ("scene", "fact", "change", "unseen"),
    [
        ("/item?model=rasch&theta=0&b=0", "p1", "b=0.05", ["the plots", "the number", "the dot"]),
        # It stays under Samejima, and under Rasch it only goes from 0.309 to 0.315.
        ("/?theta=-0.9&steps=-1.37,0.14,1.23", "right-p0", "f3=3", ["the number", "the dot"]),
        # From 0.10 to 0.02, on an axis that must hold the peak of 2.25.
        ("/item?model=2pl&theta=2&a=1&b=0", "information", "a=3", ["the dot"]),
    ],
)
def test_a_small_change_is_noticed(scene, fact, change, unseen):
    assert list(too_small(Step(scene, question=Question("", fact, change)))) == unseen


@pytest.mark.parametrize(
    ("name", "number", "plot", "first", "second", "least"),
    [
        ("is-the-sum-fair", 2, "distribution", "Person B", "Person A", 0.25),
        ("is-the-sum-fair", 3, "distribution", "Person A", "Person B", 0.25),
        ("is-the-sum-fair", 7, "left-distribution", "Total 3", "Total 2", 0.25),
        ("specific-objectivity", 6, "pcm-expected", "Item 1", "Item 2", 0.1),
        ("specific-objectivity", 6, "pcm-expected", "Item 2", "Item 1", 0.1),
        ("impact-or-bias", 5, "rasch-categories", "P(0) in B", "P(0) in A", VISIBLE),
        ("impact-or-bias", 5, "rasch-categories", "P(3) in A", "P(3) in B", VISIBLE),
        ("adaptive-testing", 5, "precision", "Fixed test", "Adaptive test", VISIBLE),
    ],
)
def test_a_curve_that_the_words_point_to_rises_clearly_above_another(
    name, number, plot, first, second, least
):
    frame = Staged(LESSONS[name].steps[number - 1]).frame_after
    [shown] = [each for each in plots_in(frame.panels) if each.name == plot]
    heights = {curve.name: shown.y.fraction(curve.y) for curve in shown.curves}
    assert (heights[first] - heights[second]).max() >= least
