"""A link to the sample opens the sample, and what was asked of one bank is not asked of the next."""

from dataclasses import replace

from ...live.documents import own_name
from ...live.fields import Text
from ...live.page import Outcome
from ...live.reconciling import reconciled
from ...live.scene import Scene
from . import choosing, wishes
from .state import BANK, sample

FIELD = Text("bank", "", 20, display=True)


def _with_the_sample(scene: Scene, _: str) -> Outcome:
    opened = scene.open(BANK, sample()).replace(bank=BANK.link_name(sample()))
    return Outcome(
        scene.form.settle(opened), "This is the sample as it comes. Undo brings back your own bank."
    )


def reconcile(scene: Scene, followed: bool) -> Outcome:
    before = scene[FIELD.name]
    outcome = reconciled(scene, BANK, FIELD.name, before if followed else "", _with_the_sample)
    after = outcome.scene[FIELD.name]
    # The sample gets another name with its first change.
    if before in ("", after) or {before, after} == {BANK.link_name(sample()), own_name("", sample().title)}:
        return outcome
    return replace(outcome, scene=outcome.scene.without([*choosing.FIELDS, *wishes.OF_ONE_BANK]))
