"""The standard statistics of one scale under its reported fit, with no row for any person."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from ..errors import InputError
from ..fitting.booklets import FEWEST_PERSONS
from ..fitting.fit import Fit
from ..scoring.responses import NO_ANSWER, Responses
from ..stats.dimensionality import Dimensionality, dimensionality
from ..stats.item_fit import item_fit_columns
from ..stats.mantel_haenszel import MantelHaenszel, mantel_haenszel_of
from ..stats.model_fit import ModelFit, model_fit
from ..stats.person_fit import lz_of
from ..stats.q3 import q3_matrix
from ..stats.srmsr import srmsr
from ..stats.tables import Columns
from ..ties import falling_order

T = TypeVar("T")
LOW_LZ, VERY_LOW_LZ = -1.645, -3.0
"""If lz were normal, 5 in 100 and 1 in 740 would fall below these by chance."""
_MOST_PAIRS = 10
_MOST_FOCAL_GROUPS = 10
_OF_A_FIT = ("parameters", "model_fit", "srmsr", "item_fit", "q3", "person_fit", "mantel_haenszel")
NAMES = (*_OF_A_FIT, "dimensionality")
"""Those that may be `missing`."""


class Pair(NamedTuple):
    first: str
    second: str
    q3: float


class PersonFitCounts(NamedTuple):
    persons: int
    misfitting: int
    """Those whose lz is below `LOW_LZ`."""
    far: int
    """Those whose lz is below `VERY_LOW_LZ`."""


@dataclass(frozen=True)
class Statistics:
    """What `irtcore.stats` gives for a scale."""

    items: Sequence[str] = ()
    """Each column has a cell for each of these, which are the items of the fit."""
    parameters: Columns = field(default_factory=dict)
    """The estimates, and then their standard errors."""
    dimensionality: Dimensionality | None = None
    model_fit: ModelFit | None = None
    srmsr: float = np.nan
    item_fit: Columns = field(default_factory=dict)
    q3: Sequence[Pair] = ()
    """The pairs with the largest Q3, the largest first."""
    mean_q3: float = np.nan
    person_fit: PersonFitCounts | None = None
    mantel_haenszel: Sequence[MantelHaenszel] = ()
    """The largest group against each of the next."""
    missing: Mapping[str, str] = field(default_factory=dict)
    """For each statistic that could not be given, the reason."""


def _largest_pairs(fit: Fit) -> tuple[list[Pair], float]:
    """The pairs with the largest Q3, and the mean Q3 of all pairs."""
    matrix, names = q3_matrix(fit), fit.bank.names
    rows, columns = np.nonzero(np.triu(~np.isnan(matrix), 1))
    if not len(values := matrix[rows, columns]):
        return [], np.nan
    largest = falling_order(values)[:_MOST_PAIRS]
    return [Pair(names[rows[k]], names[columns[k]], float(values[k])) for k in largest], float(values.mean())


def _misfitting_persons(fit: Fit) -> PersonFitCounts:
    lz = lz_of(fit)
    return PersonFitCounts(*(int(x.sum()) for x in (~np.isnan(lz), lz < LOW_LZ, lz < VERY_LOW_LZ)))


def _against_the_largest(responses: Responses) -> list[MantelHaenszel]:
    """A group that is so small that its name could single a person out is not compared."""
    if not (groups := responses.groups):
        return []
    members = groups.members[(groups.members > NO_ANSWER) & responses.answered]
    sizes = np.bincount(members, minlength=len(groups.names))
    names = [groups.names[g] for g in falling_order(sizes) if sizes[g] >= FEWEST_PERSONS]
    if len(names) < 2:
        raise InputError(f"Mantel-Haenszel takes two groups of at least {FEWEST_PERSONS} persons.")
    return [mantel_haenszel_of(responses, names[0], focal) for focal in names[1 : 1 + _MOST_FOCAL_GROUPS]]


def statistics_of(fit: Fit, obstacle: str = "", without: Mapping[str, str] = {}) -> Statistics:
    """The statistics that can be given.

    An `obstacle` says why those that need the fit would mislead. `without` has a reason for each of the
    others that is not wanted.
    """
    missing = dict.fromkeys(_OF_A_FIT if obstacle else (), obstacle) | dict(without)

    def attempt(name: str, work: Callable[[], T], otherwise: T) -> T:
        try:
            return otherwise if name in missing else work()
        except InputError as refusal:
            missing[name] = str(refusal)
            return otherwise

    whole = attempt("model_fit", lambda: model_fit(fit), None)
    return Statistics(
        fit.bank.names,
        attempt("parameters", lambda: fit.columns(standard_errors=True), {}),
        attempt("dimensionality", lambda: dimensionality(fit.responses), None),
        whole,
        whole.srmsr if whole else attempt("srmsr", lambda: srmsr(fit), np.nan),
        attempt("item_fit", lambda: item_fit_columns(fit), {}),
        *attempt("q3", lambda: _largest_pairs(fit), (list[Pair](), np.nan)),
        attempt("person_fit", lambda: _misfitting_persons(fit), None),
        attempt("mantel_haenszel", lambda: _against_the_largest(fit.responses), []),
        missing,
    )
