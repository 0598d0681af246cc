"""What each column of a plain table means."""

import re

from ..errors import InputError
from ..items.models import MODELS
from ..limits import MOST_CATEGORIES
from ..numerals import as_number, quoted, some, split_numbers
from ..reading import Reading
from .table import STATISTICS, Table, key_of

_SYNONYMS = {
    "a": "a a1 α slope discrimination discriminationa discrim dscrmn alpha apar aparameter",
    "b": "b β difficulty difficultyb dffclt location beta delta threshold measure bpar bparameter",
    "c": "c g guess guessing guessingc gussng pseudoguessing lower lowerasymptote cpar cparameter",
    "u": "u upper upperasymptote",
    "intercept": "intercept",
    "scale": "scalingd scaling scale scalingconstant",
    "model": "model itemtype",
    "labels": "labels categorylabels",
    "lowestscore": "lowestscore",
    "categories": "categories ncat ncategories",
    "ogive": "ogive",
}
_MEANING_OF = {title: key for key, titles in _SYNONYMS.items() for title in titles.split()}
_LISTS = {
    "steps": "step",
    "boundaries": "boundary",
    "thresholds": "threshold",
    "categoryparameters": "cat",
    "slopes": "slope",
    "intercepts": "intercept",
}
STEP_FAMILIES = (
    "step",
    "f",
    "tau",
    "threshold",
    "boundary",
    "b",
    "delta",
    "cat",
    "category",
    "categoryparameter",
    "d",
)
_NUMBERED = re.compile(rf"({'|'.join(STEP_FAMILIES)}|slope|intercept)(\d{{1,3}})")
_SOUNDS_LIKE_A_PARAMETER = re.compile("discr|slope|guess|diffic|sever|thresh|asympt|dimension|factor")
_DECIMAL = re.compile(r"[-−+]?(\d*[.,]\d|\d+ ?%)")
_USUAL_SCALES = (1, 1.7, 1.702)
_D_OPTIONS = {"intercept": "d is an intercept: b = −d / a", "asymptote": "d is the upper asymptote"}


def is_header(keys: set[str]) -> bool:
    meanings = {_MEANING_OF.get(key) or _LISTS.get(key) or key for key in keys}
    has_steps = any(map(_NUMBERED.fullmatch, keys)) or bool(keys & set(_LISTS))
    return (
        "b" in meanings
        or has_steps
        or ("a" in meanings and bool(meanings & {"d", "intercept", "model", "c"}))
    )


def family_of(key: str) -> str:
    return match[1] if (match := _NUMBERED.fullmatch(key)) else ""


def _spread_lists(table: Table) -> None:
    """Turn a cell that holds a list into numbered cells."""
    for key, family in _LISTS.items():
        if key not in table.titles:
            continue
        if any(family_of(other) == family for other in table.titles):
            raise InputError(
                f"The table has both a column {quoted(table.titles[key])} and numbered columns for"
                " it. Keep one."
            )
        title, first = table.titles.pop(key), 0 if family in ("slope", "intercept") else 1
        for record in table.records:
            for k, part in enumerate(split_numbers(record.cells.pop(key, ""))[: MOST_CATEGORIES + 1], first):
                record.cells[f"{family}{k}"], table.titles[f"{family}{k}"] = part, title


def _settle_d(table: Table, reading: Reading) -> None:
    """A column d, in either case, may be an intercept, the upper asymptote or the scaling constant."""

    def values(key: str) -> list[float]:
        return [record.number(key) for record in table.records if key in record.cells]

    def is_scale(key: str) -> bool:
        return all(value in _USUAL_SCALES for value in values(key))

    if "otherd" in table.titles:
        by_case = table.titles["d"] == "D" and table.titles["otherd"] == "d"
        by_value = (
            table.titles["d"] == table.titles["otherd"] and max(values("d"), default=0) > 1 and is_scale("d")
        )
        table.rename("d" if by_case or by_value else "otherd", "scale")
        if "otherd" in table.titles:
            table.rename("otherd", "d")
    if "d" not in table.titles:
        return
    located = "b" in table.titles or any(family_of(key) not in ("", "d") for key in table.titles)
    if located and is_scale("d") and "scale" not in table.titles and max(values("d"), default=1) > 1:
        table.rename("d", "scale")
        return
    with_all = [r for r in table.records if {"a", "b", "d"} <= set(r.cells)]
    repeats_b = bool(with_all) and all(
        abs(r.number("d") + r.number("a") * r.number("b")) < 0.03 for r in with_all
    )
    repeats_b &= not all(0.5 < value <= 1 for value in values("d"))
    options = _D_OPTIONS if located else {"intercept": _D_OPTIONS["intercept"]}
    meaning = reading.choose(
        "d",
        options,
        "The table has no b, so d must be an intercept.",
        "asymptote" if located and not repeats_b else "intercept",
    )
    table.rename("d", "u" if meaning == "asymptote" else "intercept")


def _means_it(key: str, table: Table) -> bool:
    """A column Scale may name a subscale, and Item type a format such as multiple choice."""
    cells = {record.cells[key] for record in table.records if key in record.cells}
    if key == "scale":
        return all(as_number(cell) in _USUAL_SCALES for cell in cells)
    return key != "itemtype" or any(key_of(cell) in (*MODELS, "graded") for cell in cells)


def _question_look_alikes(table: Table, reading: Reading) -> None:
    """Rasch programs and classical item analyses use the parameters' names for other things."""
    b_title = key_of(table.titles.get("b", ""))
    fitted_after = [key for key in ("a", "c", "u") if len(key_of(table.titles.get(key, ""))) > 1]
    if b_title == "measure" and fitted_after:
        question = (
            f"Beside a Rasch measure, {some([table.titles[key] for key in fitted_after])} are usually"
            " diagnostics."
        )
        options = {"diagnostics": "they are diagnostics", "parameters": "they are parameters"}
        if reading.choose("look_alikes", options, question) == "diagnostics":
            for key in fitted_after:
                table.rename(key, f"{key}fit")
    elif b_title == "difficulty" and len(table.records) > 2 and "model" not in table.titles:
        values = [as_number(r.cells.get(key, "0")) for r in table.records for key in ("a", "b")]
        if all(value is not None and 0 <= value <= 1 for value in values):
            question = (
                "Every difficulty lies between 0 and 1, as classical shares of right answers do."
                " Those are not IRT parameters."
            )
            reading.choose("look_alikes", {"parameters": "these are IRT parameters all the same"}, question)


def settle_columns(table: Table, reading: Reading) -> None:
    """Give every column its one key, and account for those that have none."""
    if "a2" in table.titles:
        raise InputError("This table has several dimensions (slopes a1, a2, …). IRT Explorer draws one.")
    for key in list(table.titles):
        if key in _MEANING_OF:
            table.rename(key, _MEANING_OF[key] if _means_it(key, table) else f"other{key}")
    _question_look_alikes(table, reading)
    _spread_lists(table)
    _settle_d(table, reading)
    others = [key for key in table.titles if key not in _SYNONYMS and not family_of(key)]
    filled = {
        key: cells for key in others if (cells := [r.cells[key] for r in table.records if key in r.cells])
    }
    # Decimals under an unknown title may be a parameter, and leaving one out would change the curves.
    suspects = [
        table.titles[key] or "(no title)"
        for key, cells in filled.items()
        if not STATISTICS.search(key)
        and (_SOUNDS_LIKE_A_PARAMETER.search(key) or any(map(_DECIMAL.match, cells[:50])))
    ]
    if suspects:
        question = (
            f"These columns hold numbers but have no title that is known here: {some(suspects)}."
            " If one is a parameter, rename it as in the template."
        )
        reading.choose("other_columns", {"ignore": "they are not parameters"}, question)
    if unused := [table.titles[key] for key in filled if table.titles[key]]:
        reading.note(f"These columns were not used: {some(unused)}.")
