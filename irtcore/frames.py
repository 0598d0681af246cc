"""pandas DataFrames as cells, so that they are read by the same rules as files."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeGuard

import numpy as np

from .arrays import Array
from .columns import Column, check_size
from .texts import clean

if TYPE_CHECKING:
    import pandas as pd

_FLOATS = (float, np.floating)


def is_frame(value: object) -> TypeGuard["pd.DataFrame"]:
    """Whoever holds a DataFrame has imported pandas, so this need not."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def text_of(value: object) -> str:
    if isinstance(value, _FLOATS):
        return str(value).removesuffix(".0")
    # A tuple holds the levels of a MultiIndex.
    return " ".join(map(text_of, value)) if isinstance(value, tuple) else str(value)


def title_of(written: object) -> str:
    """pandas makes up a title for a column that had none in its file."""
    return re.sub(r"^Unnamed: \d+$", "", clean(text_of(written)))


def titles_of_frame(frame: "pd.DataFrame") -> list[str]:
    return list(map(title_of, frame.columns))


def index_has_names(index: "pd.Index") -> bool:
    """Whole numbers without a title only count the rows."""
    return index.name is not None or index.dtype.kind not in "iu"


def _distinct(values: "pd.Series | pd.Index") -> tuple[Array, list[str]]:
    """Each value's place in a list of texts. The first text is the empty one, for what is missing."""
    try:
        places, distinct = values.factorize()
    except TypeError:  # Cells that hold lists.
        places, distinct = values.map(text_of, na_action="ignore").factorize()
    return (places + 1).astype(np.min_scalar_type(len(distinct))), ["", *map(text_of, np.asarray(distinct))]


def texts_of(values: "pd.Series | pd.Index") -> list[str]:
    places, texts = _distinct(values)
    return [texts[place] for place in places.tolist()]


def rows_of_frame(frame: "pd.DataFrame") -> Iterator[list[str]]:
    """The header and the rows, as a file would hold them."""
    titles, columns = titles_of_frame(frame), [texts_of(values) for _, values in frame.items()]
    if index_has_names(frame.index):
        levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        titles[:0] = ["" if level.name is None else text_of(level.name) for level in levels]
        columns[:0] = map(texts_of, levels)
    yield titles
    yield from map(list, zip(*columns, strict=True))


def columns_of_frame(frame: "pd.DataFrame", positions: Iterable[int]) -> list[Column]:
    """Some of a frame's columns. Messages name a row by its label in the index."""
    titles, labels, columns, different = titles_of_frame(frame), frame.index.to_numpy(), list[Column](), 0
    for position in positions:
        places, texts = _distinct(frame.iloc[:, position])
        different += len(texts)
        check_size(len(frame), len(columns) + 1, different)
        columns.append(Column.of_distinct(titles[position], places, texts, labels))
    return columns
