"""The simulated bank that the page opens on."""

from functools import cache

import numpy as np

from irtcore import Bank, make_item

_TOPICS = {"Fractions": "Number", "Angles": "Geometry", "Graphs": "Statistics", "Ratio": "Number"}
_TOPICS |= {"Area": "Geometry", "Chance": "Statistics", "Proof": "Reasoning", "Project": "Reasoning"}
_MARKS = ["No marks", "Some marks", "Full marks"]


@cache
def sample_bank() -> Bank:
    random = np.random.default_rng(2024)
    items = {}
    for i, b in enumerate(random.permutation(np.linspace(-2.1, 2.1, 36)).round(2)):
        a, c = random.uniform([0.9, 0.1], [2.1, 0.25]).round(2)
        items[f"{list(_TOPICS)[i // 6]} {i % 6 + 1}"] = make_item(
            "3pl", a=a, b=b, c=c if i % 3 else 0, labels=["Wrong", "Right"]
        )
    for name, fault in {
        "Angles 3": {"a": -0.6},
        "Graphs 2": {"a": 0.3},
        "Ratio 5": {"c": 0.45},
        "Area 4": {"b": 3.1},
    }.items():
        items[name] = items[name].replace(**fault)
    items["Proof 1"] = make_item("gpcm", a=1.1, b=0.4, steps=[-0.9, 0.9], labels=_MARKS)
    items["Proof 2"] = make_item("gpcm", a=0.9, b=0.9, steps=[0.7, -0.7], labels=_MARKS)
    items["Project 1"] = make_item(
        "grm", a=1.8, b=-0.2, steps=[-1.3, 0, 1.3], labels=["Poor", "Fair", "Good", "Excellent"]
    )
    items["Project 2"] = make_item("grm", a=1.2, b=0.1, steps=[-0.3, 0.3], labels=_MARKS)
    bank = Bank(items)
    bank.details = {"Topic": [_TOPICS[name.split()[0]] for name in items]}
    return bank
