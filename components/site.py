"""The whole site: its pages, the actions that they share, and what surrounds them."""

from typing import Any

from .live.nodes import Node
from .live.requests import Request, Site
from .live.scene import Scene
from .pages.catalog import SCENE_PAGES
from .pages.lessons import editing, ending, homework, player, progress
from .pages.lessons import page as lessons
from .shell.actions import ACTIONS
from .shell.drawing import draw
from .shell.header import header, toolbar

PAGES = SCENE_PAGES | {lessons.PAGE.path: lessons.PAGE}


def _of_a_lesson(scene: Scene, fragment: str) -> dict[str, Any]:
    """A lesson may be in the link's fragment, which a page's own frame does not see."""
    if not scene["lesson"]:
        return {}
    if scene.form is not lessons.PAGE:
        return {"progress": progress.to_note(scene, fragment)}
    if scene["view"] not in ("start", "end"):
        return {}
    noted = progress.to_note(scene, fragment, is_the_end=True) if scene["view"] == "end" else None
    return {"frame": draw(scene, ending.frame(scene, fragment)), "progress": noted}


def surround(scene: Scene, request: Request, *more_tools: Node) -> dict[str, Any]:
    has_scene = scene.form is not lessons.PAGE
    tools = toolbar(scene, editing.ADD_BUTTON if has_scene else None, *more_tools, homework.link(scene))
    return _of_a_lesson(scene, request.fragment) | {
        "header": header(PAGES, scene, tools),
        "banner": player.banner(scene, request.fragment) if has_scene and scene["lesson"] else None,
        "modes": " ".join(f"mode-{name}" for name in ("present", "embed", "deck", "lesson") if scene[name]),
    }


_OF_LESSONS = editing.EVERYWHERE | player.EVERYWHERE | ending.EVERYWHERE | homework.EVERYWHERE
SITE = Site(PAGES, ACTIONS | _OF_LESSONS, draw, surround, player.arrive)
