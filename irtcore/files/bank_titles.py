"""What a column of item parameters can be, and the titles under which programs and reports print it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..scoring.bank_table import RULE_TITLES

ROLES = {
    "ignore": "Only kept",
    "item": "Item name",
    "model": "Model",
    "a": "Slope a",
    "b": "Location b",
    "c": "Guessing c",
    "d": "Upper d",
    "step": "Step",
    "boundary": "Boundary",
    "intercept": "Intercept",
    "slope": "Option slope",
    "parameter": "By model",
    "scaling_D": "Constant D",
    "ogive": "Ogive",
    "labels": "Labels",
    "lowest_score": "Lowest score",
    "categories": "Categories",
    "population_mean": "Mean of θ",
    "population_sd": "SD of θ",
    "scoring_key": "Key",
    "wrong_options": "Wrong options",
    "missing_codes": "No answer",
    "empty_cells": "Empty cells",
}
SERIES = ("step", "boundary", "intercept", "slope", "parameter")
"""The roles that several columns share. One column may also hold the whole list."""

# Patterns for a title without its case, spaces and punctuation. # stands for a number.
_USUAL = {
    "a": "[aα]|a1|(slope|discrimination)(aj?)?|discrim|dscrmn|(alpha|a)j?|apar(ameter)?",
    "b": "[bβ]|(difficulty|location)(bj?)?|dffclt|beta|delta|threshold|measure|bj|bpar(ameter)?",
    "c": "[cg]|guess|guessing(cj?)?|gussng|pseudoguessing|lower(asymptote)?|cj|cpar(ameter)?",
    "d": "u|upper(asymptote)?",
    "step": "(step|f|tau|threshold|b|delta|cat|category(parameter)?)#|(step|threshold|categoryparameter)s",
    "boundary": "boundary#|boundaries",
    "intercept": "intercept(#|s)?",
    "slope": "slope(#|s)",
    "scaling_D": "scaling(d|constant)?|scale",
    "model": "(item|irt)?model|itemtype",
    "labels": "(category)?labels",
    "categories": "n?categories|ncat",
} | {
    role: role.replace("_", "")
    for role in ("ogive", "lowest_score", "population_mean", "population_sd", *RULE_TITLES)
}


def _matches(pattern: str, key: str) -> bool:
    return bool(re.fullmatch(pattern.replace("#", r"\d{1,3}"), key))


@dataclass(frozen=True)
class Convention:
    """How one source prints its items. The file's own columns, and the user's answers, come before it."""

    program: str
    marks: tuple[str, ...]
    """A table is of this kind if it has a title for each of these patterns."""
    roles: Mapping[str, str] = field(default_factory=dict)
    model: str = ""
    steps: str = ""
    D: float | None = 1
    """None if it has to be asked for."""
    only: str = ".*"
    """What all its titles match."""
    lowest_score: int = 0
    """What people write for the lowest answer to a rating item."""
    by_category: bool = False
    """Category k has the log odds slope k × θ − intercept k against category 0."""
    caveat: str = ""

    def role_of(self, key: str) -> str:
        pairs = (*self.roles.items(), *_USUAL.items())
        return next((role for role, pattern in pairs if _matches(pattern, key)), "")


PLAIN = Convention("A plain table", ())
CONVENTIONS = (
    Convention("NAEP or TIMSS", ("naepid|step#dj#",), {"step": "(step#)?dj?#"}, "gpcm", "minus", D=1.7),
    Convention("A table after Muraki", ("dj#|slopeaj",), {"step": "dj?#"}, "gpcm", "minus", D=None),
    Convention("PROMIS", ("a|slope", "cb#"), {"boundary": "cb#"}, "grm", lowest_score=1),
    Convention("ltm, grm()", ("extrmt#",), {"boundary": "extrmt#"}, "grm"),
    Convention("ltm, gpcm()", ("catgr#",), {"boundary": "catgr#"}, "gpcm"),
    Convention("catR, graded", ("betaj#",), {"boundary": "betaj#"}, "grm"),
    Convention("catR, partial credit", ("deltaj#",), {"boundary": "deltaj#"}, "gpcm"),
    Convention("catR, rating scale", ("lambdaj", "delta#"), {"b": "lambdaj"}, "gpcm", "plus"),
    Convention("catR, modified graded", ("alphaj", "bj", "c#"), {"step": "c#"}, "grm", "minus"),
    Convention("TestDesign", ("model", "par#"), {"parameter": "par#"}),
    Convention(
        "TAM, item",
        ("axsicat#", "bcat#dim1"),
        {"intercept": "axsicat#", "slope": "bcat#dim1", "ignore": "n|m|xsiitem|estguess"},
        "gpcm",
        by_category=True,
    ),
    Convention(
        "TAM, item_irt",
        ("alpha", "beta"),
        {"step": "taucat#"},
        "gpcm",
        "plus",
        only="|item|alpha|beta|taucat#",
        caveat="TAM's item_irt holds neither guessing nor a slope for each category, which tam.mml.2pl gives"
        " rating items by default. If the model had either, open mod$item instead.",
    ),
    Convention(
        "eRm, thresholds()",
        ("location", "threshold1"),
        model="gpcm",
        steps="boundaries",
        only="|location|threshold#",
    ),
)


def convention_of(keys: Collection[str]) -> Convention:
    return next(
        (
            each
            for each in CONVENTIONS
            if all(any(_matches(mark, key) for key in keys) for mark in each.marks)
            and all(_matches(each.only, key) for key in keys)
        ),
        PLAIN,
    )
