"""An item's fitted curves, with the observed shares on them."""

from collections.abc import Sequence

from irtcore import Item
from irtcore.arrays import Array
from irtcore.fitting.observed import boundary_proportions, category_proportions
from irtcore.items.curves import BaseItem
from irtcore.numerals import as_number

from ...live.nodes import Node, el
from ...plots import palette
from ...plots.axes import PROBABILITY, theta_axis
from ...plots.plot import Plot
from ..item_parts import plots
from ..item_parts.shown_item import still

_ROOM_FOR_WORDS = 24


def _badges(item: BaseItem) -> Sequence[str]:
    """Long words would cover the curves and each other, so numbers stand in for them."""
    words = [label for label in item.labels if as_number(label) is None]
    return item.labels if len("".join(words)) <= _ROOM_FOR_WORDS else list(map(str, item.codes))


def words_of(item: Item) -> Node:
    """What the numbers on the curves stand for, if they stand in for words."""
    pairs = [
        f"{badge}\u00a0{label}"
        for badge, label in zip(_badges(item), item.labels, strict=True)
        if badge != label
    ]
    return el("p.note.beside-plots", " · ".join(pairs)) if pairs else None


def observed_categories(name: str, title: str, item: BaseItem, theta: Array, counts: Array) -> Plot:
    """`counts` holds the persons by band, whose θ are given, and by category."""
    shown, colours = still(item, theta_axis(*theta)), palette.ordered(item.n_categories)
    plot = Plot(name, title, shown.axis, PROBABILITY)
    plots.draw_categories(plot, shown.curves.categories, _badges(item), colours, shown.grid)
    shares = category_proportions(counts).by_column()
    for label, colour, (share, *interval) in zip(item.labels, colours, shares, strict=True):
        plot.observed(f"P({label})", theta, share, colour, interval)
    return plot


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
    return plot
