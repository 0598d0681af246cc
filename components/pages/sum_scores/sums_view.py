"""The posterior of every sum score, beside those of a Rasch test with the same locations."""

from typing import NamedTuple

import numpy as np

from irtcore import Item
from irtcore.items.grids import too_coarse
from irtcore.scoring.posterior_curves import PosteriorCurves, sum_score_curves
from irtcore.ties import first_largest

from ...live.nodes import Node, each, el, held_text
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, from_zero
from ...plots.plot import Plot, column
from ...widgets.tables import figure, note, sentence
from ...widgets.teaching import in_technical_terms, opening_question
from ...widgets.words import significant
from .models import CHOICES, items_of
from .window import axis_for, within


class Test(NamedTuple):
    place: str
    title: str
    remark: str
    items: list[Item]
    posteriors: PosteriorCurves


def _column(test: Test, x: Axis, y: Axis) -> Node:
    posteriors = test.posteriors
    theta, density, distribution = within(x, posteriors, posteriors.density, posteriors.distribution)
    count = density.shape[-1]
    colours, labelled = palette.ordered(count), slice(None, None, 1 if count <= 11 else 2)
    plots = [
        Plot(f"{test.place}-density", "Levels of the persons with each total", x, y),
        Plot(f"{test.place}-distribution", "Share of them who are below θ", x, PROBABILITY),
    ]
    # Many curves are drawn thinner and, if that is enough, from every other point, to keep a drag smooth.
    sparse = (
        count > 7
        and posteriors.is_plain
        and not too_coarse(theta[0, ::2], test.items, distribution[:, ::2]).any()
    )
    thinned = slice(None, None, 2 if sparse else 1)
    for plot, curves, at in zip(
        plots, (density, distribution), (None, posteriors.mean.T[:, labelled]), strict=True
    ):
        for total, colour in enumerate(colours):
            plot.curve(
                f"Total {total}",
                theta[:, thinned],
                curves[:, thinned, total],
                colour,
                "main" if count <= 7 else "thin",
            )
        plot.label_curves(range(count)[labelled], theta, curves[..., labelled], colours[labelled], at)
    return column(test.title, el("div.side-title", el("h2", test.title), el("p.note", test.remark)), *plots)


def _say(above: list[float], below: list[float]) -> str:
    if any(above):
        lower = int(first_largest(above))
        return (
            f"Persons with a total of {lower + 1} are not higher throughout than those with {lower}."
            f" A larger share of them is below some θ: larger by up to {significant(max(above))}."
        )
    if not any(below):
        return "Every total that can occur says the same about a person's level."
    if not all(below):
        lower = below.index(0)
        return f"No higher total points to lower levels, but totals {lower} and {lower + 1} do not differ."
    return "Each higher total means higher levels: its curve for “below θ” lies wholly further right."


def frame(scene: Scene, items: list[Item]) -> Frame:
    option, rasch = CHOICES[scene["model"]], CHOICES["pcm" if items[0].n_categories > 2 else "rasch"]
    tests = [Test("left", option.title, "Your test", items, sum_score_curves(items))]
    if option != rasch:
        plain = items_of(scene, rasch)
        remark = f"The same difficulties, every slope 1{' and no guessing' * ('c' in option.sliders)}"
        tests.append(Test("right", rasch.title, remark, plain, sum_score_curves(plain)))
    x = axis_for(*(test.posteriors for test in tests))
    y = from_zero(*(test.posteriors.density.swapaxes(0, 1) for test in tests))
    columns = [_column(test, x, y) for test in tests]
    breaches = [[each_way.T[:, None] for each_way in test.posteriors.breaches()] for test in tests]
    ordered = [np.where(above.any(axis=-1), "no", "yes") for above, _ in breaches]
    return Frame(
        [],
        [
            opening_question("Group the persons by their total. Is each next group at a higher level?"),
            el("div.columns", *columns),
        ],
        [
            el("h3", "Are the groups in order?"),
            *(
                figure(test.title, answer, id=f"ordered-{test.place}")
                for test, answer in zip(tests, ordered, strict=True)
            ),
            sentence(each(_say, *breaches[0])),
            note(
                "The groups are always in order under the partial credit model, and for right-or-wrong"
                " items that stronger persons find no harder."
            ),
            in_technical_terms(
                "The plots show the density and the distribution function of the posterior for each sum"
                " score. Groups that are in order are stochastically ordered."
            ),
        ],
        {
            "ordered": Fact(
                "Whether the groups with each total are in order",
                held_text(ordered[0]),
                ["yes", "no"],
                told_by=["left-*", "ordered-left"],
            )
        },
    )
