"""The Mantel-Haenszel test of DIF, with the classes of ETS."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

from ..arrays import Array, ratio
from ..errors import ChoiceNeeded, InputError
from ..fitting.booklets import find_booklets
from ..numerals import quoted, some
from ..scoring.responses import NO_ANSWER, Groups, Responses
from .sum_scores import sum_scores
from .tables import Columns, frame_of

if TYPE_CHECKING:
    import pandas as pd

# These define the delta scale and the classes (Zieky, 1993).
_DELTA_PER_LOGIT, _LEVEL, _MODERATE, _LARGE = 2.35, 0.05, 1.0, 1.5


class MantelHaenszel(NamedTuple):
    reference: str
    focal: str
    columns: Columns


def _compared(groups: Groups, reference: str | None, focal: str | None) -> tuple[str, str]:
    sizes = np.bincount(groups.members[groups.members > NO_ANSWER], minlength=len(groups.names))
    names = [groups.names[g] for g in np.argsort(-sizes, kind="stable").tolist() if sizes[g]]
    if len(names) < 2:
        raise InputError(f"The column {quoted(groups.title)} has fewer than two groups to compare.")
    reference, focal = (name if name is None else str(name) for name in (reference, focal))
    for name in (reference, focal):
        if name is not None and name not in names:
            raise InputError(f"There is no group {quoted(name)}. The groups are {some(names)}.")
    reference = reference or next(name for name in names if name != focal)
    if reference == focal:
        raise InputError(f"{quoted(reference)} cannot be both the reference and the focal group.")
    others = [name for name in names if name != reference]
    if focal is None and len(others) > 1:
        question = f"Mantel-Haenszel compares two groups. Which is to be held against {quoted(reference)}?"
        raise ChoiceNeeded(question, "focal", {name: f"the group {quoted(name)}" for name in others})
    return reference, focal or others[0]


def _strata(responses: Responses, persons: Array) -> Array:
    """For each of some `persons`, a number shared by those with their booklet, count of answers and sum."""
    answers = responses.answers[persons]
    kinds = find_booklets(answers) * (answers.shape[1] + 1) + (answers > NO_ANSWER).sum(axis=1)
    sums, places = np.unique(sum_scores(responses)[persons], return_inverse=True)
    return np.unique(kinds.astype(np.int64) * len(sums) + places, return_inverse=True)[1]


def _spread(first: Array, second: Array, odds: float) -> float:
    """The numerator of the variance of Liu and Agresti's odds ratio, from counts by category and stratum."""
    m, n = first.sum(axis=0), second.sum(axis=0)
    x, y = first.cumsum(axis=0)[:-1], second.cumsum(axis=0)[:-1]
    total = np.zeros(len(m))
    for lower, upper in (
        (odds * y, (m - x) * (n + (odds - 1) * y)),
        (x, (n - y) * (odds * m - (odds - 1) * x)),
    ):
        total += (upper * (2 * lower.cumsum(axis=0) - lower)).sum(axis=0)
    return float((total / (m + n) ** 2).sum())


def _odds_ratio(reference: Array, focal: Array) -> tuple[float, float]:
    """The common odds ratio over all cuts of the categories, and the standard error of its logarithm.

    For two categories they are Mantel and Haenszel's, and that of Robins, Breslow and Greenland.
    """
    m, n = reference.sum(axis=0), focal.sum(axis=0)
    x, y = reference.cumsum(axis=0)[:-1], focal.cumsum(axis=0)[:-1]
    ahead, behind = float(((m - x) * y / (m + n)).sum()), float((x * (n - y) / (m + n)).sum())
    if not (ahead and behind):
        return np.inf if ahead else 0.0 if behind else np.nan, np.nan
    odds = ahead / behind
    # The formula depends a little on the direction of the categories, so both are averaged.
    upwards = _spread(focal, reference, odds) / ahead**2
    downwards = _spread(focal[::-1], reference[::-1], 1 / odds) / behind**2
    return odds, ((upwards + downwards) / 2) ** 0.5


def _chi_square(reference: Array, focal: Array, codes: Array) -> float:
    """Mantel's statistic. For two categories it is Mantel and Haenszel's, with their correction."""
    m, n, both = reference.sum(axis=0), focal.sum(axis=0), reference + focal
    is_binary = len(codes) == 2
    scores = np.arange(2) if is_binary else codes - codes[0]
    total, squares = scores @ both, scores**2 @ both
    gap = abs(float((scores @ focal - n * total / (m + n)).sum()))
    variance = (m * n * ((m + n) * squares - total**2) / ((m + n) ** 2 * (m + n - 1))).sum()
    return float(ratio((gap - 0.5 * (is_binary and gap >= 0.5)) ** 2, variance))


def _classes(delta: Array, errors: Array, p: Array) -> Array:
    size = np.abs(delta)
    is_large = (size >= _LARGE) & (size - _MODERATE > -ndtri(_LEVEL) * errors)
    return np.select([(p >= _LEVEL) | (size < _MODERATE), is_large, np.isfinite(size)], ["A", "C", "B"], "")


def mantel_haenszel_of(
    responses: Responses, reference: str | None = None, focal: str | None = None
) -> MantelHaenszel:
    """The columns of `mantel_haenszel` as arrays, and the two groups that they compare."""
    if (groups := responses.groups) is None:
        raise InputError('Mantel-Haenszel compares groups. Name their column: read_responses(…, group="…").')
    names = _compared(groups, reference, focal)
    in_reference, in_focal = (groups.members == list(groups.names).index(name) for name in names)
    persons, found = (
        (in_reference | in_focal) & responses.answered,
        np.full((3, len(responses.items)), np.nan),
    )
    if persons.any():
        cells, codes = 2 * _strata(responses, persons) + in_focal[persons], np.array(responses.codes, float)
        width = 2 * (int(cells.max()) // 2 + 1)
        for i, used in enumerate(responses.counts > 0):
            places = (responses.answers[:, i][persons].astype(int) + 1) * width + cells
            table = np.bincount(places, minlength=(len(codes) + 1) * width).reshape(len(codes) + 1, -1, 2)
            table = table[1:][used]
            first, second = table[:, table.any(axis=0).all(axis=1)].transpose(2, 0, 1).astype(float)
            if used.sum() > 1:
                found[:, i] = *_odds_ratio(first, second), _chi_square(first, second, codes[used])
    odds, errors, statistics = found
    with np.errstate(divide="ignore"):
        delta = -_DELTA_PER_LOGIT * np.log(odds)
    p, errors = np.where(np.isnan(odds), np.nan, chdtrc(1, statistics)), _DELTA_PER_LOGIT * errors
    columns = {
        "odds_ratio": odds,
        "delta": delta,
        "p": p,
        "ets": _classes(delta, errors, p),
        "se_delta": errors,
    }
    return MantelHaenszel(*names, columns)


def mantel_haenszel(
    responses: Responses, reference: str | None = None, focal: str | None = None
) -> "pd.DataFrame":
    """A row for each item: `odds_ratio`, `delta`, `p`, the class `ets` and `se_delta`, between two groups.

    The `reference` group is by default the largest, and the `focal` one must be named if there are more than
    two. The table's `attrs` name both. Persons are matched on their sum of all the items.

    At each sum, let A and B be the reference group's right and wrong answers, C and D the focal group's, and
    N all four. The odds ratio is Σ (A D / N) / Σ (B C / N), and delta = −2.35 × its logarithm, so an item
    with a delta below 0 is harder for the focal group. Ratings get Liu and Agresti's ratio and Mantel's test.

    The class is "A" if |delta| < 1 or p ≥ 0.05. It is "C" if |delta| ≥ 1.5 and is above 1 at that level, and
    otherwise "B". It is "" where it takes a standard error that does not exist.

    Holland, P. W., & Thayer, D. T. (1988). Differential item performance and the Mantel-Haenszel procedure.
    In H. Wainer & H. I. Braun (Eds.), Test validity. Erlbaum.
    Liu, I-M., & Agresti, A. (1996). Mantel-Haenszel-type inference for cumulative odds ratios with a
    stratified ordinal response. Biometrics, 52, 1223–1234.

    >>> rows = [[1, 0, "x"]] * 40 + [[0, 1, "x"]] * 20 + [[1, 0, "y"]] * 10 + [[0, 1, "y"]] * 30
    >>> responses = read_responses(pd.DataFrame(rows, columns=["q1", "q2", "site"]), group="site")
    >>> found = stats.mantel_haenszel(responses)
    >>> found.attrs, round(float(found.loc["q1", "odds_ratio"]), 2), found.loc["q1", "ets"]
    ({'reference': 'x', 'focal': 'y'}, 6.0, 'C')
    """
    found = mantel_haenszel_of(responses, reference, focal)
    table = frame_of(found.columns, responses.items)
    table.attrs = {"reference": found.reference, "focal": found.focal}
    return table
