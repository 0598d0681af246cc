"""The whole site: its pages, the actions that they share, and what surrounds them."""

from .live.nodes import Node
from .live.requests import Request, Site
from .live.scene import Scene
from .pages.catalog import SCENE_PAGES
from .pages.lessons import editing, player
from .pages.lessons import page as lessons
from .shell.actions import ACTIONS
from .shell.drawing import draw
from .shell.header import header, toolbar

PAGES = SCENE_PAGES | {lessons.PAGE.path: lessons.PAGE}


def surround(scene: Scene, request: Request, *more_tools: Node) -> dict[str, Node]:
    has_scene = scene.form is not lessons.PAGE
    tools = toolbar(scene, editing.ADD_BUTTON if has_scene else None, *more_tools)
    return {
        "header": header(PAGES, scene, tools),
        "banner": player.banner(scene, request.fragment) if has_scene and scene["lesson"] else None,
        "modes": " ".join(f"mode-{name}" for name in ("present", "embed", "slide", "lesson") if scene[name]),
    }


SITE = Site(PAGES, ACTIONS | editing.EVERYWHERE | player.EVERYWHERE, draw, surround, player.arrive)
