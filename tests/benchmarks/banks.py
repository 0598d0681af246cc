"""Banks of 40, 500 and 5,000 graded items"""

import numpy as np

from irtcore import Bank, read_bank
from tests.showing import run_task, show

from .measuring import NO_R, allocated_megabytes, bank_file, r_seconds, random_bank, report, seconds


def open_and_review(path):
    show("/bank", documents=run_task("/bank", [(path.name, path.read_bytes())], ["open"])["documents"])


def run(folder):
    last = None
    for count in (40, 500, 5000):
        path = bank_file(folder, count)
        reading = seconds(lambda path=path: read_bank(path))
        per_item = (
            np.array(
                [
                    measure(lambda path=path: open_and_review(path))
                    for measure in (seconds, allocated_megabytes)
                ]
            )
            / count
        )
        text = (
            f"read_bank {1000 * reading:.0f} ms;"
            f" open and review {1000 * count * per_item[0]:.0f} ms, {count * per_item[1]:.1f} MB"
        )
        report(f"{count:,} items", text, None if last is None else (per_item <= 1.1 * last).all())
        last = per_item

    items, theta = dict(random_bank(500)), np.linspace(-6, 6, 121)
    ours = seconds(lambda: Bank(items).information(theta))
    np.savetxt(folder / "items.txt", np.ravel([[item.a, *item.intercepts] for item in items.values()]))
    setup = f"""library(mirt); x <- as.data.frame(matrix(0:4, 5, 500))
        values <- mirt(x, 1, 'graded', pars = 'values')
        values$value[1:2500] <- scan('{folder}/items.txt', quiet = TRUE)
        test <- mirt(x, 1, 'graded', pars = values, TOL = NaN, verbose = FALSE)"""
    if theirs := r_seconds(setup, "for (i in 1:5) testinfo(test, matrix(seq(-6, 6, length.out = 121)))"):
        report(
            "test information, 500 items × 121 points",
            f"{1000 * ours:.1f} ms ({ours / (theirs / 5):.2f} of mirt's)",
            ours <= theirs / 15,
        )
    else:
        report("test information, 500 items × 121 points", f"{1000 * ours:.1f} ms. {NO_R}")
