"""Item response theory: curves, item banks and calibration."""

from .checks.diagnostics import diagnose
from .checks.rest_scores import compare_rest_scores, scan_triples
from .errors import InputError
from .files.banks import read_bank, write_bank
from .files.responses import read_responses
from .fitting.calibration import calibrate
from .fitting.simulation import simulate_responses
from .items.item import Item
from .items.joining import JoinedItem
from .items.matching import closest
from .items.models import MODELS, make_item, model_of, model_title
from .items.nominal import NominalItem
from .scoring.bank import Bank
from .scoring.sufficiency import ordinal_sufficiency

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
