"""The two persons, as lines that can be dragged."""

from typing import Any

from irtcore.numerals import subscript

from ...live.scene import Scene
from ...plots.axes import Axis, theta_axis
from ...plots.plot import Plot


def plot_with_persons(
    scene: Scene, name: str, title: str, y: Axis, *, handles: bool = True, **options: Any
) -> Plot:
    plot = Plot(name, title, theta_axis(), y, **options)
    for p in (1, 2):
        theta = scene.live("theta")[..., p - 1]
        plot.upright(theta, "ink", "cursor")
        if handles:
            plot.badge(theta, y.at(0.955), f"θ{subscript(p)}", drag=f"theta{p}")
    return plot
