"""The kinds of value that a scene holds, and how each is written in a link."""

import csv
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from irtcore import InputError
from irtcore.arrays import Array
from irtcore.numerals import parse_number, split_numbers, write_number

from .ink import Stroke, read_strokes, write_strokes

Value = TypeVar("Value")
LONGEST_LINK = 60_000
"""Room for the longest labels and names in any script, with a scene pinned."""


_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """The text without the control characters that no screen shows and that XML forbids."""
    return _CONTROLS.sub("", text)


class Track(NamedTuple):
    """The positions of a slider."""

    low: float
    high: float
    step: float

    @property
    def last(self) -> float:
        return _last_position(self)

    @property
    def positions(self) -> Array:
        count = int((self.high - self.low) / self.step + 1e-6) + 1
        return np.round(self.low + self.step * np.arange(count), 10) + 0.0


@lru_cache(64)
def _last_position(track: Track) -> float:
    return float(track.positions[-1])


@dataclass(frozen=True, eq=False)
class Field(ABC, Generic[Value]):
    name: str
    default: Value
    _: KW_ONLY
    label: str = ""
    display: bool = False
    """It chooses what is shown, so presets leave it alone and a pinned scene follows it."""
    in_link: bool = True
    private: bool = False
    """The browser keeps it with its history, and no address shows it."""
    spelled_out: "bool | Callable[[Values], bool]" = False
    """A link names it even at its default: always, or in some scenes."""

    @abstractmethod
    def parse(self, text: str) -> Value: ...

    def is_named(self, values: "Values") -> bool:
        always = self.spelled_out(values) if callable(self.spelled_out) else self.spelled_out
        return self.in_link and (always or values[self.name] != self.default)

    def write(self, value: Value) -> str:
        return str(value)

    def describe(self, value: Value) -> str:
        """How the value is printed in an export, if at all."""
        return ""


AnyField = Field[Any]
Values = Mapping[str, Any]
"""Values by the names of their fields, each of which knows the type of its own."""


@dataclass(frozen=True, eq=False)
class Sliding(Field[Value]):
    """A field with sliders. Typed values are used exactly, and may lie beyond the track."""

    track: Track | Callable[[Values], Track] | None = None
    """It may depend on the values that are in use."""
    _: KW_ONLY
    spelled_out: bool | Callable[[Values], bool] = True
    symbol: str = ""
    limits: tuple[float, float] = (-1000, 1000)

    def parse_one(self, text: str) -> float:
        value, (low, high) = parse_number(text), self.limits
        if not low <= value <= high:
            raise InputError(f"{self.symbol or self.name} must lie between {low:g} and {high:g}.")
        return value

    def describe(self, value: Value) -> str:
        return f"{self.symbol or self.name} = {self.write(value).replace(',', ', ').replace('-', '−')}"


@dataclass(frozen=True, eq=False)
class Number(Sliding[float]):
    def parse(self, text: str) -> float:
        return self.parse_one(text)

    def write(self, value: float) -> str:
        return write_number(value)


@dataclass(frozen=True, eq=False)
class Count(Number):
    """A whole number with a slider."""

    def parse_one(self, text: str) -> float:
        if not (value := super().parse_one(text)).is_integer():
            raise InputError(f"{self.symbol or self.name} must be a whole number.")
        return value


@dataclass(frozen=True, eq=False)
class Numbers(Sliding[Iterable[float]]):
    """A list of numbers, with the sliders `prefix`1, `prefix`2 and so on."""

    _: KW_ONLY
    prefix: str = ""
    counts: tuple[int, int] = (1, 10)
    first: int = 1

    def parse(self, text: str) -> tuple[float, ...]:
        parts, (fewest, most) = split_numbers(text), self.counts
        if not fewest <= len(parts) <= most:
            raise InputError(f"It takes {fewest} to {most} numbers, separated by commas.")
        return tuple(map(self.parse_one, parts))

    def write(self, value: Iterable[float]) -> str:
        return ",".join(map(write_number, value))


def _whole(text: str, low: int, high: int) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text.strip()) or not low <= int(text) <= high:
        raise InputError(f"It must be a whole number from {low} to {high}.")
    return int(text)


@dataclass(frozen=True, eq=False)
class Whole(Field[int]):
    limits: tuple[int, int]

    def parse(self, text: str) -> int:
        return _whole(text, *self.limits)


@dataclass(frozen=True, eq=False)
class WholeOrNone(Field[int | None]):
    """A whole number, or None until it is set, so that setting any number differs from leaving it alone."""

    limits: tuple[int, int]

    def parse(self, text: str) -> int:
        return _whole(text, *self.limits)


@dataclass(frozen=True, eq=False)
class Wholes(Field[Sequence[int]]):
    limits: tuple[int, int]
    most: int = 10

    def parse(self, text: str) -> tuple[int, ...]:
        parts = text.split(",") if text else []
        if len(parts) > self.most:
            raise InputError(f"It takes at most {self.most} numbers.")
        return tuple(_whole(part, *self.limits) for part in parts)

    def write(self, value: Sequence[int]) -> str:
        return ",".join(map(str, value))


@dataclass(frozen=True, eq=False)
class Choice(Field[str]):
    options: Mapping[str, str]
    """What the link says, and what people read."""

    def parse(self, text: str) -> str:
        if text.strip().lower() not in self.options:
            raise InputError(f"Choose from {', '.join(self.options)}.")
        return text.strip().lower()

    def describe(self, value: str) -> str:
        return "" if self.display else f"{self.label}: {self.options[value]}"


def _text(text: str, longest: int) -> str:
    if len(text) > longest:
        raise InputError(f"It may be at most {longest} characters long.")
    return printable(text)


@dataclass(frozen=True, eq=False)
class Text(Field[str]):
    longest: int = 200

    def parse(self, text: str) -> str:
        return _text(text, self.longest)


@dataclass(frozen=True, eq=False)
class Name(Text):
    """What the user calls the thing that is shown."""

    def describe(self, value: str) -> str:
        return f"{self.label}: {value}" if value else ""


@dataclass(frozen=True, eq=False)
class Labels(Field[Sequence[str]]):
    """A list of short texts, written as one line of CSV."""

    longest: int = 200

    def parse_one(self, text: str) -> str:
        return _text(" ".join(text.split()), self.longest)

    def parse(self, text: str) -> tuple[str, ...]:
        labels = tuple(map(self.parse_one, next(csv.reader([" ".join(text[:8000].split())]), [])))
        return labels if any(labels) else ()

    def write(self, value: Sequence[str]) -> str:
        return ",".join('"' + x.replace('"', '""') + '"' if re.search('[",]', x) else x for x in value)


@dataclass(frozen=True, eq=False)
class Strokes(Field[Sequence[Stroke]]):
    """Lines that were drawn on plots."""

    def parse(self, text: str) -> tuple[Stroke, ...]:
        return read_strokes(text)

    def write(self, value: Sequence[Stroke]) -> str:
        return write_strokes(value)


@dataclass(frozen=True, eq=False)
class Corners(Strokes):
    """A box on one plot, or none."""

    def parse(self, text: str) -> tuple[Stroke, ...]:
        strokes = super().parse(text)
        if [len(each.numbers) for each in strokes] not in ([], [4]):
            raise InputError("It takes the name of a plot, and the x and y of two corners.")
        return strokes


def flag(name: str) -> Whole:
    return Whole(name, 0, (0, 1), display=True)


FOCUS = (
    Labels("panels", (), display=True),
    Labels("sliders", (), display=True),
    flag("whole"),
    flag("hide"),
    Labels("spare", (), display=True),
)
"""The parts to show alone, unless the whole page is wanted, and those to spare while the rest is hidden."""
SURROUNDINGS = (
    flag("present"),
    flag("embed"),
    flag("deck"),
    Text("lesson", "", 40, display=True),
    Whole("step", 1, (1, 999), display=True),
    flag("revealed"),
    Text("answer", "", 80, display=True, private=True),
    flag("yours"),
    Text("then", "", 2000, display=True),
    Text("following", "", 10, display=True, private=True),
)
"""They change nothing in the frame. A lesson works on examples, apart from a step that is marked `yours`.
`then` holds a change to such an example, which no other field of a link can say. A scene that a room's
presenter has sent is `following`, and works on examples too."""
PRESENTATION = (*FOCUS, *SURROUNDINGS)
"""Fields of every page that are no part of what it is about."""
INK, SPOTLIGHT = Strokes("ink", (), display=True), Corners("spotlight", (), display=True)
DRAWN = (INK.name, SPOTLIGHT.name)
OVERLAYS = (
    Text("pin", "", LONGEST_LINK // 2, display=True),
    Text("zoom", "", 40, display=True),
    Text("against", "", 2000, display=True),
    INK,
    SPOTLIGHT,
)
"""Another scene to show pale, a panel to enlarge, settings whose result the axes must hold as well, and
what the presenter has drawn."""
