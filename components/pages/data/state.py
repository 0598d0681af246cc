"""The analysis that the browser keeps, and what the scene picks from it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from irtcore import Bank, InputError
from irtcore.arrays import Array

from ...live.documents import Document
from ...live.scene import Scene
from ...plots.axes import Axis, theta_axis
from .analysis import VERSION, Analysis
from .simulated import example


def _load(stored: Analysis) -> Analysis:
    if stored["version"] != VERSION:
        raise InputError("An unknown version.")
    return stored


ANALYSIS = Document("analysis", _load, dict, example)


def chosen_item(scene: Scene) -> int:
    names = scene.document(ANALYSIS)["items"]
    return names.index(scene["item"]) if scene["item"] in names else 0


def fitted(fit: Mapping[str, Any], index: int) -> tuple[Any, Axis, Array, Array]:
    """One item of a stored fit, an axis for it, and its bands' θ and counts."""
    bank, theta = Bank.from_dict(fit["bank"]), np.array(fit["theta"])
    return bank[bank.names[index]], theta_axis(*theta), theta, np.array(fit["bands"][index])


def reverse_keyed(analysis: Analysis) -> list[str]:
    """The items whose slope is clearly negative when slopes are free."""
    bank = Bank.from_dict([*analysis["fits"].values()][-1]["bank"])
    return [name for name, a in zip(bank, bank.column(lambda items: items.a), strict=True) if a < -0.2]
