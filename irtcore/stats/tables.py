"""Columns of arrays as DataFrames, for the callers that ask for one."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..arrays import Array

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Array]


def frame_of(
    columns: Mapping[str, Array], rows: "Sequence[str] | Array", title: str = "item"
) -> "pd.DataFrame":
    """The `columns`, under an index of `rows` that has this `title`."""
    import pandas as pd  # Slow to import, and only tables need it.

    return pd.DataFrame(columns, pd.Index(rows, name=title))
