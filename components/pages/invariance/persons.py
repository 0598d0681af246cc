"""The θ axis, and the two persons on it as lines that can be dragged."""

from collections.abc import Mapping, Sequence

import numpy as np

from irtcore import Item
from irtcore.arrays import Array
from irtcore.items.curves import Curves
from irtcore.items.grids import refined, too_coarse
from irtcore.numerals import number, subscript

from ...live.fields import Track
from ...live.nodes import Node, each, el
from ...live.scene import Scene
from ...plots.axes import Axis, theta_axis
from ...plots.plot import Plot
from ...widgets.words import listed
from ..item_parts import parameters


def axis_of(values: Mapping[str, Sequence[float]]) -> Axis:
    return theta_axis(*values["theta"], *(abs(b) + 1 for b in values["b"]))


def track_of(values: Mapping[str, Sequence[float]]) -> Track:
    return parameters.track_of(axis_of(values))


def curves_of(scene: Scene, items: Sequence[Item]) -> tuple[Array, list[Curves]]:
    """Points across the axis, as many as these items need, and each item's curves there."""
    grid = axis_of(scene.values).grid
    curves = [item.at(grid[None]) for item in items]
    points = refined(grid, items, too_coarse(grid, items, *(each_one.categories for each_one in curves)))
    return points, curves if points.size == grid.size else [item.at(points) for item in items]


def side_by_side(curves: Sequence[Array]) -> Array:
    return np.stack(np.broadcast_arrays(*curves), axis=-1)


def plot_with_persons(scene: Scene, name: str, title: str, y: Axis, classes: str = "") -> Plot:
    plot = Plot(name, title, axis_of(scene.values), y, classes=classes)
    for theta in np.moveaxis(scene.live("theta"), -1, 0):
        plot.upright(theta, "ink", "cursor")
    return plot


def add_handles(scene: Scene, plot: Plot) -> None:
    """Add the persons' handles. Call it last, so that no dot covers one."""
    for p, theta in enumerate(np.moveaxis(scene.live("theta"), -1, 0), 1):
        plot.badge(theta, plot.y.at(0.955), f"θ{subscript(p)}", drag=f"theta{p}")


def beyond_the_plots(scene: Scene) -> Node:
    reach = axis_of(scene.values).high

    def say(thetas: list[float]) -> str:
        lost = [f"θ{subscript(p)}" for p, theta in enumerate(thetas, 1) if abs(theta) > reach]
        return f"{listed(lost)} {'lie' if lost[1:] else 'lies'} beyond the plots." if lost else ""

    return el("p.note", each(say, scene.live("theta"))) if say(scene["theta"]) else None


def at_places(places: Sequence[float], reach: float) -> str:
    """Where two items change order, in words; nothing if they never do."""
    named = [number(x) + " (beyond the plot)" * (abs(x) > reach) for x in places if x == x]
    return f"at θ = {listed(named)}" if named else ""
