"""What a presenter draws on plots, in their own coordinates, and how a link holds it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from irtcore import InputError

MOST_STROKES, MOST_POINTS = 40, 600
_NUMBER = r"-?[0-9]{1,6}(?:\.[0-9]{1,9})?"
_STROKE = re.compile(rf"[\w-]{{1,60}}(?:,{_NUMBER},{_NUMBER})+")
FULL = f"A view holds {MOST_STROKES} strokes, with {MOST_POINTS} points in all. Clear them to draw more."


@dataclass(frozen=True)
class Stroke:
    text: str
    """The plot's name, and then the x and y of each point, all between commas."""

    @property
    def plot(self) -> str:
        return self.text.partition(",")[0]

    @property
    def numbers(self) -> list[float]:
        return [float(each) for each in self.text.split(",")[1:]]


def read_strokes(text: str) -> tuple[Stroke, ...]:
    """A ~ stands between them, which links need not escape."""
    parts = text.split("~") if text else []
    if len(parts) > MOST_STROKES or text.count(",") > 2 * MOST_POINTS:
        raise InputError(FULL)
    if not all(map(_STROKE.fullmatch, parts)):
        raise InputError("A stroke is the name of a plot and then pairs of numbers, all between commas.")
    return tuple(map(Stroke, parts))


def write_strokes(strokes: Sequence[Stroke]) -> str:
    return "~".join(each.text for each in strokes)
