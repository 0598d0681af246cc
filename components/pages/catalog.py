"""The pages that show a scene, in the order of the menu. A new page is added here."""

from .bank import page as bank
from .data import page as data
from .families import page as families
from .invariance import page as invariance
from .item import page as item
from .plan import page as plan
from .sum_scores import page as sum_scores

SCENE_PAGES = {
    module.PAGE.path: module.PAGE for module in (families, item, invariance, sum_scores, plan, bank, data)
}
