"""Read an item bank from any known layout, and write it as a plain table."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..checks.implausible_values import implausible
from ..errors import InputError
from ..items.models import ModelItem, model_named
from ..numerals import parse_number, quoted, some
from ..scoring.bank import Bank, as_bank
from ..scoring.bank_table import Cell, bank_rows
from . import flexmirt, mirt, plain
from .bank_reading import BankReading
from .bank_titles import SERIES
from .cells import File, Sheet, Source, sheets_of
from .entries import Entry, make_bank
from .sheets import csv_bytes, xlsx_bytes
from .stated_scale import settle_scale
from .table import any_header, find_header
from .unread_output import refuse_unread_output
from .winsteps import winsteps

BANK_MEGABYTES = 20
# Each gives None for a sheet that is not its own. The plain table accepts the most, so it is last.
_LAYOUTS = (mirt.mod2values, mirt.coef_list, mirt.coef_table, flexmirt.prm, plain.plain_table)


def read_bank(
    source: "Source | Sequence[Source]",
    model: str | Mapping[str, str] | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    D: float | str | None = None,
    d: str | None = None,
    steps: str | None = None,
    zero: str | None = None,
    other_columns: str | None = None,
    look_alikes: str | None = None,
    commas: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Bank:
    """Read items from a DataFrame, CSV, TSV, xlsx or console output, or from two Winsteps files.

    An ambiguous table raises `ChoiceNeeded`, naming the keyword that settles it and its options.
    `columns` says what columns are, as in {"Steepness": "a", "T1": "step", "T2": "step"}.
    `model` is one name, or a name for each item. `D` replaces the scaling constant. `d` says what a column d
    holds, `steps` how steps join the location, `zero` what a 0 before them is, `other_columns` what unknown
    columns are, and `look_alikes` what those are that are only named like parameters.
    `commas` is "separators" where whole numbers could be halves of ones with a decimal comma.
    `sheet` names a worksheet, and `encoding` is that of a text file, such as "windows-1251".
    A row that is left out, such as one of column means, is named in a warning.

    >>> read_bank(pd.DataFrame({"a": [1.2, 0.8], "b": [-1, 0.5]}, index=["q1", "q2"]))["q2"]
    Item(a=0.8, b=0.5)
    """
    D = parse_number(D) if isinstance(D, str) else D  # As a question's options have it.
    answers = {name: value for name, value in locals().items() if name != "source"}
    reading = BankReading(answers, takes_on_trust=True)
    sources = source if isinstance(source, Sequence) and not isinstance(source, str | File) else [source]
    bank = bank_from(sources, reading)
    reading.warn()
    return bank


def bank_from(sources: Sequence[Source], reading: BankReading) -> Bank:
    model = reading.answers.get("model")
    for name in model.values() if isinstance(model, Mapping) else filter(None, [model]):
        model_named(name)
    # An empty parameter may take its usual value, so a formula must not pass for an empty cell.
    files = [sheets_of(source, BANK_MEGABYTES, reading, needs_values=True) for source in sources[:3]]
    entries = winsteps(files, reading) if reading.answers.get("columns") is None else None
    if entries is None and len(files) != 1:
        raise InputError("Open one file at a time. Only a Winsteps IFILE and its SFILE go together.")
    bank = make_bank(_entries(files[0], reading) if entries is None else entries, reading)
    if odd := implausible(bank):
        name, value = next(iter(odd.items()))
        others = f", as are values of {some([*odd][1:])}" * (len(odd) > 1)
        reading.caution(
            f"{quoted(name)} has {value}, which is implausible{others}."
            " Look for a lost decimal point, or a column that was taken for another."
        )
    return bank


def _look_alike(sheet: Sheet) -> str:
    """Why this output is no table of locations, though it looks like one; or else ""."""
    if find_header(sheet, lambda keys: {"xsi", "sexsi"} <= keys):
        return "This is TAM's xsi table, which leaves out the slopes. Save mod$item or mod$item_irt instead."
    start = " ".join(cell for row in sheet.head[:4] for cell in row.cells).lower()
    if "measure anchor file" in start or find_header(sheet, lambda keys: keys == {"category", "measure"}):
        return "This is a Winsteps SFILE, which holds only thresholds. Choose it together with its IFILE."
    betas = sum(" ".join(row.cells).lower().startswith("beta ") for row in sheet.head)
    own_titles = {"b", "difficulty", "alpha", "model"}
    if betas > (not sheet.is_console) and not find_header(sheet, own_titles.intersection):
        return (
            "These are eRm's easiness parameters (beta). Save thresholds(mod) instead or, if all the items"
            " are right or wrong, say that the column is an intercept."
        )
    return ""


def _refuse_by_name(sheet: Sheet, reading: BankReading) -> None:
    refuse_unread_output(sheet)
    if reason := _look_alike(sheet):
        if header := any_header(sheet):  # For the user to say what its columns are.
            with suppress(InputError):
                plain.table_entries(sheet, header, reading)
            reading.columns = [x._replace(role="") if x.role == "b" else x for x in reading.columns]
        raise InputError(reason)


def _entries(sheets: list[Sheet], reading: BankReading) -> Iterable[Entry]:
    said = reading.answers.get("columns")
    is_told, reading.worksheets = said is not None, [sheet for sheet in sheets if sheet.title]
    is_located = isinstance(said, Mapping) and any(role in ("b", *SERIES) for role in said.values())
    for sheet in sheets:
        if not is_located:
            _refuse_by_name(sheet, reading)
        if is_told and sheet.is_console:
            mirt.printed_population(sheet, reading)
        for layout in _LAYOUTS[-1:] if is_told else _LAYOUTS:
            if (entries := layout(sheet, reading)) is not None:
                if layout is not plain.plain_table:  # Which does so unless it has a column of D.
                    settle_scale(sheet, reading)
                sheet.tell(reading)
                return entries
    for sheet in sheets:
        if header := any_header(sheet):
            sheet.tell(reading)
            return plain.table_entries(sheet, header, reading)
    first = " ".join(cell for row in sheets[0].head[:1] for cell in row.cells)
    raise InputError(
        f"No item parameters were found; the file starts with {quoted(first)}."
        " A table needs a header with at least b or boundaries, as in the template."
        " Output of mirt, TAM, eRm, flexMIRT and Winsteps (an SFILE with its IFILE) is read too."
    )


def write_bank(bank: Mapping[str, ModelItem], path: str | Path) -> None:
    """Save `bank` at `path` as CSV, or as xlsx if the name ends so. It reads back exactly.

    >>> write_bank({"q1": make_item("2pl", a=2)}, "bank.csv")
    >>> read_bank("bank.csv")["q1"]
    Item(a=2, b=0)
    """
    write = xlsx_bytes if Path(path).suffix.lower() == ".xlsx" else csv_bytes
    Path(path).write_bytes(write(bank_rows(as_bank(bank))))


TEMPLATE: list[list[Cell]] = [
    ["item", "model", "a", "b", "c", "d", "scaling_D", "step1", "step2", "step3", "labels"],
    ["Capital cities", "rasch", None, -0.5, None, None, 1, None, None, None, "Wrong|Right"],
    ["Fractions", "3pl", 1.4, 0.3, 0.2, None, 1, None, None, None, None],
    ["Short essay", "gpcm", 0.9, 0.6, None, None, 1, -0.8, 0.8, None, "Poor|Fair|Good"],
    ["I enjoy reading", "grm", 1.7, 0, None, None, 1, -1.4, 0.1, 1.3, "Never|Rarely|Often|Always"],
]
