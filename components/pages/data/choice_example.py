"""A multiple-choice test with planted faults."""

from functools import cache

import numpy as np

from irtcore import Bank, NominalItem

OPTIONS = "ABCD"
_RIGHT = "BDACCBADBACDABDCBADC"
KEY = {f"Item {i}": option for i, option in enumerate(_RIGHT, 1)} | {"Item 7": "C"}
NOTE = (
    "Four faults are planted. Item 7 is keyed C, though A is right. On Item 12, B attracts the able."
    " Item 16 hardly depends on θ. Hardly anyone chooses D on Item 3."
)
_PLANTED = {
    3: ([0, -1.3, -1.5, -1.4], [0, -0.6, -0.9, -5.5]),
    7: ([0, -1.6, -1.2, -1.5], [0, -1.3, -0.8, -1.5]),
    12: ([-2.2, -0.45, -2.0, 0], [-0.7, 0.3, -0.6, 0]),
    16: ([-0.1, -0.2, 0, -0.1], [-0.9, -1.0, 0, -0.8]),
}
"""The slopes and the intercepts of the options."""


@cache
def bank() -> Bank:
    random, items = np.random.default_rng(7), {}
    for i, (right, b) in enumerate(
        zip(_RIGHT, random.permutation(np.linspace(-1.5, 1.3, 20)), strict=True), 1
    ):
        is_wrong = np.array(list(OPTIONS)) != right
        slopes = -(random.uniform(1, 1.8) + random.uniform(-0.3, 0.3, 4)) * is_wrong
        intercepts = (-slopes * b - np.log(3) + random.uniform(-0.4, 0.4, 4)) * is_wrong
        items[f"Item {i}"] = NominalItem(*_PLANTED.get(i, (slopes.round(2), intercepts.round(2))))
    return Bank(items)
