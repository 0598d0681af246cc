"""Standard statistics, under their standard names. They give numbers, and no advice.

`classical`, `omega`, `dimensionality` and `mantel_haenszel` take responses or a DataFrame.
`model_fit`, `srmsr`, `item_fit`, `person_fit`, `q3` and `drift` take a fit.
"""

from ..files.taking_frames import taking_frames as _taking_frames
from .classical import Classical
from .classical import classical as _classical
from .dimensionality import Dimensionality
from .dimensionality import dimensionality as _dimensionality
from .drift import drift
from .item_fit import item_fit
from .mantel_haenszel import mantel_haenszel as _mantel_haenszel
from .model_fit import ModelFit, model_fit
from .omega import omega as _omega
from .person_fit import person_fit
from .q3 import q3
from .srmsr import srmsr

classical = _taking_frames(_classical, __name__)
dimensionality = _taking_frames(_dimensionality, __name__)
mantel_haenszel = _taking_frames(_mantel_haenszel, __name__)
omega = _taking_frames(_omega, __name__)

__all__ = [
    "Classical",
    "Dimensionality",
    "ModelFit",
    "classical",
    "dimensionality",
    "drift",
    "item_fit",
    "mantel_haenszel",
    "model_fit",
    "omega",
    "person_fit",
    "q3",
    "srmsr",
]
