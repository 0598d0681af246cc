"""A key that is proposed from the answers, as far as they tell it."""

from collections.abc import Mapping

import numpy as np

from ..arrays import some_rows
from ..scoring.responses import Chosen
from ..stats.empirical_key import empirical_key
from ..stats.item_rest import ByLevel
from ..stats.related_rests import ENOUGH_PERSONS
from .findings import Remedy

_LEAD, _LEAD_Z = 0.1, 2.5


def is_told(lead: float, persons: int) -> bool:
    """Whether an option's correlation with the rest score leads the next by enough to call it the key."""
    return lead >= _LEAD and lead * persons**0.5 >= _LEAD_Z


def has_a_leader(table: ByLevel) -> bool:
    second, first = np.sort(table.point_biserials)[-2:]
    return is_told(first - second, table.counts.sum())


def proposing(key: Mapping[str, str]) -> Remedy:
    """The remedy that gives this key. An item whose key is "" is left out, and not scored by a guess."""
    told, untold = {name: x for name, x in key.items() if x}, [name for name, x in key.items() if not x]
    return Remedy("Give the key…", {"key": told} | ({"ignore": untold} if untold else {}), is_a_guess=True)


def likely_key(chosen: Mapping[str, Chosen]) -> dict[str, str]:
    """The key that the chosen options suggest, however they were scored. It has "" where they do not."""
    picks = np.column_stack([own.picks for own in chosen.values()])
    key, tables = empirical_key(picks[some_rows(len(picks), ENOUGH_PERSONS)], max(picks.max() + 1, 2))
    return {
        name: own.options[right] if has_a_leader(table) else ""
        for (name, own), right, table in zip(chosen.items(), key, tables, strict=True)
    }
