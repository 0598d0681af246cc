"""Each person's results on the scales. None of this is ever stored."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..scoring.mark_sheet import MarkSheet
from ..scoring.marks import Marks
from ..stats.pairwise import PairSums
from ..stats.person_fit import lz_of
from ..stats.tables import Columns
from .scale import Scale


def marks_on(sheet: MarkSheet, items: Sequence[str]) -> Columns:
    """How many of the `items` each person answered, her sum, and its percent of the most possible."""
    marks = Marks.of(sheet, items)
    return {"answered": marks.answered, "sum": marks.points, "percent": marks.percent}


def scores_on(scale: Scale) -> Columns:
    """Each person's EAP score, its standard error and her lz. They are NaN if the scale has no scores."""
    if not scale.has_scores:
        return {name: np.full(len(scale.responses.answers), np.nan) for name in ("theta", "se", "lz")}
    return {"theta": scale.fit.eap.theta, "se": scale.fit.eap.se, "lz": lz_of(scale.fit)}


def score_correlations(scales: Sequence[Scale]) -> Array:
    """The correlations of the scales' EAP scores, each from the persons who have both."""
    scores = np.column_stack([scale.fit.eap.theta for scale in scales])
    scores[:, [not (scale.has_one_theta and scale.fit.converged) for scale in scales]] = np.nan
    given = ~np.isnan(scores)
    found = PairSums.of([(scores, given)], len(scales)).correlations
    np.fill_diagonal(found, 1)
    return found
