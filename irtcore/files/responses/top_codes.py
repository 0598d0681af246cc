"""Whether 8 and 9 are the top of a scale, or the codes for no answer that often follow a shorter one."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...arrays import Array, some_rows
from ...columns import Column
from ...limits import MOST_CATEGORIES

_ROWS_SAMPLED = 2000
_STANDARD_ERRORS = 3
_LEAST_LEAD = 0.3
"""Unless those who gave 7 lead by this many points, a liking for extreme answers can outweigh the trait."""


def _predictions(answers: Array) -> Array:
    """For each cell, how high the person's other answers lead one to expect it.

    Answers count as 3 to 7 at most, so that neither the codes in doubt nor a liking for extremes weighs much.
    Items count by their covariance with it, so reversed items and other scales do no harm.
    """
    known = (answers >= 0) & (answers <= 9)
    given = np.where(known, answers, 0).clip(3, 7)
    apart = (given - given.sum(axis=0) / known.sum(axis=0).clip(1)) * known
    products = apart.T @ apart
    np.fill_diagonal(products, 0)
    # Without the person's own share in the covariances, which would make her answer predict itself.
    own = apart * ((apart**2).sum(axis=1, keepdims=True) - apart**2)
    weights = known @ np.abs(products)
    return np.divide(apart @ products - own, weights, out=np.full(answers.shape, np.nan), where=weights > 0)


def _excess(predictions: Array, cells: Array, level: float) -> float:
    """The standard errors by which these cells' predictions exceed a level. Each person counts once."""
    by_person = np.where(cells & ~np.isnan(predictions), predictions - level, 0).sum(axis=1)
    return float(by_person.sum() / max(np.linalg.norm(by_person), 1e-9))


def out_of_line(columns: Sequence[Column]) -> list[int]:
    """Which of 8 and 9 were given by ordinary persons, clearly below those who gave 7."""
    few = [x for x in columns if len(x.texts) <= MOST_CATEGORIES and (5 in x.values or 7 in x.values)]
    if not all(any(code in column.values for column in few) for code in (8, 9)):
        return []
    rows = some_rows(len(few[0].cells), _ROWS_SAMPLED)
    answers = np.column_stack([column.values[column.cells[rows]] for column in few])
    predictions = _predictions(answers)
    sevens = (answers == 7) & (answers == 9).any(axis=0) & ~np.isnan(predictions)
    if _excess(predictions, sevens, 0) < _STANDARD_ERRORS:
        return []
    level = predictions[sevens].mean()
    if level < _LEAST_LEAD:
        return []
    return [
        code
        for code in (8, 9)
        if _excess(predictions, answers == code, level) < -_STANDARD_ERRORS
        and _excess(predictions, answers == code, level / 3) < 0
    ]


def top_of_the_scale(counts: Mapping[int, int], strays: Collection[int]) -> int:
    """7, 8 or 9, for codes that run up to 9 without a gap. `strays` are those that are out of line.

    A sudden drop after 7, which 9 does not continue, ends the scale too.
    """
    six, seven, eight, nine = (counts.get(code, 0) for code in range(6, 10))
    drops = seven >= 30 and 3 * eight * max(six, seven) < seven * min(six, seven) and 3 * nine > eight
    return 7 if drops or 8 in strays else 8 if 9 in strays else 9
