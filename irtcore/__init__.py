"""Item response theory: curves, item banks and calibration."""

from .bank import Bank
from .errors import InputError
from .files.banks import read_bank, write_bank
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
    "closest",
    "make_item",
    "model_of",
    "model_title",
    "ordinal_sufficiency",
    "read_bank",
    "write_bank",
]
