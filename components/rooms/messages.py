"""All that a browser may say to a room, with the limit of each part. A document has no place in it."""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, FiniteFloat, TypeAdapter, ValidationError

from irtcore import InputError

from ..live.fields import LONGEST_LINK
from ..live.nodes import to_json
from .codes import SECRET
from .limits import LARGEST_MESSAGE, MOST_QUESTIONS

T = TypeVar("T")
Name = Annotated[str, Field(max_length=40)]
Option = Annotated[str, Field(max_length=250)]
Words = Annotated[str, Field(max_length=2000)]
Link = Annotated[str, Field(max_length=2 * LONGEST_LINK)]
Extent = Annotated[FiniteFloat, Field(ge=-1e9, le=1e9)]
Kept = Annotated[str, Field(max_length=LARGEST_MESSAGE)]
"""A room's `Record`, of which the presenter's browser keeps a copy."""


def _parsed(address: str) -> str:
    return urlsplit(address).geturl()


@dataclass(frozen=True)
class Place:
    path: Name
    query: Link = ""
    fragment: Link = ""


@dataclass(frozen=True)
class Asked:
    id: Name
    """From the second vote on, a room adds a full stop and the vote's number."""
    lesson: Words
    step: Annotated[int, Field(ge=1, le=999)]
    prompt: Words
    options: Annotated[tuple[Option, ...], Field(max_length=100)] = ()
    """There are none if it asks for a number or a sketch."""
    low: FiniteFloat | None = None
    high: FiniteFloat | None = None
    answer: Words = ""
    """It is empty until Reveal."""
    vote: Annotated[int, Field(ge=1, le=MOST_QUESTIONS)] = 1
    sheet: tuple[Option, Extent, Extent, Extent, Extent] | None = None
    """The plot of a question that asks for a sketch, and its left, right, foot and top."""

    @property
    def question(self) -> str:
        """The question's name, which is the same for all its votes."""
        return self.id.partition(".")[0]


@dataclass(frozen=True)
class View:
    """What the presenter shows, as followers may have it."""

    place: Place
    where: Words = ""
    """The lesson and the step, in words."""
    asked: Asked | None = None
    asking: Place | None = None
    """Stands in for `place` while predictions are taken, whatever she moves or peeks at."""
    is_off_the_question: bool = False
    """She has moved or peeked, so that `asking` is not what she sees."""


@dataclass(frozen=True)
class Door:
    """Asks for the dialog that starts or joins a room."""

    do: Literal["door"]
    own: Name = ""
    """The code of a room that this browser presents."""
    has_tallies: bool = False
    is_invited: bool = False
    """It has come by the address that a presenter gives out."""


@dataclass(frozen=True)
class Start:
    do: Literal["start"]


@dataclass(frozen=True)
class Lead:
    do: Literal["lead"]
    code: Name
    secret: Annotated[str, Field(pattern=SECRET)]
    base: Annotated[str, Field(max_length=500, pattern=r"^https?://[^\s/]+/\S*$"), AfterValidator(_parsed)]
    seen: Name = ""
    view: View | None = None
    kept: Kept | None = None
    """Sent only once the server has said that it has lost the room, with the last view that the room had."""
    then: Literal["", "invite", "download", "end"] = ""
    again: Name = ""
    """A vote that is to be followed by another on the same question."""
    decimal_comma: bool = False


@dataclass(frozen=True)
class Tallies:
    """Asks for the file of a room that has ended."""

    do: Literal["tallies"]
    kept: Kept
    decimal_comma: bool = False


@dataclass(frozen=True)
class Follow:
    do: Literal["follow"]
    code: Annotated[str, Field(max_length=600)]
    browser: Annotated[str, Field(min_length=8, max_length=40)]
    epoch: Name = ""
    """The room's epoch as this tab last knew it. It is empty until the tab has joined."""
    expiry: Annotated[int, Field(ge=0, lt=10**13)] = 0
    seen: Name = ""
    is_away: bool = False
    predictions: Annotated[dict[Name, Option], Field(max_length=2 * MOST_QUESTIONS)] = field(
        default_factory=dict
    )
    """The predictions that the room has taken from this browser, by question."""
    predicts: tuple[Name, Option] | None = None
    """A question and what was typed or chosen. It is sent until it is taken or refused."""


@dataclass(frozen=True)
class Leave:
    do: Literal["leave"]
    code: Annotated[str, Field(max_length=600)]
    browser: Annotated[str, Field(min_length=8, max_length=40)]


Message = Annotated[Door | Start | Lead | Tallies | Follow | Leave, Field(discriminator="do")]
Reply = dict[str, Any]


@cache
def _reader(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def read(kind: type[T], text: str | bytes) -> T:
    try:
        return _reader(kind).validate_json(text)  # type: ignore[arg-type]
    except ValidationError:
        raise InputError("The room cannot take that: it is damaged or too large.") from None


def write(value: object) -> str:
    return to_json(value).decode()
