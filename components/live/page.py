"""What a page declares, and what it gives back."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple

from .documents import Document
from .nodes import Node
from .scene import Form, Scene


class Fact(NamedTuple):
    """Something true of a scene, which a lesson can ask about: a number, or one of some options."""

    description: str
    value: float | str
    options: Sequence[str] = ()
    bounds: tuple[float, float] = (-math.inf, math.inf)
    """The least and the most that a number of its kind can be."""
    told_by: Sequence[str] = ("*",)
    """The parts of the frame from which it can be read off, by name. A * stands for any letters."""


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
    idle_fields: Collection[str] = ()
    """The link keeps them, but nothing in this frame depends on them, so exports do not print them."""


class Download(NamedTuple):
    name: str
    content: bytes | None = None
    tree: Node = None
    """A page for the browser to save as one HTML file, in place of content."""
    kind: Literal["view", "slide", "report"] = "report"
    """A view looks as on the screen, and its slider works. So does a slide, which has a tree for each slider.

    A report is laid out for print."""
    rows: Iterable[Sequence[object]] | None = None
    """A table in place of content, to be written as the CSV that the user's spreadsheet expects."""
    semicolons: bool = False
    """Her own file had them, whatever her browser says."""


@dataclass(frozen=True)
class Outcome:
    scene: Scene
    notice: str = ""
    dialog: Node = None
    download: Download | None = None
    go_to: str = ""
    task: Sequence[object] = ()
    """A task and its arguments, for the browser to start."""
    wants: tuple[str, str] | None = None
    """A document and a link's name for it. If the browser has such a copy, it asks again with that.

    From a task that opens files, the name is their title, and the browser looks for earlier work on them.
    """
    rows: Node = None
    """What a task draws into a place for persons' rows (widgets/rows.py)."""


class Upload(NamedTuple):
    """The files that a task is given."""

    key: str
    """A digest of their contents. The browser holds them under it, for further tasks."""
    files: Sequence[tuple[str, bytes]]
    report: Callable[[float, str], None]
    """Tells the user the share of the work that is done, and what is being done."""


Action = Callable[..., Scene | Outcome]
"""It takes a scene, and then the arguments that its control carries."""


@dataclass(frozen=True, eq=False)
class Page(Form):
    frame: Callable[[Scene], Frame]
    _: KW_ONLY
    question: str = ""
    """What a visit answers. The pages that have one are listed with it under Explore."""
    actions: Mapping[str, Action] = field(default_factory=dict)
    tasks: Mapping[str, Action] = field(default_factory=dict)
    """Actions that take an `Upload` too, and run in a process of their own."""
    documents: Sequence[Document[Any]] = ()
    reconcile: Callable[[Scene, bool], Outcome] = lambda scene, followed: Outcome(scene)
    """Makes link and documents agree. The link leads if it was just followed, and otherwise they do."""


def page_of(scene: Scene) -> Page:
    assert isinstance(scene.form, Page)
    return scene.form


def frame_of(scene: Scene) -> Frame:
    return page_of(scene).frame(scene)
