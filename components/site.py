"""The pages, in the order of the menu."""

from .live.requests import Site
from .pages import bank, data, families, invariance, item, sum_scores
from .shell.actions import ACTIONS
from .shell.surround import surround

PAGES = {
    page.path: page
    for page in (families.PAGE, item.PAGE, invariance.PAGE, sum_scores.PAGE, bank.PAGE, data.PAGE)
}
SITE = Site(PAGES, ACTIONS, lambda scene, frame, request: surround(PAGES, scene, frame, request))
