"""Tell items from IDs and background columns, and answers from stray codes."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from ..columns import Column
from ..limits import MOST_CATEGORIES
from .response_columns import ID_TITLE
from .table import key_of

_BACKGROUND = re.compile(
    "age|sex|gender|male|female|group|grade|class|school|year|country|region|education|income|condition|treatment"
    "|cohort|wave|booklet|form|weight|total|sum|score|alter|geschlecht|summe|edad|sexo|sexe|leeftijd|geslacht"
)
_ROWS_SAMPLED = 500


def is_id(column: Column, is_first: bool) -> bool:
    key, persons = key_of(column.title), len(column.cells)
    if not column.filled or (len(column.tally) < min(persons, 8) and np.inf not in column.tally):
        return False
    different = len(column.used)
    if ID_TITLE.fullmatch(key) and (key or is_first):
        return 2 * different > persons
    could_be = np.inf in column.tally or not column.not_whole
    return could_be and different == persons > 2


def usual_codes(columns: list[Column]) -> list[float]:
    """The codes that at least half of the columns use."""
    uses = Counter(
        code for column in columns if len(column.tally) <= MOST_CATEGORIES for code in column.tally
    )
    return sorted(code for code, times in uses.items() if 2 * times >= len(columns)) or sorted(uses) or [0]


def _has_background_title(column: Column) -> bool:
    """A long title is more likely an item's wording, such as "I like my school"."""
    words = re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+", column.title.partition("(")[0])
    is_named = len(words) <= 2 and any(_BACKGROUND.fullmatch(word.lower()) for word in words)
    return is_named or bool(ID_TITLE.fullmatch(key_of(column.title)))


def odd_columns(columns: list[Column]) -> list[Column]:
    usual = usual_codes(columns)
    sample = np.nan_to_num([column.values[column.cells[:_ROWS_SAMPLED]] for column in columns], posinf=0)
    is_plain = [min(column.tally) >= usual[0] and max(column.tally) <= usual[-1] for column in columns]
    sums = sample[is_plain].sum(axis=0)
    titled = list(map(_has_background_title, columns))
    # If most titles sound so, as Score1, Score2, … do, the titles tell nothing.
    titles_tell = 2 * sum(titled) <= len(columns)

    def is_odd(index: int, column: Column) -> bool:
        outside = sum(times for code, times in column.tally.items() if not usual[0] <= code <= usual[-1])
        return bool(
            (titled[index] and titles_tell)
            or len(column.tally) > min(MOST_CATEGORIES, 2 * len(usual) + 4)
            or (2 * outside > column.filled and usual[0] not in column.tally)
            or 4 * column.not_whole > column.filled
            or (len(column.tally) == 2 and len(usual) > 3 and column.filled >= 30)
            or (not is_plain[index] and np.array_equal(sample[index], sums))
        )

    return [column for index, column in enumerate(columns) if is_odd(index, column)]


def stray_codes(totals: Counter[float], usual: list[float]) -> list[float]:
    """Codes cut off from the scale, a 9 at its top, negative codes, and those that are almost never used."""
    codes = sorted(totals)
    runs = [[codes[0]]]
    for low, high in pairwise(codes):
        runs[-1].append(high) if high == low + 1 else runs.append([high])
    scale = max(runs, key=lambda run: (len(run) > 1, sum(totals[code] for code in run)))
    for run in runs:
        # One unused code between two parts of a scale, as in 1, 2, 4, 5.
        if len(run) > 1 and run[-1] != 9 and 2 in (run[0] - scale[-1], scale[0] - run[-1]):
            scale = sorted(scale + run)
    if scale[-1] == 9 and len(scale) > 4:
        scale = scale[: -2 if 2 * totals[8] < totals[7] else -1]
    negatives = sum(times for code, times in totals.items() if code < 0)
    is_centred = scale[0] == -scale[-1] < -1 and 5 * negatives > totals.total()
    rare = max(2, totals.total() / 2000)
    return [
        code
        for code in codes
        if code not in scale
        or (code < 0 and not is_centred)
        or (not usual[0] <= code <= usual[-1] and totals[code] <= rare)
    ]
