"""Read an item bank from any known layout, and write it as a plain table."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..errors import InputError
from ..items.models import ModelItem, model_named
from ..numerals import quoted
from ..reading import Keywords, Reading
from ..scoring.bank import Bank, as_bank
from ..scoring.bank_table import Cell, bank_rows
from . import flexmirt, mirt, plain, rasch_packages
from .cells import File, Sheet, Source, sheets_of
from .entries import Entry, make_bank
from .sheets import csv_bytes, xlsx_bytes
from .winsteps import winsteps

BANK_MEGABYTES = 20
# Each gives None for a sheet that is not its own. The plain table accepts the most, so it is last.
_LAYOUTS = (
    mirt.mod2values,
    mirt.coef_list,
    mirt.coef_table,
    rasch_packages.tam,
    rasch_packages.erm,
    flexmirt.prm,
    plain.plain_table,
)
_NOT_READ = {".shw": "ConQuest's show file", ".par": "The .PAR file of BILOG-MG or PARSCALE"}


def read_bank(
    source: "Source | Sequence[Source]",
    model: str | Mapping[str, str] | None = None,
    *,
    D: float | None = None,
    d: str | None = None,
    steps: str | None = None,
    zero: str | None = None,
    other_columns: str | None = None,
    look_alikes: str | None = None,
) -> Bank:
    """Read items from a DataFrame, CSV, TSV, xlsx or console output, or from two Winsteps files.

    An ambiguous table raises `ChoiceNeeded`, naming the keyword that settles it and its options.
    `model` is one name, or a name for each item. `D` replaces the scaling constant. `d` says what a column d
    holds, `steps` how steps join the location, `zero` what a 0 before them is, `other_columns` what unknown
    columns are, and `look_alikes` what those are that are only named like parameters.
    A row that is left out, such as one of column means, is named in a warning.

    >>> read_bank(pd.DataFrame({"a": [1.2, 0.8], "b": [-1, 0.5]}, index=["q1", "q2"]))["q2"]
    Item(a=0.8, b=0.5)
    """
    sources = source if isinstance(source, Sequence) and not isinstance(source, str | File) else [source]
    answers = {
        "model": model,
        "D": D,
        "d": d,
        "steps": steps,
        "zero": zero,
        "other_columns": other_columns,
        "look_alikes": look_alikes,
    }
    bank, reading = open_bank(sources, answers)
    reading.warn_of_omissions()
    return bank


def open_bank(sources: Sequence[Source], answers: Keywords) -> tuple[Bank, Reading]:
    """The bank, and an account of how it was read."""
    model = answers.get("model")
    for name in model.values() if isinstance(model, Mapping) else filter(None, [model]):
        model_named(name)
    reading = Reading(answers)
    files = [sheets_of(source, BANK_MEGABYTES) for source in sources[:3]]
    entries = winsteps(files, reading)
    if entries is None and len(files) != 1:
        raise InputError("Open one file at a time. Only a Winsteps IFILE and its SFILE go together.")
    return make_bank(_entries(files[0], reading) if entries is None else entries, reading), reading


def _entries(sheets: list[Sheet], reading: Reading) -> Iterable[Entry]:
    if sheets and (unread := _NOT_READ.get(Path(sheets[0].file).suffix.lower())):
        raise InputError(f"{unread} is not read. Copy its parameters into the template.")
    for sheet in sheets:
        for layout in _LAYOUTS:
            if (entries := layout(sheet, reading)) is not None:
                reading.note(sheet.remark)
                return entries
    first = next((sheet.head[0] for sheet in sheets if sheet.head), None)
    if first is None:
        raise InputError("The file is empty.")
    raise InputError(
        f"No item parameters were found; the file starts with {quoted(' '.join(first.cells))}."
        " A table needs a header with"
        " at least b or boundaries, as in the template."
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
