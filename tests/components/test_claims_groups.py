"""What the views of groups and of scales say and draw, against plain formulas, over random scenes."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from tests.claims import NUMBER, Seen, assert_reads, hundredths, scores_in, value_of
from tests.formulas import Ordered, closest_link, expected_score, information, sums_apart
from tests.showing import show

THETA, WIDE = np.linspace(-4, 4, 401), np.linspace(-10, 10, 2001)
GROUPS = {
    "mean": hundredths(-3, 3, 0),
    "location": hundredths(-3, 3, 0),
    "shift": st.just(0) | hundredths(-3, 3, 0.01),
    "slope": st.just(1) | hundredths(0.1, 3, 1.01),
}


def mean_scores(first, second, mean):
    """Of A, of B on A's curves and of B, and the mean distance between the curves in B."""
    own, other = expected_score(first, WIDE), expected_score(second, WIDE)
    curves = [(own, 0), (own, mean), (other, mean), (abs(other - own), mean)]
    return [np.trapezoid(curve * norm.pdf(WIDE, centre), WIDE) for curve, centre in curves]


def check_bars(seen, plot, expected):
    written = [seen.words(mark.text) for mark in seen.plots[plot].marks if mark.name]
    for text, value in zip(written, expected[:3], strict=True):
        assert_reads(text, value)
    first, fair, second = map(value_of, written)
    return np.round([second - first, fair - first, second - fair], 2)


@given(st.fixed_dictionaries(GROUPS), st.data())
def test_a_gap_is_put_down_to_impact_and_to_the_item(values, data):
    seen = Seen("/invariance", values | {"view": "groups"}, data)
    first, second = (
        Ordered(1, (seen["location"],)),
        Ordered(seen["slope"], (seen["location"] + seen["shift"],)),
    )
    for name, item, mean in [("Group A", first, 0), ("Group B", second, seen["mean"])]:
        seen.assert_draws("curves", name, THETA, item.q(THETA)[:, 0], 0.005)
        seen.assert_draws("groups", name, THETA, norm.pdf(THETA, mean), 0.005)
    expected, [text] = mean_scores(first, second, seen["mean"]), seen.find("sentence")
    gap, impact, dif = check_bars(seen, "shares", expected)
    figures = ("B's share right minus A's", "From persons", "From the item")
    assert [value_of(*seen.figure(name)) for name in figures] == [gap, impact, dif]
    assert_reads(*seen.figure("Curves apart, on average"), expected[3], slack=0.011)

    def advantage(theta):
        return (second.z(theta) - first.z(theta))[:, 0]

    assert ("is fair" in text) == (first == second) != ("is unfair" in text)
    signs = {"harder": -1, "easier": 1}
    if crossing := re.search(
        rf"cross at θ = {NUMBER}( \(beyond the plot\))?, .* is (\w+) below that and (\w+)", text
    ):
        place = value_of(crossing[1])
        assert np.sign(advantage([place - 0.006, place + 0.006])).tolist() == [
            signs[x] for x in crossing.groups()[2:]
        ]
        assert abs(place) >= 4 if crossing[2] else abs(place) <= 4
    elif first != second:
        assert (np.sign(advantage(WIDE)) == signs[re.search(r"at every level it is (\w+)", text)[1]]).all()
    claims = {
        "no gap": gap == 0,
        "from the persons: levels are higher": dif == 0 and seen["mean"] > 0,
        "from the persons: levels are lower": dif == 0 and seen["mean"] < 0,
        "almost nothing": dif == 0,
        "makes the gap": impact == 0 != gap,
        "widens": abs(gap) > abs(impact) and gap * impact > 0,
        "hides part": abs(gap) < abs(impact) and gap * impact > 0,
        "outweighs": gap * impact < 0,
    }
    assert [is_true for words, is_true in claims.items() if words in text] == [True]


@given(
    st.fixed_dictionaries(GROUPS | {"moved": st.integers(1, 3), "move": hundredths(-1.45, 1.45, 0)}),
    st.data(),
)
def test_the_curves_that_a_step_changes_are_named(values, data):
    seen = Seen("/invariance", values | {"view": "groups", "kind": "rating"}, data)
    places, [text] = seen["location"] + np.array([-1.5, 0, 1.5]), seen.find("sentence")
    moved = places + seen["shift"] + seen["move"] * np.eye(3)[seen["moved"] - 1]
    named = re.search("changes (.*) under Rasch, and (.*) under Samejima", text) or re.search(
        "changes ((.*)) in both families", text
    )
    assert bool(named) != ("is fair" in text)
    for side, (key, rule) in enumerate([("rasch", "adjacent"), ("samejima", "cumulative")], 1):
        first, second = Ordered(1, tuple(places), rule), Ordered(seen["slope"], tuple(moved), rule)
        for k in range(4):
            for group, item in [("A", first), ("B", second)]:
                seen.assert_draws(f"{key}-categories", f"P({k}) in {group}", THETA, item.p(THETA)[:, k])
        gaps = check_bars(seen, f"{key}-means", mean_scores(first, second, seen["mean"]))
        rows = re.findall(rf"(?:Gap|Persons|Item) {NUMBER} {NUMBER}", seen.text)
        assert [value_of(row[side - 1]) for row in rows] == gaps.tolist()
        changed = np.flatnonzero(np.abs(first.p(THETA) - second.p(THETA)).max(axis=0) > 1e-9).tolist()
        assert changed == (
            [] if not named else [0, 1, 2, 3] if "all" in named[side] else scores_in(named[side])
        )
    if "Moving step" in text:
        assert (named[1], scores_in(named[2])) == ("all four curves", [seen["moved"] - 1, seen["moved"]])


@given(hundredths(0.5, 2, 1), hundredths(-2, 2, 0), hundredths(-2, 2), st.data())
def test_a_new_scale_changes_the_parameters_and_no_chance(times, plus, person, data):
    seen = Seen("/invariance", {"view": "scales", "times": times, "plus": plus, "person": person}, data)
    times, plus, person, [text] = seen["times"], seen["plus"], seen["person"], seen.find("sentence")
    rows = re.findall(rf"Item \d {NUMBER} {NUMBER} {NUMBER}", seen.text)
    items = [Ordered(value_of(a), (value_of(b),)) for a, b, _ in rows[:3]]
    for i, (item, old, new) in enumerate(zip(items, rows[:3], rows[3:], strict=True), 1):
        expected = (item.slope / times, times * item.locations[0] + plus, item.q(person).item())
        for written, value in zip(new, expected, strict=True):
            assert_reads(written, value)
        assert old[2] == new[2]
        seen.assert_draws("new-curves", f"Item {i}", THETA, item.q((THETA - plus) / times)[:, 0], 0.005)
    error = sum(information(item.p, person, item.unit) for item in items).item() ** -0.5
    for title, before, after in [
        ("The person's level, old → new", person, times * person + plus),
        ("Standard error", error, times * error),
    ]:
        old, _, new = seen.figure(title)
        assert_reads(old, before)
        assert_reads(new, after)
    said = {word: value_of(x) for word, x in re.findall(rf"(\w+) by {NUMBER}", text)}
    assert said.get("multiplied", 1) == said.get("divided", 1) == times
    assert said.get("raised", 0) - said.get("lowered", 0) == plus


@settings(max_examples=40)
@given(
    st.fixed_dictionaries({"drift": hundredths(-2, 2, 0), "anchors": st.sampled_from(["all", "steady"])}),
    st.just({"by": "stocking-lord"})
    | st.fixed_dictionaries({"stretch": hundredths(0.5, 2, 1.25), "slide": hundredths(-2, 2, 0.6)}),
    st.data(),
)
def test_what_is_said_of_a_link(values, linking, data):
    seen = Seen("/invariance", values | linking | {"view": "scales", "forms": "two"}, data)
    anchors, [text] = [(1.4, -1.8), (1.8, -0.6), (1.5, 0.6), (1.2, 1.8)], seen.find("sentence")
    old = [Ordered(a, (b,)) for a, b in anchors]
    new = [
        Ordered(a * 1.25, ((b + seen["drift"] * (i == 2) - 0.6) / 1.25,)) for i, (a, b) in enumerate(anchors)
    ]
    used = [[x for i, x in enumerate(form) if i != 2 or seen["anchors"] == "all"] for form in (old, new)]
    closest, _ = closest_link(*used)
    stretch, shift = (seen["stretch"], seen["slide"]) if seen["by"] == "hand" else closest
    for i, item in enumerate(new, 1):
        seen.assert_draws("anchors", f"Anchor {i}, new", THETA, item.q((THETA - shift) / stretch)[:, 0], 0.01)
    rows = np.reshape(seen.text.partition("Linked a ")[2].split()[:28], (4, 7))[:, 1:]
    for before, now, row in zip(old, new, rows, strict=True):
        (b,), a = now.locations, now.slope
        expected = (*before.locations, b, stretch * b + shift, before.slope, a, a / stretch)
        for written, value in zip(row, expected, strict=True):
            assert_reads(written, value, slack=1e-5)
    # The page tells how to find the true link by hand, from any anchor that has not changed.
    old_b, new_b, _, old_a, new_a, _ = map(value_of, rows[0])
    assert (new_a / old_a, old_b - new_a / old_a * new_b) == pytest.approx((1.25, 0.6))
    errors, apart = stretch * (THETA - 0.6) / 1.25 + shift - THETA, sums_apart(*used, stretch, shift)
    seen.assert_draws("off", "Linked minus true θ", THETA, errors, 1e-4)
    shown = {
        "Stretch A": stretch,
        "Shift B": shift,
        "Totals apart, in marks": apart,
        "Error for someone at θ = 0": errors[200],
    }
    for title, value in shown.items():
        assert_reads(*seen.figure(title), value, slack=1e-5)
    if hints := re.search(rf"lie {NUMBER} marks apart. The best link has (.*) A and (.*) B", text):
        assert_reads(hints[1], apart)
        for hint, excess in zip(hints.groups()[1:], closest - (stretch, shift), strict=True):
            assert {"about this": abs(excess) < 0.0251, "a larger": excess > 0, "a smaller": excess < 0}[hint]
    elif "nobody's level is off" in text:
        assert np.abs(errors).max() < 1e-4
    else:
        size, side = re.search(rf"comes out {NUMBER} too (high|low)", text).groups()
        assert_reads(size, errors[200] if side == "high" else -errors[200], slack=1e-5)
    assert ("become harder" in text) <= (seen["drift"] > 0) and ("become easier" in text) <= (
        seen["drift"] < 0
    )


@pytest.mark.parametrize(
    "start",
    ["model=3pl&b=-1,0.5,1.5,-2,2.5", "view=groups&mean=2&shift=1", "view=scales&forms=two&drift=1&slide=1"],
)
def test_a_tour_of_the_views_loses_nothing(start):
    first = reply = show(f"/invariance?{start}")
    own = re.search(r"view=(\w+)|$", start)[1] or "gaps"
    for view in ("ratings", "groups", "scales", "gaps", own):
        reply = show(f"/invariance?{reply['query']}", changes={"view": view})
        assert reply["notice"] == ""
    assert reply["query"] == first["query"]
