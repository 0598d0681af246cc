"""Large files of responses with IDs, beside pandas, which checks nothing"""

import numpy as np
import pandas as pd

from irtcore import read_responses

from .measuring import allocated_megabytes, report, seconds

CASES = (
    ("xlsx", 50_000, 30, pd.DataFrame.to_excel, pd.read_excel),
    ("csv", 100_000, 40, pd.DataFrame.to_csv, pd.read_csv),
    ("csv", 1_000_000, 40, pd.DataFrame.to_csv, pd.read_csv),
)


def run(folder):
    for kind, persons, items, write, read in CASES:
        answers = np.random.default_rng(0).integers(0, 2, (persons, items), np.int8)
        ids, path = pd.Index([f"P{i:07}" for i in range(persons)], name="id"), folder / f"{persons}.{kind}"
        write(pd.DataFrame(answers, ids).add_prefix("q"), path)
        ours, theirs = (seconds(lambda f=f, path=path: f(path), 1) for f in (read_responses, read))
        memory = allocated_megabytes(lambda path=path: read_responses(path))
        text = f"{ours:.2f} s ({ours / theirs:.2f} of pandas'), {memory:.0f} MB"
        report(f"{kind}, {persons:,} × {items}", text, ours <= theirs / 2)
