"""Simulated pilot tests, sound or with one planted fault. The formulas here are not those of irtcore."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from scipy.stats import gamma

from irtcore import read_responses

FORMATS = ("rasch", "2pl", "choice", "pcm", "grm")
RATED = ("pcm", "grm")
ALARMS = {"unscored", "miskeyed", "reversed", "traits", "dependent", "unlinked", "misfit"}


@dataclass
class Pilot:
    """Its parameters can be changed before the persons answer."""

    format: str = "2pl"
    persons: int = 500
    items: int = 20
    skew: float = 0
    missing: float = 0
    seed: int = 0
    keywords: dict = field(default_factory=dict)

    def __post_init__(self):
        self.random = random = np.random.default_rng([self.seed, self.persons, self.items])
        self.names = [f"q{i + 1}" for i in range(self.items)]
        self.theta = np.tile(self.trait()[:, None], self.items)
        slopes = {"2pl": (0.8, 2), "choice": (1, 2.2), "grm": (1.1, 2.3)}.get(self.format, (1, 1))
        self.a = random.uniform(*slopes, self.items)
        self.b = random.permutation(np.linspace(-1.5, 1.5, self.items)) / (1 + (self.format in RATED))
        self.c = np.full(self.items, 0.2 * (self.format == "choice"))
        self.steps = np.array([-1.5, -0.5, 0.5, 1.5]) + random.normal(0, 0.15, (self.items, 4))
        self.key = random.integers(4, size=self.items)
        if self.format == "choice":
            self.keywords["key"] = ["ABCD"[k] for k in self.key]

    def trait(self):
        if not self.skew:
            return self.random.normal(size=self.persons)
        shape = 4 / self.skew**2
        return (gamma.rvs(shape, size=self.persons, random_state=self.random) - shape) / shape**0.5

    def _pick(self, p):
        return (self.random.random(p.shape[:-1])[..., None] > p.cumsum(axis=-1)[..., :-1]).sum(axis=-1)

    def answers(self):
        z = self.a * (self.theta - self.b)
        if self.format in RATED:
            z = z[..., None] - self.a[:, None] * np.sort(self.steps)
            if self.format == "grm":
                return 1 + (self.random.random(z.shape[:2])[..., None] < expit(z)).sum(axis=-1)
            return 1 + self._pick(softmax(np.pad(z.cumsum(axis=-1), [(0, 0), (0, 0), (1, 0)]), axis=-1))
        right = self.random.random(z.shape) < self.c + (1 - self.c) * expit(z)
        if self.format != "choice":
            return right.astype(int)
        # Among the wrong options, some suit the weakest and others the middling.
        slopes, popularity = self.random.normal(0, [[[0.25]], [[0.5]]], (2, self.items, 3))
        wrong = self._pick(softmax(slopes * self.theta[..., None] + popularity, axis=-1))
        return np.where(right, self.key, (self.key + 1 + wrong) % 4)

    def read(self, answers=None, **columns):
        table = pd.DataFrame(self.answers() if answers is None else answers, columns=self.names)
        if "key" in self.keywords:
            table = table.map(lambda k: None if pd.isna(k) else "ABCD"[int(k)])
        table = table.mask(self.random.random(table.shape) < self.missing)
        self.table = table.assign(**columns)
        return read_responses(self.table, items=self.names, **{"blanks": "missing"} | self.keywords)

    def middling(self, count=1):
        """Items of middling difficulty, in which a fault has a size that matters."""
        return self.random.permutation(np.argsort(np.abs(self.b))[: max(self.items // 2, count)])[:count]

    def named(self, places):
        return {self.names[i] for i in places}


def unscored(pilot):
    del pilot.keywords["key"]
    return pilot.read(pilot.answers() + 1), "unscored", set(pilot.names)


def miskeyed(pilot):
    (i,) = pilot.middling()
    pilot.keywords["key"][i] = "ABCD"[(pilot.key[i] + pilot.random.integers(1, 4)) % 4]
    return pilot.read(), "miskeyed", pilot.named([i])


def reversed_item(pilot):
    answers, (i,) = pilot.answers(), pilot.middling()
    answers[:, i] = answers.min() + answers.max() - answers[:, i]
    return pilot.read(answers), "reversed", pilot.named([i])


def dont_know(pilot):
    answers, code = pilot.answers(), pilot.random.choice([0, 6])
    answers[pilot.random.random(answers.shape) < 0.05] = code
    pilot.keywords["stray_codes"] = "answers"
    return pilot.read(answers), "categories", set(pilot.names)


def two_traits(pilot, correlation=0.5):
    second = pilot.random.permutation(pilot.items)[: pilot.items // 2]
    other = correlation * pilot.theta[:, 0] + (1 - correlation**2) ** 0.5 * pilot.trait()
    pilot.theta[:, second] = other[:, None]
    return pilot.read(), "traits", pilot.named(second)


def repeated(pilot):
    """Half of the persons answer the second item as they did the first."""
    answers, (i, j) = pilot.answers(), pilot.middling(2)
    copied = answers[:, i] if pilot.format != "choice" else (answers[:, i] - pilot.key[i] + pilot.key[j]) % 4
    answers[:, j] = np.where(pilot.random.random(pilot.persons) < 0.5, copied, answers[:, j])
    return pilot.read(answers), "dependent", pilot.named([i, j])


def unlinked(pilot):
    answers, half = pilot.answers().astype(float), pilot.items // 2
    answers[::2, :half] = answers[1::2, half:] = np.nan
    return pilot.read(answers), "unlinked", set(pilot.names)


def misleading(pilot):
    """The ablest quarter see a trap in the item, and answer as if their θ were −1."""
    (i,) = pilot.middling()
    theta = pilot.theta[:, i]
    pilot.theta[:, i], pilot.a[i], pilot.b[i] = np.where(theta > np.quantile(theta, 0.75), -1, theta), 2, -0.5
    return pilot.read(), "misfit", pilot.named([i])


def weak(pilot):
    (i,) = pilot.middling()
    pilot.a[i] = 0.1
    return pilot.read(), "weak", pilot.named([i])


def guessed(pilot):
    """One hard item among ones that cannot be guessed."""
    (i,) = pilot.middling()
    pilot.a[i], pilot.b[i], pilot.c[i] = 3, 0.8, 0.35
    return pilot.read(), "guessing", pilot.named([i])


def seldom_used(pilot):
    pilot.steps[:] = [-2.1, -0.7, 0.7, 2.1]  # So that every other category is the likeliest somewhere.
    answers, (i,) = pilot.answers(), pilot.middling()
    answers[(answers[:, i] == 3) & (pilot.random.random(pilot.persons) < 0.85), i] = 2
    return pilot.read(answers), "categories", pilot.named([i])


def off_target(pilot):
    (i,) = pilot.middling()
    pilot.a[i], pilot.b[i] = 1, -3.5
    return pilot.read(), "off-target", pilot.named([i])


FAULTS = {
    unscored: ("choice",),
    miskeyed: ("choice",),
    reversed_item: ("rasch", "2pl", *RATED),
    dont_know: RATED,
    two_traits: FORMATS,
    repeated: FORMATS,
    unlinked: FORMATS,
    misleading: FORMATS,
    weak: FORMATS,
    seldom_used: RATED,
    off_target: ("rasch", "2pl"),
}
"""Each takes a pilot, and gives responses, the kind of finding and its items. With the formats it suits."""


def is_named(found, kind, items):
    """In a finding of that kind and with no other item. A scale may have one item in ten misplaced."""
    for finding in (each for each in found.findings if each.kind == kind):
        if kind == "traits":
            allowed = len(found.responses.items) // 10
            if len(finding.sets) == 2 and any(len(items ^ set(own)) <= allowed for own in finding.sets):
                return True
        elif set(finding.items) == items:
            return True
    return False


def alarms(found):
    return [finding for finding in found.findings if finding.kind in ALARMS]
