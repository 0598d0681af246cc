"""A design of booklets like that of TIMSS, on one thread, beside TAM at its defaults"""

from dataclasses import replace

import numpy as np

from irtcore import analyse, calibrate, read_responses, simulate_responses

from .measuring import NO_R, r_seconds, random_bank, report, seconds

PERSONS, BLOCKS, IN_A_BLOCK = 3000, 14, 12
OMITTED = (0, 0.03)
"""TIMSS scores an omission as wrong. Left blank, omissions make the persons of a booklet differ."""
TAM = {
    "rasch": "tam.mml(x, verbose = FALSE)",
    "2pl": "tam.mml.2pl(x, verbose = FALSE)",
}


def booklets_file(folder, omitted):
    """Each booklet has two blocks, and shares one with the next. So a person sees a seventh of the items."""
    frame = simulate_responses(random_bank(BLOCKS * IN_A_BLOCK, "2pl"), PERSONS, seed=1).to_frame()
    random = np.random.default_rng(1)
    ahead = np.arange(frame.shape[1]) // IN_A_BLOCK - random.integers(BLOCKS, size=(PERSONS, 1))
    given = (ahead % BLOCKS < 2) & (random.random(frame.shape) >= omitted)
    frame.where(given).to_csv(path := folder / "booklets.csv", index=False, float_format="%d")
    return path


def beside(label, ours, theirs, target):
    if theirs:
        text = f"{1000 * ours:.0f} ms ({ours / theirs:.2f} of TAM's {theirs:.2f} s)"
        report(label, text, ours <= target * theirs)
    else:
        report(label, f"{1000 * ours:.0f} ms. {NO_R}")


def run(folder):
    for omitted in OMITTED:
        compare(booklets_file(folder, omitted), f"{omitted:.0%} omitted")


def compare(path, label):
    responses = read_responses(path)
    size, setup = f"{PERSONS:,} × {len(responses.items)}, {label}", f"library(TAM); x <- read.csv('{path}')"
    theirs = {model: r_seconds(setup, call) for model, call in TAM.items()}
    for model in TAM:  # A copy shares no prepared data.
        ours = seconds(lambda model=model: calibrate(replace(responses), model))
        beside(f"{model}, {size}", ours, theirs[model], 1 / 10)
    beside("analyse, beside one 2PL", seconds(lambda: analyse(replace(responses)), 3), theirs["2pl"], 2)
