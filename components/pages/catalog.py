"""The pages that show a scene, in the order of the menu. A new page is added here."""

from . import bank, data, families, invariance, item, sum_scores

SCENE_PAGES = {
    module.PAGE.path: module.PAGE for module in (families, item, invariance, sum_scores, bank, data)
}
