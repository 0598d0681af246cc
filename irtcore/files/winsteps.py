"""Winsteps: an IFILE, with its SFILE for rating items, or an ISFILE."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf
from statistics import fmean, median
from typing import NamedTuple

from ..errors import InputError
from ..items.item import Item
from ..numerals import as_number, quoted, some, they_were
from ..reading import Reading
from .cells import Row, Sheet
from .entries import Entry, cell_number, centred, check_count
from .table import Record, find_header, key_of

_NO_MEASURE = 9999
_WITHOUT_ESTIMATE = (-2, -3, -4, -5)
_WIDEST_IN_LOGITS = 20
_LARGEST_UNIT = 3
_ROUNDING = 0.005
_CHECKED = 200


class Scale(NamedTuple):
    codes: list[str]
    steps: list[float]


def _is_header(keys: set[str]) -> bool:
    return {"entry", "measure"} <= keys and "a" not in keys


def _first(record: Record, *keys: str, default: float = 0) -> float:
    """Versions of Winsteps differ in their titles."""
    return next((record.number(key) for key in keys if key in record.cells), default)


def _refuse_persons(sheet: Sheet, header: Row, keys: list[str], reading: Reading) -> None:
    """A PFILE has an IFILE's columns, except the grouping. Its title is the user's own word for persons."""
    title = " ".join(sheet.head[0].cells).lstrip("; ").lower() if sheet.head[0] != header else ""
    problem = "This Winsteps file seems to hold persons (PFILE). Open the IFILE, which holds the items."
    if re.match(r"person\b", title):
        raise InputError(problem)
    if "inmsq" in keys and not {"g", "grouping"} & set(keys) and not title.startswith("item"):
        reading.choose("look_alikes", {"parameters": "these are items all the same"}, problem)


def _records(sheet: Sheet, header: Row, reading: Reading) -> list[Record]:
    line = " ".join(header.cells).lstrip("; ")
    titles = re.findall(r"(?i)at cat\b|\S+", line) if sheet.is_console else header.cells
    keys = list(map(key_of, titles))
    _refuse_persons(sheet, header, keys, reading)
    # An ISFILE repeats its titles for each step.
    repeated = {key for key in keys if keys.count(key) > 1 or ("stru" in keys and key in ("stru", "measure"))}
    keys = [f"{key}{keys[: i + 1].count(key)}" if key in repeated else key for i, key in enumerate(keys)]
    records, left_out, titled = [], [], dict(zip(keys, titles, strict=True))
    for number, cells in sheet.clean_rows(header.number):
        cells = [cells[0].lstrip("; "), *cells[1:]]  # A semicolon marks an extreme or deleted item.
        cells = " ".join(cells).split() if sheet.is_console else cells
        if len(cells) < 2 or not cells[0].isdecimal():
            if any(as_number(cell) is not None for cell in cells[1:2]):
                raise InputError(f"Row {number} does not start with an item's entry number.")
            continue
        row = dict(zip(keys, [*cells[: len(keys) - 1], " ".join(cells[len(keys) - 1 :])], strict=False))
        record = Record(row.get("name") or f"Item {row['entry']}", f"Row {number}", row, titled)
        status = _first(record, "st", "stat", "status", default=1)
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
    name = names.get(record.cells["entry"], record.name)
    return Entry(name, record.where, centred(boundaries), labels=labels)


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
            raise InputError(f"{where} starts a scale with no item number. Write the SFILE with SAITEM=Yes.")
        if scale.codes:
            scale.steps.append(threshold)
        elif threshold:
            raise InputError(f"{where} starts a scale, so its threshold should be the placeholder 0.")
        scale.codes.append(values[-2])
        check_count(len(scales))
    return scales if scales and all(scale.steps for scale in scales.values()) else None


def _is_too_informative(record: Record, p: float) -> bool:
    """Whether an item tells more than a right-or-wrong one can, which is p (1 − p) for each person."""
    error = _first(record, "modlse", "error", default=9) + _ROUNDING
    return 0 < error**2 * record.number("count") * p * (1 - p) < 1


def _must_be_rated(record: Record) -> bool:
    return record.number("score") > record.number("count") or _is_too_informative(record, 0.5)


def _may_be_rated(record: Record) -> bool:
    """Whether an item may have more than two categories.

    Its own share of right answers sets the limit, unless it is anchored, extreme or corrected for bias.
    """
    p = record.number("score") / (record.number("count") or 1)
    return _first(record, "st", "status") == 1 and _is_too_informative(record, p)


def _measure_entries(
    records: list[Record], scales: dict[str, Scale] | None, reading: Reading
) -> Iterator[Entry]:
    if scales is None:
        question = "An IFILE holds no thresholds. For ratings, open it together with its SFILE."
        can_tell = all({"count", "score"} <= set(record.cells) for record in records)
        if can_tell and any(map(_must_be_rated, records)):
            raise InputError(f"Some of these items are ratings. {question}")
        if not can_tell or any(map(_may_be_rated, records)):
            reading.choose("model", {"rasch": "all the items are right or wrong"}, question)
        reading.note("With no SFILE, and no sign of ratings, the items are read as right or wrong.")
        scales = {"": Scale([], [0.0])}
    else:
        reading.note("Boundary k is MEASURE + threshold k of the SFILE. Each first 0 is a placeholder.")

    def group_of(record: Record) -> str:
        return record.cells.get("g") or record.cells.get("grouping") or "0"

    examples = {group_of(r): scales[r.cells["entry"]] for r in records if r.cells["entry"] in scales}
    examples.pop("0", None)  # In that group, each item has a scale of its own.
    for record in records:
        item = f"item {record.cells['entry']}, {quoted(record.name)}"
        scale = scales.get(record.cells["entry"]) or scales.get("") or examples.get(group_of(record))
        if not scale:
            raise InputError(f"The SFILE has no thresholds for {item}.")
        codes, steps = scale
        if codes and _first(record, "score") > int(codes[-1][:9]) * _first(record, "count", default=inf):
            raise InputError(f"The SFILE has too few categories for the score of {item}. Use the same run's.")
        if len(steps) > 1 and (record.cells.get("m") or record.cells.get("model")) in ("S", "F", "C"):
            raise InputError(f"Only Winsteps's usual model, MODELS=R, is read. It is not that of {item}.")
        yield Entry(record.name, record.where, {"b": record.number("measure"), "steps": steps}, labels=codes)


def _refuse_user_units(records: list[Record], entries: list[Entry]) -> None:
    """Refuse measures that are not in logits.

    In logits, error² × COUNT × RMSR² is the infit, or a little more if COUNT includes extreme persons.
    """
    units = [
        ((error - _ROUNDING) * _first(r, "rmsr")) ** 2 * _first(r, "count") / infit
        for r in records
        if (error := _first(r, "modlse", "error")) and (infit := _first(r, "inmsq"))
    ]
    measures = [entry.arguments["b"] for entry in entries] or [0]
    is_far = max(map(abs, measures)) > _WIDEST_IN_LOGITS or abs(fmean(measures)) > _WIDEST_IN_LOGITS / 3
    if is_far or median(units or [1]) > _LARGEST_UNIT**2:
        raise InputError("These measures are in user units (UMEAN, USCALE). Write the file again in logits.")


def _refuse_other_curves(record: Record, entry: Entry) -> None:
    """An ISFILE says where the expected score is ¼, which tests both the units and the model."""
    if (
        "bot25" in record.cells
        and abs(Item(**entry.arguments).expected(record.number("bot25")) - 0.25) > 0.02
    ):
        raise InputError(
            f"{record.where}: BOT+.25 does not fit the thresholds. Write the ISFILE again in logits"
            " (no USCALE), and with the usual model, MODELS=R."
        )


def winsteps(files: Sequence[list[Sheet]], reading: Reading) -> list[Entry] | None:
    """Takes all the files at once, since this is the one layout that comes in two."""
    tables, scales = {}, list[dict[str, Scale]]()
    for sheets in files:
        headers = ((sheet, find_header(sheet, _is_header)) for sheet in sheets)
        if found := next(((sheet, header) for sheet, header in headers if header), None):
            tables["ISFILE" if "stru" in map(key_of, found[1].cells) else "IFILE"] = _records(*found, reading)
        elif len(files) > 1:  # A semicolon is more likely to start a comment than to end a cell.
            scales += islice(filter(None, map(_scales, sorted(sheets, key=lambda x: x.separator == ";"))), 1)
    if not tables:
        return None
    if len(tables) + len(scales) != len(files) or len(files) > 2:
        raise InputError("Open one Winsteps IFILE with one SFILE or ISFILE. One of these files is neither.")
    reading.program = f"Winsteps, {' and '.join([*tables, *['SFILE'] * len(scales)])}"
    if "ISFILE" in tables:
        reading.note("Each MEASURE is a boundary between two categories, with the item's difficulty added.")
        names = {record.cells["entry"]: record.name for record in tables.get("IFILE", [])}
        entries = [_structure_entry(record, names) for record in tables["ISFILE"]]
        for record, entry in islice(zip(tables["ISFILE"], entries, strict=True), _CHECKED):
            _refuse_other_curves(record, entry)
    else:
        entries = list(_measure_entries(tables["IFILE"], scales[0] if scales else None, reading))
    _refuse_user_units(tables.get("IFILE", []), entries)
    return entries
