"""What the opening page and the Item page both claim of an item, and how that is checked."""

import re

import numpy as np
from hypothesis import strategies as st

from tests.claims import (
    CEILINGS,
    FLOORS,
    PLACES,
    SLOPES,
    assert_reads,
    scores_in,
    steps,
)
from tests.formulas import Ordered, best_margins, information

RULES = {"rasch": "adjacent", "samejima": "cumulative", "tutz": "sequential"}
FAMILIES = st.fixed_dictionaries(
    {"theta": PLACES, "b": PLACES, "a": SLOPES, "steps": steps(), "c": FLOORS, "d": CEILINGS}
    | {"D": st.sampled_from([1, 1, 1.7]), "first": st.sampled_from([0, 1])}
    | {"left": st.sampled_from(list(RULES)), "right": st.sampled_from(["samejima", "rasch", "tutz"])}
    | {"match": st.sampled_from(["none", "none", "left", "right"])}
)


def ordered(seen, rule, steps=None, ogive="logistic"):
    locations = tuple(seen["b"] + np.array(seen["steps"] if steps is None else steps))
    return Ordered(seen["D"] * seen["a"], locations, rule, seen["c"], seen["d"], ogive)


def points(seen, *items):
    axis = next(plot.x for plot in seen.plots.values() if plot.x.label == "θ")
    return np.unique(np.concatenate([item.dense(axis.low, axis.high) for item in items if item]))


def check_likeliest(text, item, seen):
    p, named = item.p(seen["theta"])[0], np.array(scores_in(text)) - seen["first"]
    assert (p[named] > p.max() - 1e-7).all()
    assert (np.delete(p, named) < p.max()).all()


def check_never(text, item, seen):
    found = re.search(r"[Cc]ategor\w+ ([-\d, and]+?)( and \d+ more)? (is|are) never the most likely", text)
    named, margins = np.array(scores_in(found[1]) if found else [], int) - seen["first"], best_margins(item)
    assert (margins[named] < 0).all()
    assert (found and found[2]) or (np.delete(margins, named) > -1e-5).all()


def check_fault(text, seen):
    rises = np.diff(seen["steps"])
    if text.startswith("The steps are out of order"):
        assert seen["a"] > 0 and (rises < 0).any()
    else:
        assert text.startswith("The slope is negative, yet the steps do not fall")
        assert seen["a"] < 0 and (rises > 0).any()


def check_cover(text, seen):
    assert text.startswith("A negative slope" if seen["a"] < 0 else "No graded item has these steps")
    k = int(re.search(r"Answer (\d+) would get a negative probability", text)[1]) - seen["first"]
    assert f"boundary {k + 1} cannot lie above boundary {k}" in text
    assert seen["a"] * (seen["steps"][k] - seen["steps"][k - 1]) < 0


def check_categories(seen, plot, item, theta):
    for k, p in enumerate(item.p(theta).T, seen["first"]):
        seen.assert_draws(plot, f"P({k})", theta, p)


def check_information(seen, plot, name, p, theta, unit):
    seen.assert_draws(plot, name, theta, information(p, theta, unit), within=0.05)
    written = seen.words(seen.plots[plot].value).split()[0]
    assert_reads(written, information(p, seen["theta"], unit)[0], slack=1e-9)


def check_table(seen, columns):
    written = np.reshape(seen.find("number")[: sum(len(p) for p in columns if p is not None) or 0], -1)
    if all(p is not None for p in columns):
        for text, p in zip(written, np.column_stack(columns).ravel(), strict=True):
            assert_reads(text, p, slack=1e-4 * (seen.values.get("match", "none") != "none"))
