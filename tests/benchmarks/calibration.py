"""Calibration on one thread, beside R mirt and TAM at their defaults"""

import statistics
from urllib.request import urlopen

from irtcore import calibrate, read_responses
from tests.servers import serving

from .measuring import (
    NO_R,
    allocated_megabytes,
    chromium,
    r_seconds,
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
}
TARGETS = {"mirt": 1 / 3, "TAM": 1 / 2}


def beside_peers(path, model):
    responses = read_responses(path)
    ours = seconds(lambda: calibrate(responses, model))
    for peer, call in PEERS[model].items():
        label = f"{model}, {len(responses.answers):,} × {len(responses.items)}"
        if theirs := r_seconds(f"library({peer}); x <- read.csv('{path}')", call):
            report(
                label,
                f"{1000 * ours:.0f} ms ({ours / theirs:.2f} of {peer}'s {theirs:.2f} s)",
                ours <= TARGETS[peer] * theirs,
            )
        else:
            report(label, f"{1000 * ours:.0f} ms. {NO_R}")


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
