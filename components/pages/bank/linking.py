"""A link to the sample opens the sample, whatever else the browser has."""

from ...live.fields import Text
from ...live.page import Outcome
from ...live.reconciling import reconciled
from ...live.scene import Scene
from .state import BANK, sample

FIELD = Text("bank", "", 20, display=True)


def _with_the_sample(scene: Scene, _: str) -> Outcome:
    opened = scene.open(BANK, sample()).replace(bank=BANK.link_name(sample()))
    return Outcome(
        scene.form.settle(opened), "This is the sample as it comes. Undo brings back your own bank."
    )


def reconcile(scene: Scene, followed: bool) -> Outcome:
    return reconciled(scene, BANK, FIELD.name, scene[FIELD.name] if followed else "", _with_the_sample)
