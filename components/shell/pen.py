"""The pen and the spotlight: their buttons and their marks. assets/pen.js follows the hand."""

from collections.abc import Mapping

import numpy as np

from ..live.fields import INK, SPOTLIGHT
from ..live.nodes import Node, el
from ..live.scene import Scene
from ..plots.marks import Area, Line
from ..plots.plot import Plot
from ..widgets.controls import action, button

_MARGIN = 0.25
"""A stroke may stray this share of a plot beyond its axes, as when it rings a number on them."""
_RIM = 0.02
"""The shade reaches over a curve that runs along the edge."""
_TURN = np.linspace(0, 2 * np.pi, 49)


def _tool(label: str, name: str, key: str, title: str) -> Node:
    return el("button", label, type="button", data_tool=name, aria_keyshortcuts=key, title=title)


PEN_BUTTON = _tool("Pen", "pen", "d", "Draw on the plots")
SPOTLIGHT_BUTTON = _tool("Spotlight", "spotlight", "o", "Dim all but one place on a plot")
PUT_DOWN_BUTTON = el(
    "button.primary.put-down", "Stop pointing", type="button", data_tool="", title="Or press Esc"
)


def has_ink(scene: Scene) -> bool:
    return bool(scene[INK.name] or scene[SPOTLIGHT.name])


def clear_button(scene: Scene) -> Node:
    """The button that wipes the ink. It hides while there is none, and keeps its key meanwhile."""
    title = "Wipe the strokes and the spotlight"
    return button("Clear", action("clear"), aria_keyshortcuts="c", title=title, hidden=not has_ink(scene))


def _strokes(scene: Scene, plot: Plot) -> Line | None:
    """A plot's strokes as one line. Each ends twice on its last point, so that a tap leaves a dot."""
    own = (each.numbers for each in scene[INK.name] if each.plot == plot.name)
    points = np.array([x for numbers in own for x in (*numbers, *numbers[-2:], np.nan, np.nan)]).reshape(
        -1, 2
    )
    for values, axis in zip(points.T, (plot.x, plot.y), strict=True):
        middle, length = (axis.low + axis.high) / 2, axis.high - axis.low
        values[np.abs(values - middle) > (0.5 + _MARGIN) * length] = np.nan
    return Line(points[None, :, 0], points[None, :, 1], "marker", "", "pen") if len(points) else None


def _shade_around(plot: Plot, corners: list[float]) -> list[Area | Line]:
    """All of the plot but the ellipse within two corners, or all of it if there are none."""
    low, high = -_RIM, 1 + _RIM
    x, y = plot.x.at([[low, low, high, high, low]]), plot.y.at([[low, high, high, low, low]])
    if not corners:
        return [Area(x, y, "paper", "")]
    x0, y0, x1, y1 = corners
    # It runs the other way round, and so cuts a hole.
    ring_x = ((x0 + x1 + abs(x1 - x0) * np.cos(_TURN)) / 2).clip(plot.x.low, plot.x.high)[None]
    ring_y = ((y0 + y1 + abs(y1 - y0) * np.sin(_TURN)) / 2).clip(plot.y.low, plot.y.high)[None]
    around = (np.hstack([edge, ring.repeat(len(edge), axis=0)]) for edge, ring in ((x, ring_x), (y, ring_y)))
    return [Area(next(around), next(around), "paper", ""), Line(ring_x, ring_y, "marker", "", "thin")]


def add_ink(scene: Scene, plots: Mapping[str, Plot]) -> None:
    """What was drawn on a plot that is not in view waits for its return."""
    spot = next((each for each in scene[SPOTLIGHT.name] if each.plot in plots), None)
    for name, plot in plots.items():
        shade = _shade_around(plot, spot.numbers if spot.plot == name else []) if spot else []
        plot.ink = [*shade, *filter(None, [_strokes(scene, plot)])]
