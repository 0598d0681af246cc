"""The analysis that the browser keeps, and what the scene picks from it."""

from itertools import chain

from irtcore.checks.findings import Tag
from irtcore.results.scale import Scale
from irtcore.results.storing import to_plain

from ...live.documents import Document, own_name
from ...live.page import Outcome
from ...live.reconciling import reconciled
from ...live.scene import Scene
from . import simulated, upgrading

ANALYSIS = Document(
    "analysis",
    upgrading.load,
    to_plain,
    simulated.example,
    lambda opened: opened.title,
    lambda opened: opened.source.example or own_name(opened.source.mark, opened.title),
    upgrading.VERSION,
)


def chosen_item(scene: Scene) -> str:
    """The item that the user has chosen, or else the one that needs a look the most."""
    analysis, is_on_groups = scene.document(ANALYSIS).analysis, scene["view"] == "groups"
    flagged = (
        case.name for x in analysis.findings if not is_on_groups or Tag.GROUPS in x.tags for case in x.cases
    )
    return next(x for x in chain([scene["item"]], flagged, analysis.names) if x in analysis.names)


def chosen_scale(scene: Scene) -> Scale:
    """The scale of the chosen item. On the page, every item has one."""
    scale = scene.document(ANALYSIS).analysis.scale_of(chosen_item(scene))
    assert scale
    return scale


def fitted_item(scene: Scene) -> str:
    """The chosen item, or the first of its scale if it was left out of the fit."""
    name, fitted = chosen_item(scene), chosen_scale(scene).fitted
    return name if name in fitted else fitted[0]


def reconcile(scene: Scene, followed: bool) -> Outcome:
    wanted = (scene["data"] or simulated.example_in_the_form(scene)) if followed else ""
    return reconciled(
        scene, ANALYSIS, "data", wanted, lambda scene, name: Outcome(scene, task=["example", name])
    )
