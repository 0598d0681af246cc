"""Keep what the pen and the spotlight draw. The browser gives places as shares of a plot."""

import math

from irtcore import InputError

from ..live.fields import INK, SPOTLIGHT
from ..live.ink import Stroke, write_strokes
from ..live.requests import Request
from ..live.scene import Scene
from ..plots.axes import Axis
from .drawing import plots_of, shown_frame


def _written(share: float, axis: Axis) -> str:
    """A place on an axis as a link writes it, to about a thousandth of the axis."""
    length = axis.high - axis.low
    digits = min(9, max(1, math.ceil(2.9 - math.log10(abs(length)))))
    return f"{axis.low + share * length:z.{digits}f}".rstrip("0").rstrip(".")


def _on_the_axes(scene: Scene, in_shares: str) -> list[Stroke]:
    plots, found = plots_of(shown_frame(scene)), []
    for stroke in INK.parse(in_shares):
        if not (plot := plots.get(stroke.plot)):
            raise InputError("That plot is no longer on the page.")
        numbers = (_written(share, (plot.x, plot.y)[k % 2]) for k, share in enumerate(stroke.numbers))
        found.append(Stroke(",".join([stroke.plot, *numbers])))
    return found


def add_stroke(scene: Scene, _: Request, stroke: str) -> Scene:
    """Add a stroke, unless the scene has it already, as after a reload that sends it again."""
    strokes = dict.fromkeys([*scene[INK.name], *_on_the_axes(scene, stroke)])
    return scene.set(INK.name, write_strokes([*strokes]))


def place_spotlight(scene: Scene, _: Request, corners: str) -> Scene:
    return scene.set(SPOTLIGHT.name, write_strokes(_on_the_axes(scene, corners)))


def clear(scene: Scene, _: Request) -> Scene:
    return scene.without([INK, SPOTLIGHT])
