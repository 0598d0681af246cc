"""The posterior of every sum score, beside those of a Rasch test with the same locations."""

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.scoring.posteriors import Posterior, sum_score_disorder, sum_score_posteriors

from ...live.nodes import Node, each, el, held_text
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, from_zero
from ...plots.plot import Plot, column
from ...widgets.tables import figure, note, sentence
from ...widgets.terms import explained
from ...widgets.words import significant
from .models import AXIS, CHOICES, SHOWN, THETAS, items_of


def _column(place: str, title: str, remark: str, posteriors: Posterior, y: Axis) -> tuple[Node, Array]:
    density, distribution = (
        np.moveaxis(curves[..., SHOWN], 0, -1) for curves in (posteriors.density, posteriors.distribution)
    )
    count = density.shape[-1]
    colours, labelled = palette.ordered(count), slice(None, None, 1 if count <= 11 else 2)
    plots = [
        Plot(f"{place}-density", "Posterior density for each sum", AXIS, y),
        Plot(f"{place}-distribution", "Posterior distribution function", AXIS, PROBABILITY),
    ]
    # Many curves are drawn thinner, from every other point, to keep a drag smooth.
    thinned = slice(None, None, 1 if count <= 7 else 2)
    for plot, curves, at in zip(
        plots, (density, distribution), (None, posteriors.mean.T[:, labelled]), strict=True
    ):
        for total, colour in enumerate(colours):
            plot.curve(
                f"Sum {total}",
                THETAS[thinned],
                curves[:, thinned, total],
                colour,
                "main" if count <= 7 else "thin",
            )
        plot.label_curves(range(count)[labelled], THETAS, curves[..., labelled], colours[labelled], at)
    heading = el("div.side-title", el("h2", title), el("p.note", remark))
    return column(title, heading, *plots), sum_score_disorder(posteriors).T[:, None]


def _say(gaps: list[float]) -> str:
    if not any(gaps):
        return "Each higher sum has its distribution function wholly to the right of the one before."
    lower = gaps.index(max(gaps))
    return (
        f"Sum {lower + 1} does not lie wholly to the right of sum {lower}:"
        f" its curve rises above that one by up to {significant(max(gaps))}."
    )


def frame(scene: Scene, items: list[Item]) -> Frame:
    option, rasch = CHOICES[scene["model"]], CHOICES["pcm" if items[0].n_categories > 2 else "rasch"]
    tests = [("left", option.title, "Your test", sum_score_posteriors(items))]
    if option != rasch:
        tests.append(
            (
                "right",
                rasch.title,
                "The same items, with every slope 1",
                sum_score_posteriors(items_of(scene, rasch)),
            )
        )
    y = from_zero(*(test[3].density.swapaxes(0, 1) for test in tests))
    columns, disorders = zip(*(_column(*test, y) for test in tests), strict=True)
    ordered = [np.where(gaps.any(axis=-1), "no", "yes") for gaps in disorders]
    return Frame(
        [],
        [el("div.columns", *columns)],
        [
            el("h3", *explained("Are the sums stochastically ordered?")),
            *(
                figure(test[1], answer, id=f"ordered-{test[0]}")
                for test, answer in zip(tests, ordered, strict=True)
            ),
            sentence(each(_say, disorders[0])),
            note(
                "Sums are always in order for right-or-wrong items whose curves rise, and for the partial"
                " credit model."
            ),
        ],
        {
            "ordered": Fact(
                "Whether the sum scores are stochastically ordered", held_text(ordered[0]), ["yes", "no"]
            )
        },
    )
