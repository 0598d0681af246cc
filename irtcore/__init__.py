"""Item response theory: curves, item banks and calibration."""

from . import analysis as _analysis
from . import stats
from .checks.diagnostics import diagnose
from .checks.drift import drifted
from .checks.findings import Finding
from .errors import ChoiceNeeded, InputError
from .files.banks import read_bank, write_bank
from .files.responses.opening import read_responses
from .files.taking_frames import taking_frames as _taking_frames
from .fitting import calibration as _calibration
from .fitting.calibration import NotConverged
from .fitting.fit import Fit
from .fitting.simulation import simulate_responses
from .items.dichotomizations import DICHOTOMIZATIONS, Dichotomization
from .items.item import Item
from .items.joining import JoinedItem
from .items.matching import closest
from .items.models import MODELS, Model, make_item, model_of, model_title
from .items.nominal import NominalItem
from .results.analysis import Analysis
from .scoring.bank import Bank
from .scoring.population import Population
from .scoring.responses import Responses
from .scoring.sufficiency import ordinal_sufficiency
from .stats import rest_scores as _rest_scores

__version__ = "0.1.0"

analyse = _taking_frames(_analysis.analyse)
calibrate = _taking_frames(_calibration.calibrate)
compare_rest_scores = _taking_frames(_rest_scores.compare_rest_scores)
scan_triples = _taking_frames(_rest_scores.scan_triples)

__all__ = [
    "DICHOTOMIZATIONS",
    "MODELS",
    "Analysis",
    "Bank",
    "ChoiceNeeded",
    "Dichotomization",
    "Finding",
    "Fit",
    "InputError",
    "Item",
    "JoinedItem",
    "Model",
    "NominalItem",
    "NotConverged",
    "Population",
    "Responses",
    "analyse",
    "calibrate",
    "closest",
    "compare_rest_scores",
    "diagnose",
    "drifted",
    "make_item",
    "model_of",
    "model_title",
    "ordinal_sufficiency",
    "read_bank",
    "read_responses",
    "scan_triples",
    "simulate_responses",
    "stats",
    "write_bank",
]
