"""R mirt: coef() in slope-intercept or IRT form, as a table or a list, and mod2values()."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from scipy.special import expit

from ..errors import InputError
from ..items.dichotomizations import DICHOTOMIZATIONS
from ..numerals import as_number, quoted
from .bank_reading import BankReading
from .cells import Sheet
from .entries import (
    SEVERAL_GROUPS,
    Arguments,
    Entry,
    cell_number,
    centred,
    check_count,
    from_intercepts,
    from_scores,
)
from .own_columns import column_of_names, is_code, kept_columns
from .table import NAME, Record, find_header, key_of, listed, read_table

_PARAMETER = re.compile(r"(a|ak|b|c|d)\d{0,2}|g|u")
_FORMS = {
    "c1": r"c\d+",
    "ak0": r"(ak|d)\d+",
    "d0": r"(ak|d)\d+",
    "d1": r"d\d+",
    "b1": r"b\d+|c",
    "b": "b|g|u",
    "d": "d|g|u",
}
"""The parameter that marks each form, and those that it has beside the slopes."""
_CLASSES = {
    "dich": "",
    "nominal": "",
    "gpcm": "adjacent",
    "gpcmirt": "adjacent",
    "rsm": "adjacent",
    "graded": "cumulative",
    "grsmirt": "cumulative",
    "sequential": "sequential",
}
_INTERCEPT = "The file's d is an intercept, not the upper asymptote: b = −d / a. g and u are the asymptotes."


def _entry(record: Record, reading: BankReading, stated: str = "") -> Entry:
    """Which parameters an item has tells its model, as far as anything does."""
    cells, name, where = record.cells, record.name, record.where
    form = next((form for key, form in _FORMS.items() if key in cells), _FORMS["d"])
    if strange := [key for key in cells if not re.fullmatch(rf"a\d*|{form}", key)]:
        title = quoted(record.titles.get(strange[0], strange[0]))
        raise InputError(f"{where} has the parameter {title}, which fits no model that IRT Explorer draws.")
    if "c1" in cells:
        reading.note("a1, a2, … and c1, c2, … are the slopes and intercepts of nominal items.")
        slopes, intercepts = record.paired_series("a", "c")
        return Entry(name, where, {"slopes": slopes, "intercepts": intercepts})
    if len(record.series("a")) > 1:
        raise InputError("This model has several dimensions (slopes a1, a2, …). IRT Explorer draws one.")
    a = record.number("a" if "a" in cells or "a1" not in record.titles else "a1")

    if "ak0" in cells or "d0" in cells:
        reading.note("ak are the scores of the categories, and d0, d1, … their intercepts.")
        scores, intercepts = record.paired_series("ak", "d", 0)
        return Entry(name, where, from_scores(a, scores, intercepts, where))
    if intercepts := record.series("d"):
        reading.note("d1, d2, … are intercepts: boundary k lies at −dk / a.")
        kinds: dict[str, Arguments] = {"cumulative": {}, "sequential": {}}
        return Entry(name, where, from_intercepts(a, intercepts, where), kinds, stated)
    if steps := record.series("b"):
        if "c" not in cells:
            reading.note("b1, b2, … are the boundaries themselves.")
            return Entry(name, where, {"a": a} | centred(steps), {x: {} for x in DICHOTOMIZATIONS}, stated)
        reading.note(
            "Boundary k is bk − c for a rating scale item, and −(bk + c) for a graded one (grsmIRT)."
        )
        c = record.number("c")
        kinds = {"cumulative": centred([-(b + c) for b in steps])}
        if a == 1 or c == 0:
            kinds["adjacent"] = centred([b - c for b in steps])
        elif stated == "adjacent":
            raise InputError(
                f"{where} is a partial credit item with both a slope and a shift c, which is not read."
            )
        return Entry(name, where, {"a": a}, kinds, stated)

    asymptotes = {
        new: record.number(old, None if old in record.titles else fixed)
        for new, old, fixed in [("c", "g", 0), ("d", "u", 1)]
    }
    if "b" in cells or "d" not in record.titles:
        reading.note("g and u are the lower and upper asymptotes.")
        return Entry(name, where, {"a": a, "b": record.number("b")} | asymptotes)
    reading.note(_INTERCEPT)
    return Entry(name, where, from_intercepts(a, [record.number("d")], where) | asymptotes)


def _group_population(group: Record, reading: BankReading) -> None:
    if "cov11" in group.cells:
        reading.set_variance(group.number("mean1", 0), group.number("cov11"))


def printed_population(sheet: Sheet, reading: BankReading) -> None:
    """Read the population that mirt prints.

    Under $means and under $cov comes the factor's name, and then a row that ends in the value.
    """
    found, rows = {}, sheet.clean_rows()
    for row in rows:
        if row.cells[0] in ("$means", "$cov") and len(below := list(islice(rows, 2))) == 2:
            found[row.cells[0]] = cell_number(below[1].cells[-1], f"Row {below[1].number}", row.cells[0])
    reading.set_variance(found.get("$means", 0), found.get("$cov", 1))


def coef_table(sheet: Sheet, reading: BankReading) -> Iterator[Entry] | None:
    def parameters(keys: Iterable[str]) -> dict[str, str]:
        """write.csv(coef(...)) prefixes the items' columns, and adds the mean and variance of θ."""
        prefixed = {key.removeprefix("items"): key for key in keys if re.fullmatch(r"items.+", key)}
        return prefixed or {
            key: key for key in keys if key not in ("", "item", NAME, "x") and "untitled" not in key
        }

    def is_mirt(keys: set[str]) -> bool:
        own = set(parameters(keys))
        if "model" in own or ("b" in own and own & {"c", "d"}):
            return False
        is_irt_form = {"a", "g", "u"} <= own and all(map(_PARAMETER.fullmatch, own))
        return own > {"a1"} or is_irt_form or {"itemsa", "itemsb1"} <= keys

    if not (header := find_header(sheet, is_mirt)):
        return None
    table = read_table(sheet, header, reading)
    reading.program, reading.is_table = "mirt, coef()", True
    if sheet.is_console:
        printed_population(sheet, reading)
    elif "means" in (keys := list(table.titles))[:-1] and table.records:
        first = table.records[0]
        reading.set_variance(first.number("means"), first.number(keys[keys.index("means") + 1]))
    own = parameters(table.titles)
    others = [
        own.pop(new)
        for new, old in list(own.items())
        if not _PARAMETER.fullmatch(new)
        and (is_code(new) or all(as_number(cell) is None for cell in table.filled(old)))
    ]
    named = column_of_names(table, others)
    kept = {key: table.titles[key] for key in (NAME, *others) if key in table.titles and key != named}
    reading.keep(kept_columns(table, kept, False))
    titles = {new: table.titles[old] for new, old in own.items()}
    rows = ({new: r.cells[old] for new, old in own.items() if old in r.cells} for r in table.records)
    return (
        _entry(Record(name, record.where, cells, titles), reading)
        for name, record, cells in zip(table.as_written(named), table.records, rows, strict=True)
    )


def coef_list(sheet: Sheet, reading: BankReading) -> Iterator[Entry] | None:
    if not sheet.is_console or not any(row.cells[0].lower() == "par" for row in sheet.head):
        return None
    reading.program = "mirt, coef()"
    records = listed(sheet, label="par").records
    for record in records:
        if record.name.lower() == "grouppars":
            _group_population(record, reading)
        for key in record.cells.keys() & {"logitg", "logitu"}:  # As printSE = TRUE gives them.
            record.cells[key[-1]] = repr(float(expit(record.number(key))))
            del record.cells[key]
    return (_entry(record, reading) for record in records if record.name.lower() != "grouppars")


def mod2values(sheet: Sheet, reading: BankReading) -> Iterator[Entry] | None:
    needed = ("item", "class", "name", "value")
    if not (header := find_header(sheet, lambda keys: set(needed) <= keys)):
        return None
    reading.program = "mirt, mod2values()"
    keys, groups = list(map(key_of, header.cells)), set()
    group = Record("", "The group", {}, {})
    records: dict[str, tuple[Record, str]] = {}
    for number, cells in sheet.clean_rows(header.number):
        if sheet.is_console and not cells[0].isdecimal():
            break  # The columns that wrap below hold bounds and priors.
        row = dict(zip(keys, cells[1:] if keys[0] and len(cells) > len(keys) else cells, strict=False))
        item, kind, parameter, value = (row.get(key, "") for key in needed)
        groups.add(row.get("group"))
        if key_of(kind) in ("grouppars", "class"):
            group.cells[key_of(parameter)] = value
            continue
        if len(groups - {"group"}) > 1:
            raise InputError(SEVERAL_GROUPS)
        if key_of(kind) not in _CLASSES:
            raise InputError(
                f"Row {number} is of the class {quoted(kind)}, which IRT Explorer does not draw."
            )
        record, _ = records.setdefault(item, (Record(item, f"Row {number}", {}, {}), _CLASSES[key_of(kind)]))
        if key_of(parameter) in record.cells:
            raise InputError(f"Row {number} gives {quoted(parameter)} of {quoted(item)} a second time.")
        cell_number(value, f"Row {number}", "value")
        record.cells[key_of(parameter)] = value
        record.titles[key_of(parameter)] = parameter
        check_count(len(records))
    _group_population(group, reading)
    return (_entry(record, reading, stated) for record, stated in records.values())
