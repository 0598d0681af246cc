"""R TAM's item_irt, and eRm's thresholds()."""

import re
from collections.abc import Iterator

from ..errors import InputError
from ..reading import Reading
from .cells import Sheet
from .entries import Entry, centred
from .table import find_header, read_table


def tam(sheet: Sheet, reading: Reading) -> Iterator[Entry] | None:
    if find_header(sheet, lambda keys: {"xsi", "sexsi"} <= keys):
        raise InputError("This is TAM's xsi table, which leaves out the slopes. Save mod$item_irt instead.")
    known = re.compile(r"|item|alpha|beta|taucat\d+")
    if not (
        header := find_header(
            sheet, lambda keys: {"alpha", "beta"} <= keys and all(map(known.fullmatch, keys))
        )
    ):
        return None
    reading.program = "TAM, item_irt"
    reading.note("alpha is the slope. Boundary k is beta + tau k, between neighbouring categories.")
    return (
        Entry(
            r.name,
            r.where,
            {"a": r.number("alpha"), "b": r.number("beta"), "steps": r.series("taucat") or [0]},
        )
        for r in read_table(sheet, header, reading).records
    )


def erm(sheet: Sheet, reading: Reading) -> Iterator[Entry] | None:
    is_beta = [" ".join(row.cells).lower().startswith("beta ") for row in sheet.head]
    if sum(is_beta) > 1 and (sheet.is_console or sheet.head[0].cells[-1] == "x"):
        raise InputError(
            "These are eRm's easiness parameters (beta)."
            " Save thresholds(mod), or a column b with their signs changed."
        )
    known = re.compile(r"|location|threshold\d+")
    if not (
        header := find_header(
            sheet, lambda keys: {"location", "threshold1"} <= keys and all(map(known.fullmatch, keys))
        )
    ):
        return None
    records = read_table(sheet, header, reading).records
    entries = [
        Entry(r.name, r.where, centred(r.series("threshold") or [r.number("threshold1")])) for r in records
    ]
    # In eRm, Location is the mean of the thresholds. A table in which it is not comes from elsewhere.
    if any(
        abs(e.arguments["b"] - r.number("location")) > 0.011 for e, r in zip(entries, records, strict=True)
    ):
        return None
    reading.program = "eRm, thresholds()"
    reading.note("The thresholds are the boundaries between neighbouring categories; Location is their mean.")
    return iter(entries)
