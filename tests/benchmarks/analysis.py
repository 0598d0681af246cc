"""All of `analyse` on one thread, beside the same fits and checks in R mirt"""

from irtcore import analyse, read_responses

from .measuring import NO_R, allocated_megabytes, r_seconds, report, responses_file, seconds

MODELS = {"2pl": ["Rasch", "3PL", "4PL", "2PL"], "grm": ["Rasch", "rsm", "gpcm", "graded"]}
"""The checks are made on the last. mirt is spared the fits with a common c and with a free shape of θ."""
CHECKS = "itemfit(fit, 'S_X2'); residuals(fit, type = 'Q3', verbose = FALSE); fscores(fit); itemstats(x)"


def everything(path):
    found = analyse(read_responses(path))
    return found.items, found.reliability, found.diagnostics


def run(folder):
    for persons, items, model in [(10_000, 40, "2pl"), (10_000, 40, "grm"), (300, 12, "2pl")]:
        path = responses_file(folder, persons, items, model)
        ours, label = seconds(lambda path=path: everything(path), 3), f"{model} data, {persons:,} × {items}"
        fits = "".join(
            f"fit <- mirt(x, 1, '{x}', verbose = FALSE); "
            for x in MODELS[model]
            if x != "4PL" or persons >= 1000
        )
        if theirs := r_seconds(f"library(mirt); x <- read.csv('{path}')", f"{{{fits}{CHECKS}}}", 1):
            report(label, f"{ours:.2f} s ({ours / theirs:.2f} of mirt's {theirs:.1f} s)", ours <= theirs / 5)
        else:
            report(label, f"{ours:.2f} s. {NO_R}")
    smaller = None
    for persons in (12_500, 125_000):
        path = responses_file(folder, persons, 120, "2pl")
        taken = (
            seconds(lambda path=path: everything(path), 1),
            allocated_megabytes(lambda path=path: everything(path)),
        )
        is_linear = smaller and all(large <= 11 * small for large, small in zip(taken, smaller, strict=True))
        report(f"read and analyse {persons:,} × 120", "{:.1f} s, {:.0f} MB".format(*taken), is_linear)
        smaller = taken
