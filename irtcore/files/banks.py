"""Read an item bank from any known layout, and write it as a plain table."""

import csv
import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..items.item import Item
from ..items.models import general_model, model_named, model_of
from ..numerals import quoted
from ..scoring.bank import Bank
from . import flexmirt, mirt, plain, rasch_packages
from .cells import File, Sheet, Source, sheets_of
from .entries import Entry, Reading, make_bank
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
    path: Source | Sequence[Source],
    model: str | Mapping[str, str] | None = None,
    *,
    D: float | None = None,
    d: str | None = None,
    steps: str | None = None,
    zero: str | None = None,
    other_columns: str | None = None,
    look_alikes: str | None = None,
) -> Bank:
    """Read item parameters from CSV, TSV, xlsx or console output; for Winsteps, from a list of two files.

    An ambiguous file raises `InputError`, naming the keyword that settles it and its options.
    `model` is one name, or a name for each item. `D` replaces the scaling constant.
    A row that is left out, such as one of column means, is named in a warning.
    """
    sources: Any = path if isinstance(path, Sequence) and not isinstance(path, str | File) else [path]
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
    for text in reading.omissions:
        warnings.warn(text, stacklevel=2)
    return bank


def open_bank(sources: Sequence[Source], answers: Mapping[str, Any]) -> tuple[Bank, Reading]:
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


def _joined(labels: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="|", lineterminator="").writerow(labels)
    return text.getvalue()


def bank_rows(bank: Bank) -> list[list[Any]]:
    """The plain table, which states each item's model and D, and reads back exactly."""
    rows: list[dict[str, Any]] = [
        {"item": name, "labels": _joined(bank.labels.get(name, ())) or None} for name in bank
    ]
    numbered: dict[str, int] = {}
    for positions, items in bank.stacks:
        columns = {
            "model": np.where(
                model_of(items) == "", general_model(items.dichotomization).title, model_of(items)
            ),
            "categories": items.n_categories,
            "lowest_score": items.lowest_score,
        }
        lists = {"slope": items.slopes, "intercept": items.intercepts} if not isinstance(items, Item) else {}
        if isinstance(items, Item):
            columns |= {name: getattr(items, name) for name in ("a", "b", "c", "d", "ogive")} | {
                "scaling_D": items.D
            }
            lists = {"step": items.steps} if items.n_categories > 2 or items.steps.any() else {}
        for family, values in lists.items():
            columns |= {f"{family}{k}": column for k, column in enumerate(np.moveaxis(values, -1, 0), 1)}
            numbered[family] = max(numbered.get(family, 0), values.shape[-1])
        for title, values in columns.items():
            for position, value in zip(
                positions.tolist(), np.broadcast_to(values, positions.shape).tolist(), strict=True
            ):
                rows[position][title] = value
    titles = ["item", "model", "categories", "a", "b", "c", "d", "scaling_D", "ogive"]
    titles += [f"{family}{k + 1}" for family, count in numbered.items() for k in range(count)] + [
        "lowest_score",
        "labels",
    ]
    return [titles, *([row.get(title) for title in titles] for row in rows)]


def write_bank(bank: Mapping[str, Any], path: str | Path) -> None:
    """Save a bank as CSV, or as xlsx if the name ends so."""
    write = xlsx_bytes if Path(path).suffix.lower() == ".xlsx" else csv_bytes
    Path(path).write_bytes(write(bank_rows(bank if isinstance(bank, Bank) else Bank(bank))))


TEMPLATE: list[list[Any]] = [
    ["item", "model", "a", "b", "c", "d", "scaling_D", "step1", "step2", "step3", "labels"],
    ["Capital cities", "rasch", None, -0.5, None, None, 1, None, None, None, "Wrong|Right"],
    ["Fractions", "3pl", 1.4, 0.3, 0.2, None, 1, None, None, None, None],
    ["Short essay", "gpcm", 0.9, 0.6, None, None, 1, -0.8, 0.8, None, "Poor|Fair|Good"],
    ["I enjoy reading", "grm", 1.7, 0, None, None, 1, -1.4, 0.1, 1.3, "Never|Rarely|Often|Always"],
]
