"""Calibration on one thread, beside R mirt and TAM at their defaults"""

import statistics
from dataclasses import replace
from urllib.request import urlopen

import numpy as np

from irtcore import calibrate, read_responses, simulate_responses
from irtcore.quadrature import normal_weights
from tests.servers import serving

from .measuring import (
    NO_R,
    allocated_megabytes,
    chromium,
    r_numbers,
    r_seconds,
    random_bank,
    report,
    resident_megabytes,
    responses_file,
    seconds,
    watching,
)
from .waiting import upload

PEERS = {
    "2pl": {"mirt": "mirt(x, 1, '2PL', verbose = FALSE)", "TAM": "tam.mml.2pl(x, verbose = FALSE)"},
    "grm": {"mirt": "mirt(x, 1, 'graded', verbose = FALSE)"},
    "gpcm": {
        "mirt": "mirt(x, 1, 'gpcm', verbose = FALSE)",
        "TAM": "tam.mml.2pl(x, irtmodel = 'GPCM', verbose = FALSE)",
    },
    "3pl": {"mirt": "mirt(x, 1, '3PL', verbose = FALSE)"},
    "nominal": {"mirt": "mirt(x, 1, 'nominal', verbose = FALSE)"},
}
WITH_PRIORS = ("3pl", "nominal")
THETA = np.linspace(-3, 3, 25)


def beside_peers(path, model):
    responses = read_responses(path)
    ours = seconds(lambda: calibrate(replace(responses), model))  # A copy shares no prepared data.
    for peer, call in PEERS[model].items():
        label = f"{model}, {len(responses.answers):,} × {len(responses.items)}"
        if theirs := r_seconds(f"library({peer}); x <- read.csv('{path}')", call):
            report(
                label,
                f"{1000 * ours:.0f} ms ({ours / theirs:.2f} of {peer}'s {theirs:.2f} s)",
                ours <= theirs / 10,
            )
        else:
            report(label, f"{1000 * ours:.0f} ms. {NO_R}")


def beside_the_truth(folder, persons, items, samples):
    """The root mean square distance of fitted 3PL curves from the true ones, over a normal θ."""
    bank, squares = random_bank(items, "3pl"), []
    true = bank.by_item(THETA, "expected")[0]
    for seed in range(samples):
        path = responses_file(folder, persons, items, "3pl", seed)
        ours = calibrate(read_responses(path), "3pl").bank.by_item(THETA, "expected")[0]
        theirs = r_numbers(
            f"library(mirt); x <- read.csv('{path}'); fit <- {PEERS['3pl']['mirt']}",
            "t(probtrace(fit, matrix(seq(-3, 3, length.out = 25)))[, c(FALSE, TRUE)])",
        )
        fitted = np.array([ours, np.reshape(theirs, true.shape) if theirs else ours])
        squares.append(((fitted - true) ** 2).mean(axis=2) @ normal_weights(THETA))
    own, peer = np.sqrt(np.mean(squares, axis=0))
    text = f"{own:.4f} (mirt's {peer:.4f})" if theirs else f"{own:.4f}. {NO_R}"
    report(f"3pl curves' error, {persons:,} × {items}", text, bool(own <= peer) if theirs else None)


def growth(model):
    """Ten times the persons should take at most eleven times the time and the memory."""
    found = []
    for persons in (12_500, 125_000):
        responses = simulate_responses(random_bank(120, model), persons, seed=1)

        def fit(responses=responses):
            return calibrate(replace(responses), model)

        found.append([seconds(fit, 3), allocated_megabytes(fit)])
    text = "{:.2f} s, {:.0f} MB; then {:.2f} s, {:.0f} MB".format(*found[0], *found[1])
    report(f"{model}, 12,500 and 125,000 × 120", text, bool(np.divide(found[1], found[0]).max() <= 11))


def standard_errors(persons, items, model):
    fit = calibrate(simulate_responses(random_bank(items, model), persons, seed=1), model)
    taken = seconds(lambda: fit.parameters(standard_errors=True), 1)
    report(f"standard errors, {model}, {persons:,} × {items}", f"{taken:.2f} s", taken < 5)


def with_priors_and_errors(folder):
    for model in WITH_PRIORS:
        for persons, items in [(10_000, 40), (500, 20)]:
            beside_peers(responses_file(folder, persons, items, model), model)
    for persons, items, samples in [(200, 20, 5), (1000, 20, 3), (10_000, 40, 1)]:
        beside_the_truth(folder, persons, items, samples)
    for model in WITH_PRIORS:
        growth(model)
    for case in [(2000, 500, "2pl"), (10_000, 500, "grm"), (125_000, 120, "3pl")]:
        standard_errors(*case)


def through_the_page(path):
    with chromium() as browser, serving() as server:
        page = browser.new_page()
        page.goto(f"{server.url}/data")
        page.wait_for_timeout(2000)

        def sweep():
            return seconds(lambda: urlopen(f"{server.url}/_sweep?page=/&slider=b").read(), 1)

        alone = statistics.median(sweep() for _ in range(9))
        with (
            watching(lambda: resident_megabytes(server.process.pid)) as memory,
            watching(sweep, 0.3) as sweeps,
        ):
            taken = seconds(lambda: upload(page, path), 1)
    return taken, max(memory), statistics.median(sweeps) / alone


def run(folder):
    beside_peers(responses_file(folder, 10_000, 40, "2pl"), "2pl")
    for persons, items in [(10_000, 20), (400, 6)]:
        for model in ("grm", "gpcm"):
            beside_peers(responses_file(folder, persons, items, "grm"), model)
    with_priors_and_errors(folder)
    smaller = None
    for persons in (12_500, 125_000):
        path = responses_file(folder, persons, 120, "2pl")
        library = [
            measure(lambda path=path: calibrate(read_responses(path), "2pl"))
            for measure in (lambda work: seconds(work, 3), allocated_megabytes)
        ]
        *page, slowdown = through_the_page(path)
        text = "library {:.2f} s, {:.0f} MB; page {:.2f} s, {:.0f} MB in all".format(*library, *page)
        linear = smaller and all(
            large <= 11 * small for large, small in zip(library + page, smaller, strict=True)
        )
        report(
            f"read and fit {persons:,} × 120",
            f"{text}; others' sweeps × {slowdown:.1f}",
            smaller and linear and page[1] < 1000,
        )
        smaller = library + page
