"""The verdicts and findings on some hundreds of seeded tests, so that no change in them goes unnoticed.

`python -m tests.recorded` renews tests/data/findings.json. Read its diff before you commit it.
The record holds decisions and no estimates, so a processor that rounds otherwise gives the same.
"""

import json
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from irtcore import Bank, analyse, make_item
from irtcore.checks.review import review
from irtcore.fitting.calibration import calibrate
from tests import pilots
from tests.group_pilots import GroupPilot
from tests.pilots import FAULTS, FORMATS, RATED, Pilot

RECORD = Path(__file__).parent / "data" / "findings.json"


def sound(pilot):
    return (pilot.read(),)


def booklets(pilot):
    """Each of three booklets lacks a third of the items."""
    answers = pilot.answers().astype(float)
    for k in range(3):
        answers[k::3, k::3] = np.nan
    return (pilot.read(answers),)


def close_traits(pilot):
    return pilots.two_traits(pilot, 0.66)


def unrelated(pilot):
    pilot.a[:], pilot.keywords["stray_codes"] = 0, "answers"
    return (pilot.read(),)


def alike_persons(pilot):
    pilot.theta *= 0.45
    return (pilot.read(),)


def copied(pilot):
    answers = pilot.answers()
    answers[:, 1] = answers[:, 0]
    return (pilot.read(answers),)


def swapped_codes(pilot):
    answers, (i,) = pilot.answers(), pilot.middling()
    answers[:, i] = np.array([0, 1, 4, 3, 2, 5])[answers[:, i]]
    return (pilot.read(answers),)


def falling(pilot):
    pilot.a[pilot.middling()] = -0.35
    return (pilot.read(),)


def tempting(pilot):
    """Many of the ablest choose one wrong option of an item."""
    answers, (i,) = pilot.answers(), pilot.middling()
    is_tempted = (pilot.theta[:, i] > 0) & (pilot.random.random(pilot.persons) < 0.35)
    answers[:, i] = np.where(answers[:, i] == (pilot.key[i] + 1) % 4, (pilot.key[i] + 2) % 4, answers[:, i])
    answers[is_tempted & (pilot.theta[:, i] < 1.2), i] = (pilot.key[i] + 1) % 4
    return (pilot.read(answers),)


def easily_guessed(pilot):
    (i,) = pilot.middling()
    pilot.a[i], pilot.b[i], pilot.c[i] = 3, 0.5, 0.55
    return (pilot.read(),)


def several_faults(pilot):
    flat, far, first, second = pilot.middling(4)
    pilot.a[flat], pilot.a[far], pilot.b[far] = 0.1, 1, -4
    answers = pilot.answers()
    answers[::2, second] = answers[::2, first]
    return (pilot.read(answers),)


def reversed_and_far(pilot):
    """The far item is reversed as it is read."""
    pilot.a[0], pilot.b[0], pilot.keywords["reverse"] = -1, 3.5, ["q1"]
    return (pilot.read(),)


def shifted(pilot, count=2):
    pilot.shift(pilot.middling(count), 0.9)
    return (pilot.read(),)


def half_shifted(pilot):
    return shifted(pilot, pilot.items // 2)


def _analysed(plant, make, as_one=False, **design):
    return analyse(plant(make(**design))[0], as_one=as_one)


def _tests():
    def each(plants, formats, label="", seeds=(1,), make=Pilot, **design):
        for plant, format, seed in product(plants, formats, seeds):
            name = " ".join(filter(None, [plant.__name__, format, label, str(seed)]))
            usual = {"items": 10 if format in RATED else 14, "format": format, "seed": seed}
            yield name, partial(_analysed, plant, make, **usual | design)

    yield from each([sound], FORMATS, seeds=(1, 2, 3))
    yield from each([sound], FORMATS, "skewed", skew=1.2)
    yield from each([sound], FORMATS, "with gaps", missing=0.2)
    yield from each([sound], FORMATS, "short", items=4)
    for plant, formats in FAULTS.items():
        yield from each([plant], formats, seeds=(1, 2), persons=700)
    for persons in (30, 80):
        yield from each([sound, pilots.weak, pilots.repeated], FORMATS, f"of {persons}", persons=persons)
    yield from each([booklets, close_traits, unrelated, alike_persons, several_faults], FORMATS)
    yield from each([pilots.two_traits], FORMATS, "as one", as_one=True)
    yield from each([copied, falling, reversed_and_far], ("rasch", "2pl", "grm"))
    yield from each([swapped_codes], RATED, seeds=(1, 2))
    yield from each([tempting, easily_guessed], ["choice"], seeds=(1, 2), persons=1500)
    yield from each([pilots.guessed], ["rasch", "2pl"], seeds=(1, 2), persons=1500)
    in_groups = [sound, shifted, half_shifted, pilots.two_traits]
    yield from each(in_groups, FORMATS, "in groups", make=GroupPilot, sizes=(450, 450))
    three = {"sizes": (400, 300, 20), "means": (0, -0.5, 0)}
    yield from each([shifted], FORMATS, "in three groups", make=GroupPilot, **three)


def _made_up_bank(seed):
    """Its parameters are spread so widely that it breaks some of the rules."""
    random, items = np.random.default_rng(seed), {}
    for i in range(random.integers(4, 16)):
        a, b, steps = random.normal(1, 0.7), random.normal(0, 1.5), random.normal([-1, 0, 1], 0.7)
        items[f"q{i + 1}"] = [
            make_item("2pl", a=a, b=b),
            make_item("3pl", a=a, b=b, c=random.uniform(0, 0.5)),
            make_item("gpcm", a=a, b=b, steps=steps),
            make_item("grm", a=abs(a), b=b, steps=np.sort(steps)),
            make_item("2pl", a=a * 30, b=b) if seed % 5 == 0 else make_item("rasch", b=b),
            make_item("pcm", steps=[-30, 0, 1] if seed % 4 == 0 else steps),
        ][random.integers(6)]
    return review(Bank(items).with_population(sd=(1, 0.6, 1.8)[seed % 3]))


def _fitted_bank(plant, format):
    responses = plant(Pilot(format, items=10, seed=1))[0]
    return review(calibrate(responses, "gpcm" if format in RATED else "2pl").bank)


TESTS = dict(_tests())
"""By name, a function that gives an analysis."""
BANKS = {f"bank {seed}": partial(_made_up_bank, seed) for seed in range(60)} | {
    f"bank fitted to {plant.__name__} {format}": partial(_fitted_bank, plant, format)
    for plant in (pilots.reversed_item, pilots.weak, pilots.seldom_used, pilots.off_target)
    for format in FAULTS[plant]
}
"""By name, a function that gives a bank's findings."""


def _line(finding):
    """Items are sorted, since two of them may be all but equally bad."""
    items = " ".join(sorted(finding.items, key=lambda name: int(name[1:])))
    return f"{finding.severity}, {finding.kind}, {finding.title}: {items}".strip()


def outcome(name):
    """An analysis's model and headline, and then a line for each finding, the worst first."""
    if name in BANKS:
        return list(map(_line, BANKS[name]()))
    found = TESTS[name]()
    return [f"{found.best}: {found.verdict.headline}", *map(_line, found.findings)]


if __name__ == "__main__":
    lines = (f'"{name}": {json.dumps(outcome(name), ensure_ascii=False)}' for name in TESTS | BANKS)
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
