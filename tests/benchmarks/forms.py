"""The best form from 20,000 items, beside scipy.optimize.milp"""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from irtcore.scoring.mean_information import mean_information

from .measuring import random_bank, report, seconds

COUNT, TOPICS, LENGTH = 20_000, 12, 20


def compare(model):
    """The solver is handed each item's information, and our time includes working that out."""
    bank, topics = random_bank(COUNT, model), np.random.default_rng(0).integers(TOPICS, size=COUNT)
    bank.details = {"Topic": [f"Topic {topic}" for topic in topics]}
    (information,) = mean_information(bank, 0, 2)
    keep, avoid = np.arange(COUNT) == information.argmin(), np.arange(COUNT) == information.argmax()
    wishes = {"keep": [bank.names[keep.argmax()]], "avoid": [bank.names[avoid.argmax()]]}
    constraints = [
        LinearConstraint(np.ones(COUNT), LENGTH, LENGTH),
        LinearConstraint(csr_array((np.ones(COUNT), (topics, np.arange(COUNT)))), 1, 3),
    ]
    found = {}

    def assemble():
        found["ours"] = bank.assemble(LENGTH, (0, 2), per="Topic", least=1, most=3, **wishes).names

    def solve(**options):
        bounds = Bounds(keep, ~avoid)
        solved = milp(-information, integrality=1, bounds=bounds, constraints=constraints, options=options)
        found["theirs"] = [bank.names[position] for position in np.flatnonzero(solved.x > 0.5)]

    ours, theirs, at_best = seconds(assemble), seconds(solve, 1), seconds(lambda: solve(presolve=False), 3)
    is_same = found["ours"] == found["theirs"]
    text = (
        f"{1000 * ours:.0f} ms ({ours / theirs:.3f} of milp's, {ours / at_best:.3f} without its presolve),"
        f" {'the same' if is_same else 'other'} items"
    )
    report(f"{LENGTH} of {COUNT:,} {model} items", text, is_same and ours <= min(theirs, at_best) / 10)


def run(folder):
    for model in ("3pl", "grm"):
        compare(model)
