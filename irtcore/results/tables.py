"""An analysis as the tables that a reviewer expects. None of them has a row for a person."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..checks.dif_comparison import titled
from ..items.models import MODELS
from ..stats.dimensionality import Dimensionality
from ..stats.tables import Columns
from ..ties import exceeds
from .scale import Scale
from .sum_bands import sum_bands

Cell = str | float
Row = dict[str, Cell]
_MOST_EIGENVALUES = 4
_BLANK = ("", None)


class Table(NamedTuple):
    """Rows whose keys `headings.py` describes. A row lacks the keys for which it has no value."""

    title: str
    keys: list[str]
    rows: list[Row]
    notes: Sequence[str]


def _rows_of(columns: Columns, names: Sequence[str]) -> dict[str, Row]:
    cells = {key: own.tolist() for key, own in columns.items()}
    return {name: {key: own[i] for key, own in cells.items()} for i, name in enumerate(names) if cells}


def _free_parameters(scale: Scale) -> Columns:
    """A slope that is fixed says nothing, and nor does a single boundary, which is b."""
    columns = scale.statistics.parameters
    idle = ["a"] * (not MODELS[scale.model].free_slopes) + ["boundary1"] * ("boundary2" not in columns)
    keys = [key for key in columns if not key.startswith("se_") and key not in idle]
    return {own: columns[own] for key in keys for own in (key, f"se_{key}") if own in columns}


def _loadings(found: Dimensionality | None) -> Columns:
    """A second component that chance would give has large loadings too, which mean nothing."""
    if not found:
        return {}
    has_second = exceeds(found.eigenvalues[1:2], found.by_chance[1:2]).any()
    return {key: found.loading_columns[key] for key in ["factor", *["component2"] * bool(has_second)]}


def _items(scale: Scale) -> Iterator[Row]:
    found = scale.statistics
    modelled = (
        _loadings(found.dimensionality)
        | _free_parameters(scale)
        | {x: own for x, own in found.item_fit.items() if x != "s_x2_persons"}
    )
    fitted = _rows_of(modelled, found.items)
    for name, row in _rows_of(scale.classical.item_columns, scale.items).items():
        titles = "; ".join(dict.fromkeys(finding.title for finding in scale.about(name)))
        yield {"item": name, **row, **fitted.get(name, {}), "findings": titles}


def _reliability(scale: Scale) -> Iterator[Row]:
    found = scale.classical
    yield {
        "items": len(scale.items),
        "persons": scale.n_persons,
        "sum_mean": found.mean,
        "sum_sd": found.sd,
        "sem": found.sem,
        "alpha": found.alpha,
        "alpha_as_answered": found.alpha_as_answered if scale.is_partial else np.nan,
        "omega": scale.omega,
        "reliability": np.nan if scale.reliability is None else scale.reliability,
    }


def _fit(scale: Scale) -> Iterator[Row]:
    found, row = scale.statistics, Row()
    if whole := found.model_fit:
        row = {"statistic": whole.name} | {x: getattr(whole, x) for x in ("m2", "df", "p", "rmsea", "cfi")}
    if found.person_fit and found.person_fit.persons:
        share = found.person_fit.misfitting / found.person_fit.persons
        yield {"model": MODELS[scale.model].title, **row, "srmsr": found.srmsr, "misfitting": 100 * share}


def _models(scale: Scale) -> Iterator[Row]:
    for name in scale.models:
        fit = scale.compared[name]
        title = MODELS[name].title + " with one c" * fit.common_c + " (did not converge)" * bool(fit.problem)
        yield {
            "model": title,
            "parameters": fit.n_parameters,
            "loglik": fit.loglik,
            "aic": fit.aic,
            "bic": fit.bic,
            "skewed_bic": scale.skewed_bics.get(name, np.nan),
        }


def _largest_eigenvalues(found: Dimensionality | None, most: int) -> Iterator[Row]:
    if found:
        for k, (value, chance) in enumerate(zip(found.eigenvalues[:most], found.by_chance, strict=False)):
            yield {"component": k + 1, "eigenvalue": float(value), "by_chance": float(chance)}


def _eigenvalues(scale: Scale) -> Iterator[Row]:
    return _largest_eigenvalues(scale.statistics.dimensionality, _MOST_EIGENVALUES)


def _pairs(scale: Scale) -> Iterator[Row]:
    for first, second, q3 in scale.statistics.q3:
        yield {"item": first, "other_item": second, "q3": q3, "q3_excess": q3 - scale.statistics.mean_q3}


def _groups(scale: Scale) -> Iterator[Row]:
    for first, second, columns in scale.statistics.mantel_haenszel:
        reference, focal = (titled(scale.groups.title if scale.groups else "", x) for x in (first, second))
        shown = {key: columns[key] for key in ("odds_ratio", "delta", "se_delta", "p", "ets")}
        for name, row in _rows_of(shown, scale.statistics.items).items():
            yield {"item": name, "focal": focal, "reference": reference, **row}


def _sums(scale: Scale) -> Iterator[Row]:
    """A sum with answers missing would pass for a low one, so only the complete ones count."""
    sums, complete = scale.classical.sum_values, scale.classical.sum_columns["complete"]
    bands, so_far = sum_bands(sums[complete > 0], complete[complete > 0]), 0
    total = sum(bands.values())
    for label, persons in bands.items():
        so_far += persons
        yield {
            "sum": label,
            "persons": persons,
            "percent": 100 * persons / total,
            "at_or_below": 100 * so_far / total,
        }


def _correlations(names: Iterable[str], correlations: Array, true_correlations: Array) -> list[Row]:
    return [
        {
            "scale": first,
            "other_scale": second,
            "correlation": correlations.item(i, k),
            "true_correlation": true_correlations.item(i, k),
        }
        for (i, first), (k, second) in combinations(enumerate(names), 2)
    ]


def _why_missing(scales: Mapping[str, Scale], statistics: Sequence[str]) -> list[str]:
    reasons = (
        (f"{scale.title}: " if len(scales) > 1 else "") + scale.statistics.missing[name]
        for scale in scales.values()
        for name in statistics
        if name in scale.statistics.missing
    )
    return [f"Not all could be given. {reason}" for reason in dict.fromkeys(reasons)]


def _table(title: str, rows: Sequence[Row], notes: Sequence[str] = ()) -> Table:
    """The keys keep the order that they have in each row, and a column without a value is left out."""
    keys: list[str] = []
    for own in dict.fromkeys(map(tuple, rows)):
        place = 0
        for key in own:
            if key not in keys:
                keys.insert(place, key)
            place = keys.index(key) + 1
    filled = [{key: x for key, x in row.items() if x == x and x not in _BLANK} for row in rows]
    used = set().union(*filled)
    return Table(title, [key for key in keys if key in used], filled, notes)


def tables_of(
    scales: Mapping[str, Scale], correlations: tuple[Array, Array], of_all_items: Dimensionality | None
) -> dict[str, Table]:
    """The tables by a short name. One that has neither rows nor a reason for that is left out."""

    def by_scale(title: str, rows: Callable[[Scale], Iterator[Row]], *needs: str) -> Table:
        named = (
            {"scale": name if len(scales) > 1 else "", **row} for name in scales for row in rows(scales[name])
        )
        return _table(title, list(named), _why_missing(scales, needs))

    has_groups = any(scale.groups for scale in scales.values())
    tables = {
        "reliability": by_scale("Sums and reliability", _reliability),
        "correlations": _table("Correlations of the scales", _correlations(scales, *correlations)),
        "test_eigenvalues": _table(
            "Eigenvalues of the whole test",
            list(_largest_eigenvalues(of_all_items, len(scales) + _MOST_EIGENVALUES)),
        ),
        "fit": by_scale("Fit of the model", _fit, "model_fit", "person_fit"),
        "items": by_scale("Items", _items, "parameters", "item_fit"),
        "models": by_scale("Models compared", _models),
        "eigenvalues": by_scale("Eigenvalues beside chance", _eigenvalues, "dimensionality"),
        "q3": by_scale("Most dependent pairs", _pairs, "q3"),
        "mantel_haenszel": by_scale("Mantel-Haenszel DIF", _groups, *["mantel_haenszel"] * has_groups),
        "sums": by_scale("Distribution of the sums", _sums),
    }
    return {name: table for name, table in tables.items() if table.rows or table.notes}
