"""An item's fitted curves, with the observed shares on them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.fitting.observed import boundary_proportions, category_proportions
from irtcore.items.curves import BaseItem
from irtcore.names import told_apart
from irtcore.numerals import as_number
from irtcore.results.class_results import FEWEST_FOR_CURVES
from irtcore.results.estimates import Estimates
from irtcore.scoring.rare_answers import FEWEST_TO_SHOW

from ...live.nodes import Node, el
from ...plots import palette
from ...plots.axes import PROBABILITY, Axis, theta_axis
from ...plots.marks import Line
from ...plots.plot import Plot
from ..item_parts import plots
from ..item_parts.shown_item import still
from .masking import POOLED, is_masked

_ROOM_FOR_WORDS = 24


def badges_of(item: BaseItem) -> Sequence[str]:
    """The labels of an item's curves. Numbers stand in for long words, which would cover the curves."""
    words = [label for label in item.labels if as_number(label) is None]
    return item.labels if len("".join(words)) <= _ROOM_FOR_WORDS else list(map(str, item.codes))


def words_of(item: Item) -> Node:
    """What the numbers on the curves stand for, if they stand in for words."""
    pairs = [
        f"{badge}\u00a0{label}"
        for badge, label in zip(badges_of(item), item.labels, strict=True)
        if badge != label
    ]
    return el("p.note.beside-plots", " · ".join(pairs)) if pairs else None


def _as_sure_as(counts: Array, plot: Plot) -> Plot:
    """The plot with dashed curves if it is of one class, whose few dots cannot bear them out."""
    if counts.sum() < FEWEST_FOR_CURVES:
        plot.marks[:] = [
            replace(x, style="dashed") if isinstance(x, Line) and x.style == "main" else x for x in plot.marks
        ]
    return plot


def observed_categories(name: str, title: str, item: BaseItem, theta: Array, counts: Array) -> Plot:
    """The category curves with the observed shares. `counts` has the persons by band of θ and category."""
    shown, colours = still(item, theta_axis(*theta)), palette.ordered(item.n_categories)
    plot = Plot(name, title, shown.axis, PROBABILITY)
    badges = badges_of(item)
    names = [x if x == label else f"{x} {label}" for x, label in zip(badges, item.labels, strict=True)]
    plots.draw_categories(plot, shown.curves.categories, names, colours, shown.grid, badges)
    shares = category_proportions(counts).by_column()
    for own, colour, (share, *interval) in zip(names, colours, shares, strict=True):
        plot.observed(f"P({own})", theta, share, colour, interval)
    return _as_sure_as(counts, plot)


def observed_boundaries(name: str, kind: str, item: Item, theta: Array, counts: Array) -> Plot:
    shown, colours = still(item, theta_axis(*theta), [kind]), palette.unordered(item.n_categories + 1)[2:]
    plot, curves = (
        Plot(name, plots.boundaries_title(kind), shown.axis, PROBABILITY),
        shown.curves.boundaries(kind),
    )
    for k, (share, *interval) in enumerate(boundary_proportions(counts, kind).by_column(), 1):
        plot.curve(f"Boundary {k}", shown.grid, curves[..., k - 1], colours[k - 1])
        plot.observed(f"Boundary {k}", theta, share, colours[k - 1], interval)
    plot.label_curves(range(1, item.n_categories), shown.grid, curves, colours, item.thresholds(kind))
    return _as_sure_as(counts, plot)


def observed_score(
    item: Item,
    theta: Array,
    counts: Array,
    subtitle: str,
    codes: Sequence[float],
    name: str = "score",
    is_drawn: bool = True,
) -> Plot:
    """The observed mean scores, on the item's curve if that `is_drawn`. Categories count as `codes`."""
    low, high, axis = codes[0], codes[-1], theta_axis(*theta)
    is_share = list(codes) == [0, 1]
    y = (
        PROBABILITY
        if is_share
        else Axis(low, high, tuple(dict.fromkeys([low, codes[len(codes) // 2], high])))
    )
    plot, shown = (
        Plot(name, f"{'Share right' if is_share else 'Mean score'}: {subtitle}", axis, y),
        still(item, axis),
    )
    if is_drawn:
        plot.curve("Fitted", shown.grid, shown.curves.categories @ codes, "apart-0")
    share, *ends = category_proportions(counts)
    interval = [low + (high - low) * each[:, 1] for each in ends] if len(codes) == 2 else []
    plot.observed("Score", theta, share @ codes, "ink", interval)
    return plot


def option_names(options: Sequence[str], most: int) -> list[str]:
    """Short names of the options, such as "B (2)" for "B (version 2)"."""
    return told_apart([option.replace(" (version ", " (") for option in options], most)


def observed_options(fit: Estimates, title: str, key: Sequence[str]) -> Plot:
    item, index = fit.bank[title], fit.bank.names.index(title)
    drawn_as = [POOLED if is_masked(label) else label for label in item.labels]
    # The curve of a few persons would tell their θ.
    is_shown = fit.bands[index][:, np.equal(drawn_as, POOLED)].sum() >= FEWEST_TO_SHOW
    options = [name for name in dict.fromkeys(drawn_as) if name != POOLED or is_shown or name in item.labels]
    pooling = np.equal.outer(drawn_as, options)
    shown, colours = still(item, theta_axis(*fit.theta)), palette.unordered(len(options))
    plot = Plot("options", "Who chooses each option (θ from all options)", shown.axis, PROBABILITY)
    curves, shares = shown.curves.categories @ pooling, category_proportions(fit.bands[index]).share @ pooling
    for k, (option, colour) in enumerate(zip(options, colours, strict=True)):
        plot.curve(f"P({option})", shown.grid, curves[..., k], colour, "main" if option in key else "thin")
        plot.observed(f"P({option})", fit.theta, shares[:, k], colour)
    short = option_names(options, 8)
    badges = [text + " ✓" * (option in key) for text, option in zip(short, options, strict=True)]
    plot.label_curves(badges, shown.grid, curves, colours)
    return plot
