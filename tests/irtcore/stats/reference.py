"""Simulated answers, and what R makes of them (tests/data/make_statistics.R)."""

import json
from functools import cache
from pathlib import Path

import pandas as pd

from irtcore import calibrate

DATA = Path(__file__).parents[2] / "data"
R = json.loads((DATA / "statistics.json").read_text())
CHOICES = pd.read_csv(DATA / "choices.csv").dropna()
_MIXED = pd.read_csv(DATA / "mixed.csv").drop(columns="group")
TABLES = {
    "pilot": pd.read_csv(DATA / "pilot.csv"),
    "ratings": pd.read_csv(DATA / "ratings.csv").dropna(),
    "right": (CHOICES.drop(columns="group") == "A").astype(int),
    "mixed": _MIXED.dropna(),
    "gaps": _MIXED,
}
COMPLETE_FITS = [case for case, found in R["fits"].items() if "m2" in found]


@cache
def fit_of(case):
    table, model = case.split()
    return calibrate(TABLES[table], model, common_c=model == "3pl")
