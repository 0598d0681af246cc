"""A bank as the plain table, which states the models, D and the population, and reads back exactly."""

import csv
import io
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..items.item import Item
from ..items.models import general_model, model_of
from ..markup import SHOWN
from ..texts import is_missing
from .details import as_numbers, details_at
from .stacks import Stacked, moved

Cell = str | float | None
RULE_TITLES = ("scoring_key", "wrong_options", "missing_codes", "empty_cells", "subtract_from")
"""The columns for the parts of a `Rule`."""
_USUAL = {"c": 0, "d": 1, "scaling_D": 1, "ogive": "logistic", "lowest_score": 0}
_USUAL |= {"population_mean": 0, "population_sd": 1}


def _joined(labels: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="|", lineterminator="").writerow(labels)
    # By itself, a key such as Na would pass for an empty cell.
    return f'"{joined}"' if (joined := text.getvalue()) and is_missing(joined) else joined


def bank_rows(bank: Stacked) -> list[list[Cell]]:
    """The header, and then one row for each item."""
    rows: list[dict[str, Cell]] = [
        {"item": name, "labels": _joined(bank.labels.get(name, ())) or None} for name in bank.names
    ]
    for row, name in zip(rows, bank.names, strict=True):
        if rule := bank.rules.get(name):
            parts = [*map(_joined, rule[:3]), "wrong" * rule.blanks_are_wrong, rule.subtract_from]
            row |= {title: text for title, text in zip(RULE_TITLES, parts, strict=True) if text}
    numbered: dict[str, int] = {}
    for positions, items in bank.stacks:
        named = model_of(items)
        columns: dict[str, ArrayLike] = {
            "model": np.where(named == "", general_model(items.dichotomization).title, named),
            "categories": items.n_categories,
            "lowest_score": items.lowest_score,
        }
        lists: dict[str, Array]
        if isinstance(items, Item):
            columns |= {name: getattr(items, name) for name in ("a", "b", "c", "d", "ogive")}
            columns["scaling_D"] = items.D
            lists = {"step": items.steps} if items.n_categories > 2 or items.steps.any() else {}
        else:
            lists = {"slope": items.slopes, "intercept": items.intercepts}
        for family, values in lists.items():
            columns |= {f"{family}{k}": column for k, column in enumerate(np.moveaxis(values, -1, 0), 1)}
            numbered[family] = max(numbered.get(family, 0), values.shape[-1])
        for title, column in columns.items():
            cells = np.broadcast_to(column, positions.shape).tolist()
            for position, cell in zip(positions.tolist(), cells, strict=True):
                rows[position][title] = cell
    for title, texts in bank.details.items():
        own: Sequence[Cell] = as_numbers(texts) or texts
        for row, value in zip(rows, own, strict=True):
            row[title] = None if value == "" else value
    titles = ["item", *bank.details, "model", "categories", "a", "b", "c", "d", "scaling_D", "ogive"]
    titles += [f"{family}{k + 1}" for family, count in numbered.items() for k in range(count)]
    titles += ["lowest_score", "labels", *(x for x in RULE_TITLES if any(x in row for row in rows))]
    # In every row, so that it survives sorting, filtering and a DataFrame.
    population = {"population_mean": bank.population.mean, "population_sd": bank.population.sd}
    return [[*titles, *population], *([*map(row.get, titles), *population.values()] for row in rows)]


def scoring_columns(bank: Stacked) -> dict[str, list[Cell]]:
    """The columns without which the parameters would score persons otherwise, and with no question asked."""
    table = {str(title): cells for title, *cells in zip(*bank_rows(bank), strict=True)}
    lowest, sizes = (np.array(table[title], int).tolist() for title in ("lowest_score", "categories"))
    counted = (_joined([*map(str, range(x, x + size))]) for x, size in zip(lowest, sizes, strict=True))
    if all(own in (None, usual) for own, usual in zip(table["labels"], counted, strict=True)):
        del table["labels"]
    titles = (
        "scaling_D",
        "lowest_score",
        "labels",
        "empty_cells",
        "subtract_from",
        "population_mean",
        "population_sd",
    )
    return {x: table[x] for x in titles if set(table.get(x, ())) - {None, _USUAL.get(x)}}


def summary_rows(bank: Stacked) -> tuple[list[str], list[list[Cell]]]:
    """The header and first rows of the table, without the columns that say nothing about those items."""
    positions = np.arange(len(bank.names))
    stacks = moved(bank.stacks, np.where(positions < SHOWN, positions, -1))
    first = {"names": bank.names[:SHOWN], "details": details_at(bank.details, positions[:SHOWN])}
    table = bank_rows(SimpleNamespace(**vars(bank) | first | {"stacks": stacks}))
    telling = {
        str(title): cells
        for title, *cells in zip(*table, strict=True)
        if set(cells) - {None, _USUAL.get(str(title))}
    }
    return list(telling), list(map(list, zip(*telling.values(), strict=True)))
