"""In a notebook: figures, and scoring persons on known items"""

import numpy as np

import irt_explorer
from irtcore import calibrate, simulate_responses

from .measuring import NO_R, r_seconds, random_bank, report, seconds


def run(folder):
    bank = random_bank(20)
    responses = simulate_responses(bank, 10_000, seed=1)
    large, fit = random_bank(5000), calibrate(responses, "grm")
    things = {
        "one item": lambda: irt_explorer.plot(bank["Q1"]),
        "both families": lambda: irt_explorer.plot(bank["Q1"], "families", match=True),
        "a bank of 5,000": lambda: irt_explorer.plot(large),
        "a fit of 20 items": lambda: irt_explorer.plot(fit),
    }
    for label, work in things.items():
        report(f"plot, {label}", f"{1000 * seconds(work):.0f} ms")

    answers = responses.to_frame()
    answers.to_csv(folder / "answers.csv", index=False)
    np.savetxt(folder / "items.txt", np.ravel([[item.a, *item.intercepts] for item in bank.values()]))
    setup = f"""library(mirt); x <- read.csv('{folder}/answers.csv')
        values <- mirt(x, 1, 'graded', pars = 'values')
        values$value[1:100] <- scan('{folder}/items.txt', quiet = TRUE)
        test <- mirt(x, 1, 'graded', pars = values, TOL = NaN, verbose = FALSE)"""
    for method in ("eap", "wle"):
        ours = seconds(lambda method=method: bank.scores(answers, method))
        theirs = r_seconds(setup, f"fscores(test, '{method.upper()}', full.scores.SE = TRUE)", repeats=1)
        beside = f" ({ours / theirs:.3f} of mirt's)" if theirs else f". {NO_R}"
        label = f"bank.scores, {method.upper()}, 10,000 × 20 ratings"
        report(label, f"{1000 * ours:.0f} ms{beside}", ours <= theirs / 2 if theirs else None)
