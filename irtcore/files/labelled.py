"""The files of SPSS and Stata, whose codes have labels. Their library is slow to import."""

import io
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..columns import check_size
from ..limits import MOST_CELLS, MOST_PERSONS
from .workbooks import opening

if TYPE_CHECKING:
    import pandas as pd
    from pyreadstat import metadata_container

_SPSS = b"$FL2", b"$FL3"
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_STATA_BEFORE_14 = re.compile(rb"<stata_dta><header><release>117|[\x68-\x73]")
_CLOCKS = {
    r"%-?t?d": ("1960-01-01", 86_400, slice(None, -9)),
    r"%-?t[cC]": ("1960-01-01", 0.001, slice(None)),
    r"[AEJS]?DATE(?!TIME)": ("1582-10-14", 1, slice(None, -9)),
    r"DATETIME|YMDHMS": ("1582-10-14", 1, slice(None)),
    r"D?TIME": ("1582-10-14", 1, slice(-8, None)),
}
"""By a column's format: the day that it counts from, the seconds in its unit, and the part that is shown."""


class LabelledTable(NamedTuple):
    frame: "pd.DataFrame"
    labels: Mapping[str, Mapping[float, str]]
    declared_missing: Mapping[str, Array]
    """By column, which rows held a code that the file declares as missing. The frame is empty there."""


def is_labelled(content: bytes) -> bool:
    return content.startswith(_SPSS) or bool(_STATA.match(content))


def _declared_missing(frame: "pd.DataFrame", about: "metadata_container") -> dict[str, Array]:
    """SPSS declares ranges of codes. Stata has the codes .a to .z."""
    found = {title: frame[title].isin(codes).to_numpy() for title, codes in about.missing_user_values.items()}
    for title, ranges in about.missing_ranges.items():
        ends = [(x["lo"], x["hi"]) if isinstance(x, dict) else (x, x) for x in ranges]
        found[title] = np.any([frame[title].between(low, high) for low, high in ends], axis=0)
    return found


def _write_dates(frame: "pd.DataFrame", formats: Mapping[str, str | None]) -> None:
    """The library would refuse the whole file for one date past the year 9999."""
    for title, written in formats.items():
        for pattern, (start, unit, shown) in _CLOCKS.items():
            if re.match(pattern, written or ""):
                counts = frame[title].dropna().unique()
                seconds = (np.asarray(counts, float) * unit).clip(-1e15, 1e15).astype("timedelta64[s]")
                texts = np.datetime_as_string(np.datetime64(start) + seconds).tolist()
                dates = (text.replace("T", " ")[shown] for text in texts)
                frame[title] = frame[title].map(dict(zip(counts, dates, strict=True)))


def _table(read: Callable[..., tuple[Any, "metadata_container"]], content: bytes) -> LabelledTable:
    about = read(io.BytesIO(content), metadataonly=True)[1]
    width = about.number_columns or 1
    check_size(about.number_rows or 0, width)
    # Not every file states its length.
    frame, about = read(io.BytesIO(content), row_limit=min(MOST_PERSONS, MOST_CELLS // width) + 1)
    declared = _declared_missing(frame, about)
    for title, rows in declared.items():
        frame[title] = frame[title].mask(rows)
    _write_dates(frame, about.original_variable_types)
    labels = {
        title: {float(code): str(label) for code, label in own.items() if not isinstance(code, str)}
        for title, own in about.variable_value_labels.items()
    }
    return LabelledTable(frame, labels, declared)


def labelled_table(content: bytes, encoding: str | None) -> LabelledTable | None:
    """The table of an SPSS or Stata file. None if it is neither."""
    if not is_labelled(content):
        return None
    import pyreadstat

    reader = pyreadstat.read_sav if content.startswith(_SPSS) else pyreadstat.read_dta
    read = partial(reader, user_missing=True, disable_datetime_conversion=True)
    with opening("SPSS or Stata file in this encoding"):
        # These versions name no encoding. R's haven writes them in UTF-8, and Stata in Windows-1252.
        if not encoding and _STATA_BEFORE_14.match(content):
            with suppress(UnicodeDecodeError, pyreadstat.ReadstatError):
                return _table(partial(read, encoding="utf-8"), content)
        return _table(partial(read, encoding=encoding or None), content)
