"""A table with an item in each row: as people type it, as IRT Explorer exports it, or under known titles."""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..errors import ChoiceNeeded, InputError
from ..items.dichotomizations import DICHOTOMIZATIONS
from ..items.item import Item
from ..items.models import FIXED_AT, MODELS, Model, general_model
from ..numerals import quoted
from ..scoring.bank_table import RULE_TITLES
from ..scoring.stacks import Rule
from .bank_reading import BankReading
from .bank_titles import PLAIN, Convention, convention_of
from .cells import Row, Sheet
from .entries import Arguments, Entry, centred, from_intercepts
from .own_columns import own_in_export
from .plain_columns import is_header, with_roles
from .plain_steps import average_to_b, meaning_of_steps, refuse_fillers, without_fillers
from .stated_scale import settle_scale
from .table import Record, Table, bare_keys, find_header, key_of, read_table

_ALIASES = {"graded": "grm", "gr": "grm", "1pl": "2pl", "nrm": "nominal", "gpc": "gpcm", "pc": "pcm"}
_NUMBERED_MODELS = dict(zip("123456", ["1pl", "2pl", "3pl", "pc", "gpc", "gr"], strict=True))
"""TestDesign's."""


def plain_table(sheet: Sheet, reading: BankReading) -> Iterator[Entry] | None:
    header = find_header(sheet, is_header)
    return table_entries(sheet, header, reading) if header else None


def table_entries(sheet: Sheet, header: Row, reading: BankReading) -> Iterator[Entry]:
    table, models = read_table(sheet, header, reading), _models_by_key()
    titles = list(table.titles.values())
    convention = convention_of(bare_keys(set(titles) - set(own_in_export(titles))))
    reading.program, reading.is_table = convention.program, True
    table = with_roles(table, convention, reading, sheet.separator)
    if table.titles.keys() & {"population_mean", "population_sd"}:
        _read_population(table, reading)
    elif said := re.search(r"variance of θ[ ,]*(\d+\.\d+)", " ".join(sheet.head[0].cells)):
        reading.set_variance(0, float(said[1]))  # The line above the parameters that the Data page saves.
    has = {key.rstrip("0123456789") for key in table.titles}
    if not table.filled("scaling_D"):
        settle_scale(sheet, reading)
    for record in table.records if convention.by_category or "parameter" in has else ():
        if convention.by_category:
            _from_categories(record)
        else:
            _from_positions(record, models)
    steps = [record.series("step") if "step" in has else [] for record in table.records]
    if convention.steps == "boundaries" and not average_to_b(table, steps):
        convention, reading.program = PLAIN, PLAIN.program  # It only has the same titles.
    if convention is PLAIN and "categories" not in has:
        steps = without_fillers(table, steps, reading)
    meaning = meaning_of_steps(table, steps, convention.steps, reading) if any(steps) else ""
    if any(record.number("a", 1) != 1 for record in table.records):
        _question_slopes(table, convention, meaning, reading)
    if convention.D not in (None, 1) and "scaling_D" not in has and not reading.D:
        reading.note(f"The table gives no D. It is {convention.D} in {convention.program}.")
    if convention.lowest_score and not has & {"lowest_score", "labels"}:
        reading.note(f"Answers count from {convention.lowest_score}, as is usual in {convention.program}.")
    return (_entry(r, own, meaning, models, convention) for r, own in zip(table.records, steps, strict=True))


def _question_slopes(table: Table, convention: Convention, meaning: str, reading: BankReading) -> None:
    is_open = convention.D is None or (convention is PLAIN and meaning == "minus")
    if is_open and "scaling_D" not in table.titles and not reading.D:
        question = "The table gives no D, the constant that multiplies every slope. Its source should say."
        raise ChoiceNeeded(question, "D", {"1.7": "D = 1.7, as in NAEP and TIMSS", "1": "D = 1"})
    if convention.caveat and reading.takes_on_trust:
        reading.caution(convention.caveat)
    elif convention.caveat:
        reading.choose("look_alikes", {"parameters": "the model had neither"}, convention.caveat)


def _models_by_key() -> dict[str, Model]:
    """All that the column `model` may hold. Models and rules can be added, so it is made for each table."""
    titled = [*map(general_model, DICHOTOMIZATIONS), *MODELS.values()]
    return (
        {key_of(name): model for name, model in MODELS.items()}
        | {key_of(model.title.removesuffix(" model")): model for model in titled}
        | {key_of(model.title): model for model in titled}
        | {alias: MODELS[name] for alias, name in _ALIASES.items()}
    )


def _read_population(table: Table, reading: BankReading) -> None:
    values = []
    for key, usual in (("population_mean", 0), ("population_sd", 1)):
        given = [record for record in table.records if key in record.cells]
        values.append(given[0].number(key) if given else usual)
        for record in given:
            if record.cells[key] != given[0].cells[key] and record.number(key) != values[-1]:
                raise InputError(
                    f"{record.where}, column {quoted(record.titles[key])}, differs from the rows above."
                    " A bank has one population: give the same value in every row, or in only one."
                )
    reading.set_population(*values)


def _put(record: Record, values: dict[str, float]) -> None:
    record.cells.update({key: repr(value) for key, value in values.items()})


def _numbered(role: str, values: list[float]) -> dict[str, float]:
    return {f"{role}{place}": value for place, value in enumerate(values, 1)}


def _from_positions(record: Record, models: dict[str, Model]) -> None:
    """The columns hold the model's own parameters, in the order a, b, c, d, or a and the boundaries."""
    named, values = record.cells.get("model", ""), record.series("parameter")
    named = record.cells["model"] = _NUMBERED_MODELS.get(named, named)
    if not (model := models.get(key_of(named))) or model.item_type is not Item:
        raise InputError(f"{record.where} needs a model, such as 2PL or GR, that says what its numbers are.")
    singles = ["b"] if key_of(named) == "1pl" else list(model.parameters)
    if "steps" in singles:
        singles = ["a"] * ("a" in singles)
        _put(record, _numbered("boundary", values[len(singles) :]))
    elif len(values) != len(singles):
        raise InputError(
            f"{record.where} has {len(values)} parameters, and a {named} item has {len(singles)}."
        )
    _put(record, dict(zip(singles, values, strict=False)))


def _from_categories(record: Record) -> None:
    """Slopes that rise evenly make a partial credit item, and any others a nominal one."""
    intercepts = record.series("intercept") or [record.number("intercept1")]
    slopes = [record.number(f"slope{k + 1}") for k in range(len(intercepts))]
    for key in [key for key in record.cells if key.startswith(("slope", "intercept"))]:
        del record.cells[key]
    a = slopes[-1] / len(slopes)
    if a and np.allclose(np.diff([0, *slopes]), a, rtol=0, atol=0.002):
        boundaries = [(high - low) / a for low, high in pairwise([0, *intercepts])]
        _put(record, {"a": a} | _numbered("boundary", boundaries))
    else:
        _put(record, _numbered("slope", [0, *slopes]))
        _put(record, _numbered("intercept", [0, *(-x for x in intercepts)]))


def _texts(cell: str, separators: str = "|") -> tuple[str, ...]:
    separator = next((mark for mark in separators if mark in cell), separators[-1])
    return tuple(map(str.strip, next(csv.reader([cell], delimiter=separator)))) if cell else ()


def _ways(record: Record, a: float, steps: list[float], meaning: str) -> Iterator[tuple[str, Arguments]]:
    """Each way in which a row gives its location and steps, the most exact first."""
    cells, roles = record.cells, "".join(record.cells)
    if steps and meaning == "boundaries":
        yield "steps", centred(steps)
    elif steps:
        sign = -1 if meaning == "minus" else 1
        yield "steps", {"b": record.number("b"), "steps": [sign * x for x in steps]}
    elif "b" in cells and cells.get("categories") == "2":
        yield "b", {"b": record.number("b"), "steps": [0]}
    if "boundary" in roles:
        boundaries = record.series("boundary")
        if "categories" not in cells:
            refuse_fillers(record, boundaries)
        yield "boundaries", centred(boundaries)
    if "intercept" in roles:
        for intercepts in (record.series("intercept"), "intercept" in cells and [record.number("intercept")]):
            if intercepts:
                slope = a * record.number("scaling_D", 1)
                yield "intercepts", from_intercepts(slope, intercepts, record.where) | {"a": a}


def _location(record: Record, a: float, steps: list[float], meaning: str) -> tuple[str, Arguments]:
    ways = list(_ways(record, a, steps, meaning))
    if not ways:
        keys = ("b", "boundary1", "step1", "intercept", "intercept1")
        return "b", {"b": record.number(next((key for key in keys if key in record.titles), "b"))}
    (way, found), *others = ways
    for other, again in others:
        ours, theirs = (np.add(each["b"], each["steps"]) for each in (found, again))
        if len(ours) != len(theirs) or not np.allclose(ours, theirs, rtol=0.03, atol=0.03):
            raise InputError(f"{record.where} has {other} that do not agree with its {way}. Keep one.")
    return way, found


def _whole(record: Record, key: str) -> int:
    if record.number(key) % 1:
        raise InputError(f"{record.where}, column {quoted(record.titles[key])}, must be a whole number.")
    return int(record.number(key))


def _entry(
    record: Record, steps: list[float], meaning: str, models: dict[str, Model], convention: Convention
) -> Entry:
    cells, where, named = record.cells, record.where, record.cells.get("model", "")
    model = models.get(key_of(named))
    if named and not model:
        raise InputError(
            f"{where}, column {quoted(record.titles['model'])}, holds {quoted(named)}."
            f" Choose from {', '.join(MODELS)}."
        )
    arguments: Arguments = {"lowest_score": _whole(record, "lowest_score")} if "lowest_score" in cells else {}
    key, wrong, missing, blanks, _ = (_texts(cells.get(title, "")) for title in RULE_TITLES)
    total = str(_whole(record, "subtract_from")) if "subtract_from" in cells else ""
    rule = Rule(key, wrong, missing, "wrong" in map(str.lower, blanks), total)
    entry = Entry(record.name, where, arguments, labels=_texts(cells.get("labels", ""), "|;,"), rule=rule)
    if convention.lowest_score and not entry.labels:
        arguments.setdefault("lowest_score", convention.lowest_score)
    if (model.item_type is not Item) if model else "slope1" in cells:
        arguments["slopes"], arguments["intercepts"] = record.paired_series("slope", "intercept")
        return entry
    if "slope1" in cells or "slope2" in cells:
        raise InputError(f"{where} has several slopes, as in several dimensions. IRT Explorer draws one.")

    for name, fixed in FIXED_AT.items():
        is_needed = name in model.parameters if model else name == "a" and name in record.titles
        is_free = is_needed and key_of(named) != "1pl"
        arguments[name] = record.number(name, None if is_free else fixed)
        if model and name not in model.parameters and arguments[name] != fixed:
            raise InputError(
                f"{where}, column {quoted(record.titles[name])}:"
                f" a {named} item has {name} = {fixed:g}, not {cells[name]}."
            )
        if name != "a" and not 0 <= arguments[name] <= 1:
            raise InputError(
                f"{where}, column {quoted(record.titles[name])}, holds {cells[name]}, but an asymptote"
                " lies between 0 and 1."
            )
    is_rated = bool(steps) or bool(cells.keys() & {"boundary1", "intercept1"})
    if model and "steps" in model.parameters and not is_rated:
        raise InputError(f"{where} is a {named} item, but has no steps or boundaries.")
    way, location = _location(record, arguments["a"], steps, meaning)
    arguments |= location | {"ogive": cells.get("ogive", "logistic").lower()}
    arguments["D"] = record.number("scaling_D", convention.D or 1)
    if model and "steps" not in model.parameters and entry.n_categories > 2:
        raise InputError(f"{where} is a {named} item, which has no steps.")
    if "categories" in cells and _whole(record, "categories") != entry.n_categories:
        raise InputError(
            f"{where} says {cells['categories']} categories, but its steps make {entry.n_categories}."
        )
    # Partial credit programs write intercepts in more than one way, so those need mirt's own columns.
    entry.kinds = {
        kind: {} for kind, rule in DICHOTOMIZATIONS.items() if way != "intercepts" or not rule.adds_logits
    }
    model = model or MODELS.get(convention.model)
    entry.stated = model.dichotomization if model else ""
    if entry.n_categories > 2 and entry.stated not in ("", *entry.kinds):
        raise InputError(f"{where} is a partial credit item with intercepts. Give its boundaries instead.")
    return entry
