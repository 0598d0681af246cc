"""Simulated persons whose θ, groups and booklets a test chooses."""

from dataclasses import replace

import numpy as np

from irtcore import Responses, make_item
from irtcore.scoring.responses import Groups

SHAPES = {
    "normal": lambda random, n: random.normal(size=n),
    "skew 1": lambda random, n: random.gamma(4, size=n),
    "skew -2": lambda random, n: -random.gamma(1, size=n),
    "heavy tails": lambda random, n: random.standard_t(4, size=n),
    "floor": lambda random, n: random.normal(size=n).clip(-0.5),
}


def drawn(shape, persons, random):
    """With mean 0 and variance 1."""
    theta = SHAPES[shape](random, persons)
    return (theta - theta.mean()) / theta.std()


def items_of(model, count, **parameters):
    """Neighbours differ much in difficulty, so any run of items covers the range."""
    return [make_item(model, b=1.8 * np.sin(2.4 * i), **parameters) for i in range(count)]


def answers(items, theta, random, given=True, groups=None):
    categories = np.where(given, np.column_stack([item.simulate(theta, random) for item in items]), -1)
    responses = Responses.from_categories(categories, {f"q{i}": item.codes for i, item in enumerate(items)})
    if groups is None:
        return responses
    return replace(responses, groups=Groups("group", [f"g{k}" for k in range(groups.max() + 1)], groups))
