"""Fairness between groups: how often DIF is named rightly and wrongly, and the time beside mirt"""

import numpy as np

from irtcore import analyse, read_responses
from tests.group_pilots import GroupPilot, has_dif, unfair

from .dif_ceiling import best_tests, mantel_haenszel
from .measuring import NO_R, r_seconds, report, seconds

TESTS = [
    ("rasch", 20),
    ("2pl", 10),
    ("2pl", 20),
    ("2pl", 40),
    ("choice", 20),
    ("pcm", 10),
    ("grm", 6),
    ("grm", 20),
]
RUNS = {"none": 100, "one": 60, "a third": 40, "half": 40}
MORE_RUNS = {("choice", 20): {"none": 200, "one": 300}, ("2pl", 40): {"none": 300}}
MIRT = (
    "DIF(multipleGroup(x[-ncol(x)], 1, x$group, invariance = c(names(x)[-ncol(x)], 'free_means', 'free_var'),"
    " verbose = FALSE), c('a1', 'd'), scheme = 'drop', verbose = FALSE)"
)


def pilots(format, items, share, runs):
    """Each with the items that were made 0.7 harder for the weaker group, and its responses."""
    count = {"none": 0, "one": 1, "a third": items // 3, "half": items // 2}[share]
    for seed in range(runs):
        pilot = GroupPilot(format, items=items, seed=100_000 * (count + 1) + seed)
        yield pilot, pilot.shift(pilot.random.permutation(items)[:count]), pilot.read()


def outcome(pilot, planted, responses):
    """The share of the shifted items, or else whether it happened in this test."""
    found = analyse(responses)
    named, items = unfair(found), found.groups.items
    cleared = set(items.index[~(items.dif | items.undecided).astype(bool)])
    own = {"a finding": has_dif(found), "no verdict": bool(found.groups.problem)}
    if planted:
        own["named"], own["cleared"] = (len(planted & x) / len(planted) for x in (named, cleared))
        own["a fair item named"] = bool(named - planted)
    else:
        own["undecided"] = items.undecided.sum() / pilot.items
    if pilot.format == "choice" and len(planted) < 2:
        marked = mantel_haenszel(pilot)
        own["Mantel-Haenszel"] = bool(marked & planted if planted else marked)
        own |= best_tests(pilot, pilot.names.index(*planted)) if planted else {}
    return own


def averaged(runs):
    mean = {name: np.mean([run[name] for run in runs]) for name in runs[0]}
    return mean, f"of {len(runs)}: " + ", ".join(f"{name} {value:.1%}" for name, value in mean.items())


def rates(format, items):
    for share, runs in (RUNS | MORE_RUNS.get((format, items), {})).items():
        mean, text = averaged([outcome(*each) for each in pilots(format, items, share, runs)])
        met = {"none": mean["a finding"] <= 0.1, "one": mean.get("named", 0) >= 0.9}.get(share)
        report(f"{format}, {items} items, {share} shifted", text, met)


def ceiling():
    """The best tests cost little, so they get more pilots."""
    runs = [best_tests(x, x.names.index(*planted)) for x, planted, _ in pilots("choice", 20, "one", 2000)]
    report("choice, 20 items, one shifted", averaged(runs)[1])


def beside_mirt(folder):
    pilot, path = GroupPilot("2pl"), folder / "groups.csv"
    pilot.shift(pilot.middling())
    pilot.read()
    pilot.table.to_csv(path, index=False)
    ours = seconds(lambda: analyse(read_responses(path, group="group")))
    label, text = "2pl, 2 × 700 × 20", f"all of analyse takes {ours:.2f} s"
    if theirs := r_seconds(f"library(mirt); x <- read.csv('{path}')", MIRT, repeats=1):
        report(label, f"{text} ({ours / theirs:.3f} of mirt's {theirs:.1f} s)", ours <= theirs / 20)
    else:
        report(label, f"{text}. {NO_R}")


def with_many_groups():
    for count in (15, 120):
        responses = GroupPilot("2pl", [200] * count, [k / count for k in range(count)]).read()
        taken = seconds(lambda responses=responses: analyse(responses), 1)
        report(f"2pl, {count} × 200 × 20", f"{1000 * taken / count:.0f} ms a group")


def run(folder):
    beside_mirt(folder)
    with_many_groups()
    for test in TESTS:
        rates(*test)
    ceiling()
