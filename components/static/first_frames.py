"""Replies that are made with the site, so that a plot shows before Python has started."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ..live.links import read_link
from ..live.requests import FAULT
from ..pages.lessons.format import shipped
from ..pages.lessons.player import Playing
from ..site import SITE
from .packs import Files, in_node


def _links() -> Iterator[str]:
    """Each page as it opens and as Share gives it, and each step of each lesson."""
    for path, page in SITE.pages.items():
        yield f".{path}"
        yield from (read_link(page, way)[0].link() for way in ("", "embed=1"))
    plain, *others = (read_link(SITE.pages["/"], way)[0] for way in ("", "embed=1", "present=1"))
    for name, lesson in shipped().items():
        playing = Playing(lesson, name)
        yield from (playing.link(plain, step + 1) for step in range(len(lesson.steps)))
        yield from (playing.link(scene, 1) for scene in others)


def first_frames(packs: Files, parts: Path) -> dict[str, str]:
    """The first frames, by their keys in scripts/premade.js.

    The packs themselves make them, which shows that they work.
    """
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        for name in ("engine", "library", "app", "readers"):
            (work / f"{name}.bin").write_bytes(packs[name])
        wanted = {"links": [*_links()], "documents": SITE.document_names, "fault": FAULT}
        (work / "wanted.json").write_text(json.dumps(wanted))
        in_node("recording.js", parts, work)
        return json.loads((work / "replies.json").read_text(encoding="utf-8"))
