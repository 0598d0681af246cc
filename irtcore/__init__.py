"""Item response theory: curves, item banks and calibration."""

from .bank import Bank
from .data.calibration import calibrate
from .data.diagnostics import diagnose
from .data.rest_scores import compare_rest_scores, scan_triples
from .data.simulation import simulate_responses
from .errors import InputError
from .files.banks import read_bank, write_bank
from .files.responses import read_responses
from .item import Item
from .joining import JoinedItem
from .matching import closest
from .models import MODELS, make_item, model_of, model_title
from .nominal import NominalItem
from .sufficiency import ordinal_sufficiency

__all__ = [
    "MODELS",
    "Bank",
    "InputError",
    "Item",
    "JoinedItem",
    "NominalItem",
    "calibrate",
    "closest",
    "compare_rest_scores",
    "diagnose",
    "make_item",
    "model_of",
    "model_title",
    "ordinal_sufficiency",
    "read_bank",
    "read_responses",
    "scan_triples",
    "simulate_responses",
    "write_bank",
]
