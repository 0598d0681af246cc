"""Fairness between groups: how often DIF is named rightly and wrongly, and the time beside mirt"""

from irtcore import analyse, read_responses
from tests.group_pilots import GroupPilot, has_dif, unfair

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
SEEDS = range(40)
MIRT = (
    "DIF(multipleGroup(x[-ncol(x)], 1, x$group, invariance = c(names(x)[-ncol(x)], 'free_means', 'free_var'),"
    " verbose = FALSE), c('a1', 'd'), scheme = 'drop', verbose = FALSE)"
)


def with_shifts(format, items, count, seed):
    """The items that were made 0.7 harder for the weaker group, whichever they are, and the analysis."""
    pilot = GroupPilot(format, items=items, seed=seed)
    return pilot.shift(pilot.random.permutation(items)[:count]), analyse(pilot.read())


def rates(format, items):
    alarms = sum(has_dif(with_shifts(format, items, 0, seed)[1]) for seed in SEEDS)
    report(
        f"{format}, {items} items, all fair",
        f"a finding in {alarms} of {len(SEEDS)}",
        alarms <= len(SEEDS) / 10,
    )
    for count in (1, items // 3):
        runs = [with_shifts(format, items, count, 1000 * count + seed) for seed in SEEDS]
        named = sum(len(planted & unfair(found)) for planted, found in runs) / count / len(runs)
        wronged = sum(bool(unfair(found) - planted) for planted, found in runs)
        text = f"{named:.0%} named; a fair item named in {wronged} of {len(runs)}"
        report(f"{format}, {items} items, {count} shifted", text, named >= 0.9 if count == 1 else None)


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
