"""The standard statistics on one thread, in CPU time, beside R mirt and psych"""

import time
from dataclasses import replace

import numpy as np

from irtcore import InputError, calibrate, read_responses, simulate_responses, stats
from irtcore.scoring.responses import Groups

from .measuring import NO_R, allocated_megabytes, r_numbers, random_bank, report, responses_file

TARGET = 1 / 5
OF_RESPONSES = {
    stats.classical: "alpha(x, warnings = FALSE)",
    stats.omega: "omega(x, 1, plot = FALSE)",
    stats.dimensionality: "fa.parallel(x, fa = 'pc', plot = FALSE)",
    stats.mantel_haenszel: "lapply(x[kept, ], function(y) mantelhaen.test(group[kept], y, sums[kept]))",
}
OF_FITS = {
    stats.model_fit: "M2(fit, type = 'C2')",
    stats.item_fit: "itemfit(fit, c('S_X2', 'infit'))",
    stats.person_fit: "personfit(fit)",
    stats.q3: "residuals(fit, 'Q3', verbose = FALSE)",
}


def in_two_groups(responses):
    return replace(responses, groups=Groups("group", ["a", "b"], np.arange(len(responses.answers)) % 2))


def calls(responses, model):
    """Each call gets a copy, which shares no counts or scores that an earlier one has worked out."""
    fit = calibrate(responses, model)
    return {each: lambda each=each: each(in_two_groups(responses)) for each in OF_RESPONSES} | {
        each: lambda each=each: each(replace(fit)) for each in OF_FITS
    }


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def beside_r(path, model, in_mirt):
    responses = read_responses(path)
    setup = (
        f"library(mirt); library(psych); options(mc.cores = 1); x <- read.csv('{path}'); sums <- rowSums(x);"
        "group <- seq_along(sums) %% 2; kept <- sums %in% names(which(table(sums) > 1));"
        f"fit <- mirt(x, 1, '{in_mirt}', verbose = FALSE)"
    )
    peers = (OF_RESPONSES | OF_FITS).values()
    theirs = iter(r_numbers(setup, ", ".join(f"sum(system.time({call})[1:2])" for call in peers)))
    for statistic, work in calls(responses, model).items():
        ours = min(cpu_seconds(work) for _ in range(3))
        label = f"{statistic.__name__}, {model}, {len(responses.answers):,} × {len(responses.items)}"
        if peer := next(theirs, None):
            text = f"{1000 * ours:.0f} ms ({ours / peer:.3f} of R's {peer:.2f} s)"
            report(label, text, ours <= TARGET * peer)
        else:
            report(label, f"{1000 * ours:.0f} ms. {NO_R}")


def at_size(persons, items, model):
    responses = simulate_responses(random_bank(items, model), persons, seed=1)
    for statistic, work in calls(responses, model).items():
        try:
            text = f"{cpu_seconds(work):.2f} s, {allocated_megabytes(work):.0f} MB"
        except InputError:
            text = "past its limit"
        report(f"{statistic.__name__}, {model}, {persons:,} × {items}", text)


def run(folder):
    for persons, items, model, in_mirt in [(10_000, 40, "2pl", "2PL"), (10_000, 20, "grm", "graded")]:
        beside_r(responses_file(folder, persons, items, model), model, in_mirt)
    for case in [(1_000_000, 40, "2pl"), (2000, 100, "2pl"), (2000, 500, "2pl"), (2000, 500, "grm")]:
        at_size(*case)
