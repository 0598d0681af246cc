"""The analysis that the browser keeps, and what the scene picks from it."""

from itertools import chain

from irtcore import Item
from irtcore.arrays import Array
from irtcore.checks.findings import Tag

from ...live.documents import Document, own_name
from ...live.page import Outcome
from ...live.reconciling import reconciled
from ...live.scene import Scene
from . import simulated, summary, upgrading
from .fit_summary import FitSummary

ANALYSIS = Document(
    "analysis",
    upgrading.upgraded,
    summary.dump,
    simulated.example,
    lambda analysis: analysis.title,
    lambda analysis: analysis.source.example or own_name(analysis.source.mark, analysis.title),
    upgrading.VERSION,
)


def chosen_item(scene: Scene) -> int:
    """Until the user chooses, the one that needs a look the most."""
    summary = scene.document(ANALYSIS)
    findings = summary.advice.findings if summary.advice else ()
    flagged = (
        case.name for x in findings if scene["view"] != "groups" or Tag.GROUPS in x.tags for case in x.cases
    )
    return next((summary.items.index(x) for x in chain([scene["item"]], flagged) if x in summary.items), 0)


def fitted(fit: FitSummary, index: int) -> tuple[Item, Array, Array]:
    """One item of a stored fit, and its bands' θ and counts."""
    item = fit.bank[fit.bank.names[index]]
    assert isinstance(item, Item)
    return item, fit.theta, fit.bands[index]


def reconcile(scene: Scene, followed: bool) -> Outcome:
    wanted = (scene["data"] or simulated.example_in_the_form(scene)) if followed else ""
    return reconciled(
        scene, ANALYSIS, "data", wanted, lambda scene, name: Outcome(scene, task=["example", name])
    )
