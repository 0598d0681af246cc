"""The pages, in the order of the menu."""

from .live.requests import Site
from .pages import families, item
from .shell.actions import ACTIONS
from .shell.surround import surround

PAGES = {page.path: page for page in (families.PAGE, item.PAGE)}
SITE = Site(PAGES, ACTIONS, lambda scene, frame, request: surround(PAGES, scene, frame, request))
