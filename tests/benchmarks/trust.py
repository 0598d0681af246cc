"""Whether the advice of `analyse` can be trusted, on seeded simulated tests"""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np

from irtcore import analyse
from tests.pilots import FAULTS, FORMATS, Pilot, alarms, guessed, is_named

from .measuring import report

DESIGNS = [
    {"items": items, "skew": skew, "missing": missing}
    for items, skew, missing in product((10, 20, 40), (0, 1), (0, 0.15))
]
RUNS = 120
FIRST_SEED = 2000
"""The tests, and the setting of the rules, used lower ones."""


def pilot(formats, persons, run):
    design = DESIGNS[run // len(formats) % len(DESIGNS)]
    return Pilot(formats[run % len(formats)], persons, seed=FIRST_SEED + run, **design)


def with_fault(fault, persons, run):
    responses, kind, items = fault(planned := pilot(FAULTS[fault], persons, run))
    return is_named(analyse(responses), kind, items), planned.items


def sound(persons, run):
    planned = pilot(FORMATS, persons, run)
    found = analyse(planned.read())
    is_rasch = found.best and not found.fit.model.free_slopes
    said = "no verdict" if not found.best else "Rasch will do" if is_rasch else "slopes differ"
    return [each.kind for each in alarms(found)], said if planned.format in ("rasch", "pcm") else None


def unequal_slopes(persons, run):
    planned = pilot(["2pl"], persons, run)
    planned.a = np.linspace(0.5, 2.5, planned.items)
    return analyse(planned.read()).best


def guessing(persons, run):
    """Whether a lone guessed item is named, and how many hard multiple-choice items are called weak."""
    responses, kind, items = guessed(pilot(["rasch", "2pl"], persons, run))
    hard = pilot(["choice"], persons, run)
    hard.a[:2], hard.b[:2], hard.c[:] = 2, 2, 0.25
    weak = {name for each in analyse(hard.read()).findings if each.kind == "weak" for name in each.items}
    return is_named(analyse(responses), kind, items), len(weak & {"q1", "q2"}) / 2


def shares(things):
    counts = Counter(filter(None, things))
    return ", ".join(f"{name} {count / counts.total():.0%}" for name, count in counts.most_common())


def run(folder):
    with ProcessPoolExecutor(2) as pool:

        def many(work, *arguments, runs=RUNS):
            return list(pool.map(work, *([each] * runs for each in arguments), range(runs)))

        for persons in (100, 250, 500, 2000):
            kinds, verdicts = zip(*many(sound, persons), strict=True)
            rate, listed = np.mean(list(map(bool, kinds))), dict(Counter(x for own in kinds for x in own))
            report(f"sound, {persons:,} persons", f"{rate:.1%} raise an alarm {listed}", rate <= 0.1)
            report("  the Rasch tests among them", shares(verdicts))
            verdicts = many(unequal_slopes, persons, runs=RUNS // 2)
            report("  slopes from 0.5 to 2.5", shares(best or "no verdict" for best in verdicts))
        for persons in (500, 2000):
            named, wronged = np.mean(many(guessing, persons, runs=RUNS // 2), axis=0)
            report(
                f"guessing, {persons:,} persons",
                f"{named:.0%} named; {wronged:.0%} of hard items called weak",
            )
        for fault, persons in product(FAULTS, (200, 500)):
            named, items = np.array(many(with_fault, fault, persons, runs=RUNS if persons == 500 else 60)).T
            by_length = ", ".join(f"{named[items == x].mean():.0%} of {x} items" for x in np.unique(items))
            met = named.mean() >= 0.9 if persons == 500 else None
            report(f"{fault.__name__}, {persons} persons", f"{named.mean():.0%} named ({by_length})", met)
