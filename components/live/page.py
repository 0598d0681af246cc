"""What a page declares, and what it gives back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from .fields import Field, Text, Whole, flag
from .nodes import Node

if TYPE_CHECKING:
    from .scene import Scene

PRESENTATION = (
    flag("present"),
    flag("embed"),
    flag("hide"),
    Text("lesson", "", 40, display=True),
    Whole("step", 1, (1, 999), display=True),
    flag("revealed"),
    Text("answer", "", 80, display=True),
)
"""Fields of every page that change what surrounds the frame, and nothing in it."""
OVERLAYS = (Text("pin", "", 8000, display=True), Text("zoom", "", 40, display=True))


class Fact(NamedTuple):
    """Something true of a scene, which a lesson can ask about: a number, or one of some options."""

    description: str
    value: float | str
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Frame:
    """All that a scene shows, for each row of a sweep."""

    controls: Sequence[Node]
    panels: Sequence[Node]
    readout: Sequence[Node] = ()
    facts: Mapping[str, Fact] = field(default_factory=dict)
    caption: str = ""
    """Printed in exports, after the scene's parameters."""
    downloads: Sequence[Node] = ()
    """The page's own, offered beside those that every page has."""


@dataclass(frozen=True)
class Document:
    """Something too large for a link, which the browser keeps and sends with each request."""

    name: str
    load: Callable[[Any], Any]
    dump: Callable[[Any], Any]
    default: Callable[[], Any]


class Download(NamedTuple):
    name: str
    content: bytes | None = None
    tree: Node = None
    """In place of content: a page for the browser to save as one HTML file."""
    slider: str = ""
    """The slider that still works in that file."""


@dataclass(frozen=True)
class Outcome:
    scene: "Scene"
    notice: str = ""
    dialog: Node = None
    download: Download | None = None
    go_to: str = ""


class Upload(NamedTuple):
    """The files that a task is given. The browser keeps them under `key` while a document names it."""

    key: str
    files: Sequence[tuple[str, bytes]]
    report: Callable[[float, str], None]
    """Tells the user the share of the work that is done, and what is being done."""


@dataclass(frozen=True, eq=False)
class Page:
    path: str
    title: str
    fields: Sequence[Field]
    frame: Callable[["Scene"], Frame]
    presets: Mapping[str, str] = field(default_factory=dict)
    """Titles and link queries. The page opens on the first."""
    settle: Callable[["Scene"], "Scene"] = lambda scene: scene
    """Fits the fields to each other, or raises InputError."""
    unused: Callable[["Scene"], Collection[str]] = lambda scene: ()
    """Fields that mean nothing in this scene."""
    on_change: Callable[["Scene", str], "Scene"] = lambda scene, name: scene
    actions: Mapping[str, Callable[..., "Scene | Outcome"]] = field(default_factory=dict)
    tasks: Mapping[str, Callable[..., "Scene | Outcome"]] = field(default_factory=dict)
    """Actions that take an `Upload` too, and run in a process of their own."""
    documents: Sequence[Document] = ()

    @cached_property
    def all_fields(self) -> dict[str, Field]:
        return {each.name: each for each in (*self.fields, *OVERLAYS, *PRESENTATION)}
