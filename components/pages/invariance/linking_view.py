"""Two forms with common items: link them by hand or by Stocking-Lord, and let one anchor drift."""

from collections.abc import Iterator

import numpy as np

from irtcore import Item
from irtcore.numerals import number
from irtcore.scoring.linking import Link, distance, expected_sum, stocking_lord

from ...live.fields import AnyField, Choice, Number, Track
from ...live.nodes import Node, each, el, held
from ...live.page import Fact, Frame
from ...live.scene import Scene
from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, around_zero, theta_axis
from ...plots.plot import Plot
from ...widgets.controls import choice, heading, slider, tabs
from ...widgets.folds import more
from ...widgets.parts import part
from ...widgets.tables import figure, note, sentence, table
from ...widgets.teaching import in_technical_terms, opening_question
from ...widgets.words import brief, numbers

_OLD = [Item(a=a, b=np.array([[b]])) for a, b in [(1.4, -1.8), (1.8, -0.6), (1.5, 0.6), (1.2, 1.8)]]
_DRIFTING = 3
_TRUTH = Link(1.25, 0.6)
"""The new form was fitted alone, to persons with this SD and mean on the old form's scale."""
_STEP = 0.05
_ANCHORS = {"all": "All four", "steady": f"All but anchor {_DRIFTING}"}
_BY_HAND = (
    "Linked b = A × new b + B, and linked a = new a ÷ A. With the true link, they equal the old ones.",
    "So any anchor that has not changed gives the true link: A = new a ÷ old a, and B = old b − A × new b.",
)
FIELDS: tuple[AnyField, ...] = (
    Choice("by", "hand", {"hand": "By hand", "stocking-lord": "The best link"}, label="Linked"),
    Number("stretch", 1.0, Track(0.5, 2, _STEP), symbol="A", label="stretch", limits=(0.5, 2)),
    Number("slide", 0.0, Track(-1.5, 1.5, _STEP), symbol="B", label="shift", limits=(-2, 2)),
    Number(
        "drift",
        0.0,
        Track(-1.5, 1.5, _STEP),
        symbol="Δb",
        label=f"anchor {_DRIFTING} is harder by",
        limits=(-2, 2),
    ),
    Choice("anchors", "all", _ANCHORS, label="Anchors in the link"),
)


def _by_hand(apart: float, stretch: float, shift: float) -> str:
    """The verdict on a link made by hand. `stretch` and `shift` are how much more the best link has."""

    def more(excess: float, name: str) -> str:
        size = "about this" if abs(excess) <= _STEP / 2 else "a larger" if excess > 0 else "a smaller"
        return f"{size} {name}"

    return (
        f"With your link, the totals that the two forms expect typically lie {number(apart)} marks apart."
        f" The best link has {more(stretch, 'A')} and {more(shift, 'B')}."
    )


def _by_rule(drift: float, is_used: bool, error: float) -> str:
    if not drift:
        return "The best link is the true one: every anchor lies on its old curve, and nobody's level is off."
    change = f"Anchor {_DRIFTING} has become {'harder' if drift > 0 else 'easier'}"
    if not is_used:
        return f"{change}, but it is left out. The other three give the true link, and nobody's level is off."
    return (
        f"{change}, and the link puts part of that down to the persons: someone at θ = 0 comes out"
        f" {number(abs(error))} too {'high' if error > 0 else 'low'}."
    )


def _anchors_plot(linked: list[Item], used: list[int]) -> Plot:
    plot = Plot("anchors", "Anchors: old form solid, new dashed", theta_axis(), PROBABILITY)
    grid = plot.x.grid
    for i, (old, new, colour) in enumerate(zip(_OLD, linked, palette.unordered(len(_OLD)), strict=True)):
        shade = colour if i in used else "faint"
        plot.curve(f"Anchor {i + 1}, old", grid, old.expected(grid), shade, "thin")
        plot.curve(f"Anchor {i + 1}, new", grid, new.expected(grid), shade, "main dashed")
        plot.line(old.b, 0.5, new.b, 0.5, shade, "thin")
        plot.badge(old.b, 0.5, i + 1, shade)
    return plot


def _sums_plot(old: list[Item], linked: list[Item]) -> Plot:
    plot = Plot(
        "sums", "Expected total on the anchors", theta_axis(), Axis(0, len(old), (0, len(old) / 2, len(old)))
    )
    grid = plot.x.grid
    before, after = expected_sum(old, grid), expected_sum(linked, grid)
    plot.area(grid, before, after, "alarm")
    plot.curve("Old form", grid, before, "ink", "thin")
    plot.curve("New form", grid, after, "ink", "main dashed")
    plot.name_curve("old", grid, before, after)
    plot.name_curve("new", grid, after, before)
    return plot


def _parameters(new: list[Item], linked: list[Item]) -> Node:
    rows: Iterator[list[Node]] = (
        [str(i), *(each(brief, getattr(item, name)) for name in "ba" for item in forms)]
        for i, forms in enumerate(zip(_OLD, new, linked, strict=True), 1)
    )
    header = ["Anchor", *(f"{form} {name}" for name in "ba" for form in ("Old", "New", "Linked"))]
    shown = el("div.beside-plots", table(header, rows, "tight"))
    return part("anchor-parameters", "The anchors' difficulties and slopes", shown)


def frame(scene: Scene) -> Frame:
    drift, is_by_hand, uses_all = scene.live("drift"), scene["by"] == "hand", scene["anchors"] == "all"
    now = [item.replace(b=item.b + drift) if i == _DRIFTING else item for i, item in enumerate(_OLD, 1)]
    new = [_TRUTH.inverse.item(item) for item in now]
    used = [i for i in range(len(_OLD)) if uses_all or i + 1 != _DRIFTING]
    old = [_OLD[i] for i in used]
    closest = stocking_lord(old, [new[i] for i in used])
    link = Link(scene.live("stretch"), scene.live("slide")) if is_by_hand else closest
    linked = [link.item(item) for item in new]
    anchors = [linked[i] for i in used]
    apart = distance(old, anchors)

    theta = theta_axis().grid[::10]
    errors = (link.theta(_TRUTH.inverse.theta(theta)) - theta).round(6)
    at_zero = errors[:, theta == 0]
    off = Plot("off", "How far off the linked level is", theta_axis(), around_zero(errors, at_least=2))
    off.area(theta, np.zeros(1), errors, "alarm")
    off.curve("Linked minus true θ", theta, errors)
    off.dot(0, at_zero)

    if is_by_hand:
        said = each(_by_hand, apart, closest.stretch - link.stretch, closest.shift - link.shift)
        linking = [slider(scene, "stretch"), slider(scene, "slide")]
    else:
        said, linking = each(_by_rule, drift, uses_all, at_zero), []
    return Frame(
        [
            heading("The link: old θ = A × new θ + B"),
            tabs(scene, "by"),
            *linking,
            heading("If an anchor changes on the new form"),
            slider(scene, "drift"),
            choice(scene, "anchors"),
        ],
        [
            opening_question("Two forms of a test share four items, the anchors. How do we get one scale?"),
            el("div.columns", el("div.column", _anchors_plot(linked, used))),
            el("div.columns", el("div.column", _sums_plot(old, anchors)), el("div.column", off)),
            _parameters(new, linked),
        ],
        [
            el(
                "div.pair",
                figure("Stretch A", numbers(link.stretch), id="stretch"),
                figure("Shift B", numbers(link.shift), id="shift"),
            ),
            figure("Totals apart, in marks", numbers(apart), id="apart"),
            figure("Error for someone at θ = 0", numbers(at_zero), id="error"),
            sentence(said),
            note("Each form was analysed alone, so an anchor has another difficulty b and slope a on each."),
            more(*map(note, _BY_HAND), title="Check it by hand"),
            in_technical_terms(
                "The best link is Stocking and Lord's: it brings the anchors' test characteristic curves"
                " closest. An anchor that changes is said to drift."
            ),
        ],
        {
            "stretch": Fact("The A of the best link", round(held(closest.stretch), 6), told_by=["stretch"]),
            "shift": Fact("The B of the best link", round(held(closest.shift), 6), told_by=["shift"]),
            "apart": Fact(
                "How far the expected totals lie apart", round(held(apart), 6), told_by=["apart", "sums"]
            ),
            "error": Fact(
                "Linked minus true θ, for someone at θ = 0", held(at_zero), told_by=["error", "off"]
            ),
        },
        caption="The new form's persons have a mean of 0.6 and an SD of 1.25 on the old form's scale",
    )
