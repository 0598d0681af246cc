"""The analysis that the browser keeps, and what the scene picks from it."""

import zlib

from irtcore import Item
from irtcore.arrays import Array

from ...live.documents import Document
from ...live.page import Outcome
from ...live.scene import Scene
from ...plots.axes import Axis, theta_axis
from . import simulated, summary
from .summary import Analysis, FitSummary

ANALYSIS = Document(
    "analysis", summary.load, summary.dump, simulated.example, lambda analysis: analysis.title
)
_OWN = "own-"


def chosen_item(scene: Scene) -> int:
    names = scene.document(ANALYSIS).items
    return names.index(scene["item"]) if scene["item"] in names else 0


def fitted(fit: FitSummary, index: int) -> tuple[Item, Axis, Array, Array]:
    """One item of a stored fit, an axis for it, and its bands' θ and counts."""
    item = fit.bank[fit.bank.names[index]]
    assert isinstance(item, Item)
    return item, theta_axis(*fit.theta), fit.theta, fit.bands[index]


def name_in_links(analysis: Analysis) -> str:
    """The user's own data get a mark that tells them from other data, and tells nothing of them."""
    mark = zlib.crc32(f"{analysis.title} {analysis.persons}".encode()) % 16**4
    return analysis.source.example or f"{_OWN}{mark:04x}"


def reconcile(scene: Scene, followed: bool) -> Outcome:
    """A link to simulated responses brings them. One to somebody's own file says that it cannot."""
    analysis = scene.document(ANALYSIS)
    shown, wanted = name_in_links(analysis), scene["data"] or simulated.example_in_the_form(scene)
    if not followed or wanted in ("", shown):
        return Outcome(scene.replace(data=shown))
    if not wanted.startswith(_OWN):
        return Outcome(scene.replace(data=wanted), task=["example", wanted])
    return Outcome(
        scene.replace(data=shown),
        "This link was made with someone's own data, which no link holds."
        f" What you see is about “{analysis.title}” instead.",
    )
