"""The whole site: its pages, the actions that they share, and what surrounds them."""

from .live.nodes import Node
from .live.requests import Request, Site
from .live.scene import Scene
from .pages.catalog import SCENE_PAGES
from .pages.lessons import editing, player
from .pages.lessons import page as lessons
from .shell.actions import ACTIONS
from .shell.drawing import draw
from .shell.header import header

PAGES = SCENE_PAGES | {lessons.PAGE.path: lessons.PAGE}


def _surround(scene: Scene, request: Request) -> dict[str, Node]:
    has_scene = scene.form is not lessons.PAGE
    return {
        "header": header(PAGES, scene, editing.ADD_BUTTON if has_scene else None),
        "banner": player.banner(scene, request.fragment) if has_scene and scene["lesson"] else None,
        "modes": " ".join(f"mode-{name}" for name in ("present", "embed", "lesson") if scene[name]),
    }


SITE = Site(PAGES, ACTIONS | editing.EVERYWHERE | player.EVERYWHERE, draw, _surround)
