"""Winsteps: an IFILE, with its SFILE for rating items, or an ISFILE."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ..errors import InputError
from ..numerals import as_number, quoted, some, they_were
from ..reading import Reading
from .cells import Row, Sheet
from .entries import Entry, cell_number, centred, check_count
from .table import Record, find_header, key_of

_NO_MEASURE = 9999
_WITHOUT_ESTIMATE = (-2, -3, -4, -5)
_WIDEST_IN_LOGITS = 20


class Scale(NamedTuple):
    codes: list[str]
    steps: list[float]


def _header(sheet: Sheet) -> Row | None:
    header = find_header(sheet, lambda keys: {"entry", "measure"} <= keys and "a" not in keys)
    if header and any(
        re.match(r"; ?PERSON\b", " ".join(row.cells)) for row in sheet.head if row.number < header.number
    ):
        raise InputError("This Winsteps file holds persons (PFILE). Open the IFILE, which holds the items.")
    return header


def _records(sheet: Sheet, header: Row, reading: Reading) -> list[Record]:
    titles = (
        re.findall(r"(?i)at cat\b|\S+", " ".join(header.cells).lstrip("; "))
        if sheet.is_console
        else header.cells
    )
    keys = list(map(key_of, titles))
    # An ISFILE repeats its titles for each step.
    keys = [
        f"{key}{keys[: index + 1].count(key)}"
        if keys.count(key) > 1 or ("stru" in keys and key in ("cat", "stru", "measure"))
        else key
        for index, key in enumerate(keys)
    ]
    records, left_out = [], []
    for number, cells in sheet.clean_rows(header.number):
        cells = (
            " ".join(cells).lstrip("; ").split() if sheet.is_console else [cells[0].lstrip("; "), *cells[1:]]
        )
        if len(cells) < 2 or not cells[0].isdecimal():
            if cells and any(as_number(cell) is not None for cell in cells[1:2]):
                raise InputError(f"Row {number} does not start with an item's entry number.")
            continue
        row = dict(zip(keys, [*cells[: len(keys) - 1], " ".join(cells[len(keys) - 1 :])], strict=False))
        record = Record(
            row.get("name") or f"Item {row['entry']}",
            f"Row {number}",
            row,
            dict(zip(keys, titles, strict=True)),
        )
        status = next((record.number(key) for key in ("st", "stat", "status") if key in row), 1)
        # These two codes have also stood for anchored items, which have answers.
        is_deselected = status in (3, -6) and not record.number("count", 0)
        if status in _WITHOUT_ESTIMATE or is_deselected or record.number("measure", 0) == _NO_MEASURE:
            left_out.append(record.name)
        else:
            records.append(record)
        check_count(len(records))
    # Labels are cut short in these files, so they may repeat.
    uses = Counter(record.name for record in records)
    records = [r._replace(name=f"{r.name} ({r.cells['entry']})") if uses[r.name] > 1 else r for r in records]
    if left_out:
        reading.caution(f"Winsteps has no measure for {some(left_out)}, so {they_were(left_out)} left out.")
    return records


def _structure_entry(record: Record, names: dict[str, str]) -> Entry:
    most = int(record.number("max"))
    used = [k for k in range(1, min(most, len(record.titles)) + 1) if record.number(f"stru{k}", 0) > 0]
    if not used:
        raise InputError(f"{record.where} has no steps.")
    labels = [record.cells.get(f"cat{k + 1}", "") for k in [0, *used]]
    boundaries = [record.number(f"measure{k}") for k in used]
    return Entry(
        names.get(record.cells["entry"], record.name), record.where, centred(boundaries), labels=labels
    )


def _scales(sheet: Sheet) -> dict[str, Scale] | None:
    """An SFILE's scales by item number, or under "" if all items share one. None if this is no SFILE."""
    scales: dict[str, Scale] = {}
    for number, cells in sheet.clean_rows():
        values = " ".join(cells).partition(";")[0].split()
        if not values or (not scales and as_number(values[0]) is None):
            continue
        where = f"Row {number} of {quoted(sheet.file)}"
        if len(values) not in (2, 3) or not all(map(str.isdecimal, values[:-1])):
            if not scales:
                return None
            raise InputError(f"{where} is not a category and its threshold.")
        scale = scales.setdefault(values[0] if len(values) == 3 else "", Scale([], []))
        threshold = cell_number(values[-1], where, "threshold")
        if scale.codes and int(values[-2][:9]) <= int(scale.codes[-1][:9]):
            raise InputError(
                f"{where} starts another scale without an item number. Write the SFILE with SAITEM=Yes."
            )
        if scale.codes:
            scale.steps.append(threshold)
        elif threshold:
            raise InputError(f"{where} starts a scale, so its threshold should be the placeholder 0.")
        scale.codes.append(values[-2])
        check_count(len(scales))
    return scales if scales and all(scale.steps for scale in scales.values()) else None


def _must_be_rated(record: Record) -> bool:
    """A right-or-wrong item scores at most 1 a person, and has at most a quarter of a unit of information
    from each.
    """
    count = record.number("count")
    error = next((record.number(key) for key in ("modlse", "error") if key in record.cells), 9)
    return record.number("score") > count or (error + 0.005) ** 2 * count < 4


def _measure_entries(
    records: list[Record], scales: dict[str, Scale] | None, reading: Reading
) -> Iterator[Entry]:
    if scales is None:
        can_tell = all({"count", "score"} <= set(record.cells) for record in records)
        if can_tell and any(map(_must_be_rated, records)):
            raise InputError(
                "This Winsteps IFILE has rating items, and an IFILE holds no thresholds."
                " Open it together with its SFILE, or open the ISFILE."
            )
        question = "An IFILE holds no thresholds. If the items are ratings, open it together with its SFILE."
        if not can_tell:
            reading.choose("model", {"rasch": "all the items are right or wrong"}, question)
        reading.note(
            "With no SFILE, and no score or error that only ratings could give, the items are read"
            " as right or wrong."
        )
        scales = {"": Scale([], [0.0])}
    else:
        reading.note(
            "Boundary k is MEASURE + threshold k of the SFILE. The first 0 of each scale is a placeholder."
        )

    def group_of(record: Record) -> str:
        return record.cells.get("g") or record.cells.get("grouping") or "0"

    examples = {
        group_of(record): scales[record.cells["entry"]]
        for record in records
        if record.cells["entry"] in scales
    }
    for record in records:
        scale = (
            scales.get(record.cells["entry"])
            or scales.get("")
            or (examples.get(group_of(record)) if group_of(record) != "0" else None)
        )
        if not scale:
            raise InputError(
                f"The SFILE has no thresholds for item {record.cells['entry']}, {quoted(record.name)}."
            )
        yield Entry(
            record.name,
            record.where,
            {"b": record.number("measure"), "steps": scale.steps},
            labels=scale.codes,
        )


def winsteps(files: Sequence[list[Sheet]], reading: Reading) -> list[Entry] | None:
    """Takes all the files at once, since this is the one layout that comes in two."""
    tables, scales = {}, []
    for sheets in files:
        if found := next(((sheet, header) for sheet in sheets if (header := _header(sheet))), None):
            tables["ISFILE" if "stru" in map(key_of, found[1].cells) else "IFILE"] = _records(*found, reading)
        elif len(files) > 1:
            scales += [scale for sheet in sheets if (scale := _scales(sheet))][:1]
    if not tables:
        return None
    if len(tables) + len(scales) != len(files) or len(files) > 2:
        raise InputError(
            "Open one Winsteps IFILE with one SFILE or ISFILE. Another of these files is neither."
        )
    reading.program = f"Winsteps, {' and '.join([*tables, *['SFILE'] * len(scales)])}"
    if "ISFILE" in tables:
        reading.note(
            "Each MEASURE is a boundary between neighbouring categories, with the item's difficulty"
            " already added."
        )
        names = {record.cells["entry"]: record.name for record in tables.get("IFILE", [])}
        entries = [_structure_entry(record, names) for record in tables["ISFILE"]]
    else:
        entries = list(_measure_entries(tables["IFILE"], scales[0] if scales else None, reading))
    measures = [entry.arguments["b"] for entry in entries] or [0]
    if max(map(abs, measures)) > _WIDEST_IN_LOGITS or abs(fmean(measures)) > _WIDEST_IN_LOGITS / 3:
        raise InputError(
            "These measures are in user units (UMEAN, USCALE), which the file does not record."
            " Write it again in logits."
        )
    return entries
