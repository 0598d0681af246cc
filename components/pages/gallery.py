"""Plots side by side in a printed report."""

from collections.abc import Iterable

from ..live.nodes import Node, el
from ..plots.plot import Plot
from ..plots.svg import svg_figure


def gallery(plots: Iterable[Plot]) -> Node:
    figures = list(map(svg_figure, plots))
    for figure in figures:
        del figure[1]["id"]  # Every item's plots have the same names.
    return el("div.gallery", *figures)
