"""What the opening page says and draws, against plain formulas, over random scenes."""

import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from irtcore import Item, closest
from tests.claims import (
    NUMBER,
    Seen,
    assert_reads,
    scores_in,
    value_of,
)
from tests.formulas import Ordered, information, joined, logits, sign_changes
from tests.item_claims import (
    FAMILIES,
    RULES,
    check_categories,
    check_cover,
    check_fault,
    check_information,
    check_likeliest,
    check_never,
    check_table,
    ordered,
    points,
)

SIDES = ("left", "right")


def sides_of(seen):
    """Each side's name and item, or None where there is none. The library's own tests vouch for `closest`."""
    items = {side: ordered(seen, RULES[seen[side]]) for side in SIDES}
    items = {side: item if item.exists else None for side, item in items.items()}
    if (fitted := seen["match"]) != "none":
        source, rule = items[SIDES[fitted == "left"]], RULES[seen[fitted]]
        items[fitted] = None
        if source:
            given = Item(source.slope, 0, source.c, source.d, source.locations, source.rule)
            match = closest(given, {"adjacent": "gpcm", "cumulative": "grm"}.get(rule, rule))
            items[fitted] = Ordered(match.a, tuple(match.locations), rule)
    return [
        (side, (side if seen["left"] == seen["right"] else seen[side]).title(), items[side]) for side in SIDES
    ]


def check_title(seen, side, item):
    [title], a = seen.find(f"{side}-model"), seen["a"]
    if not item:
        assert title == "No model: steps out of order"
    elif seen["match"] == side:
        assert title.startswith("Closest match")
    else:
        assert title.endswith("(not Rasch)") == (item.rule == "adjacent" and a != 1)
        if len(item.locations) == 1:
            name = "Four" if item.d < 1 else "Three" if item.c else "Two" if a != 1 else "Rasch model"
        elif (item.c, item.d) != (0, 1):
            name = "No standard named model"
        else:
            adjacent = "Partial credit" if a == 1 else "Generalized partial credit"
            name = {"cumulative": "Graded response", "sequential": "Sequential"}.get(item.rule, adjacent)
        assert title.startswith(name)


def check_match(seen, match, source, theta):
    [text] = seen.find("match")
    if not match:
        assert text == ""
        return
    if found := re.match(rf"The match has a = {NUMBER}, boundaries at (.*?)\. [LN]", text):
        assert_reads(found[1], match.slope / seen["D"], slack=1e-3 * abs(match.slope))
        assert len(found[2].split(", ")) == len(match.locations) and seen["a"] != 0
    else:
        assert text.startswith("The match is flat") and abs(match.slope) < 2e-5
        assert np.isnan(list(seen.handles(f"{seen['match']}-boundaries").values())).all()
    gaps = np.abs(match.p(theta) - source.p(theta))
    if found := re.search(rf"Largest gap in the plot: {NUMBER}, in P\((\d+)\) at θ = {NUMBER}\.", text):
        assert_reads(found[1], gaps.max(), slack=0.01 * gaps.max() + 5e-4)
        near = np.abs(theta - value_of(found[3])) < 0.07
        assert gaps[near, int(found[2]) - seen["first"]].max() > 0.97 * gaps.max() - 5e-4
    else:
        assert text.endswith("No gap can be seen in the plot.") and gaps.max() < 0.001


@given(FAMILIES, st.sampled_from(["information", "expected"]), st.data())
def test_the_curves_view(values, lower, data):
    seen = Seen("/", values | {"lower": lower}, data)
    sides = sides_of(seen)
    (_, left_name, left), (_, right_name, right) = sides
    theta = points(seen, left, right, ordered(seen, "adjacent"))
    for side, name, item in sides:
        check_title(seen, side, item)
        if not item:
            check_cover(seen.cover(f"{side}-categories"), seen)
            continue
        assert seen.cover(f"{side}-categories") == ""
        if seen["match"] == side and seen.row:
            continue  # Along a drag a match starts from its neighbours, and may stop a hair elsewhere.
        check_categories(seen, f"{side}-categories", item, theta)
        for k, q in enumerate(item.q(theta).T, 1):
            seen.assert_draws(f"{side}-boundaries", f"Boundary {k}", theta, q)
        if lower == "information":
            check_information(seen, f"{side}-information", name, item.p, theta, item.unit)
        else:
            expected = item.p(theta) @ np.arange(len(item.locations) + 1) + seen["first"]
            seen.assert_draws(f"{side}-expected", name, theta, expected)
    check_table(seen, [item and item.p(seen["theta"])[0] for item in (left, right)])
    if seen["match"] != "none":
        check_match(seen, *((left, right) if seen["match"] == "left" else (right, left)), theta)

    [text] = seen.find("sentence")
    if found := re.fullmatch(r".*\. (Rasch|Tutz) allows that.*", text):
        check_fault(text, seen)
        check_never(text, ordered(seen, RULES[found[1].lower()]), seen)
    elif text.endswith("Samejima does not allow that."):
        check_fault(text, seen)
        assert None in (left, right)
    elif text.endswith("the two sides are one model."):
        np.testing.assert_allclose(left.p(theta), right.p(theta), atol=1e-9)
    else:
        whose = f"on both sides|under {left_name} and (.*) under {right_name}"
        found = re.fullmatch(rf"The most likely answer is (.*) (?:{whose})\.", text)
        for named, (side, _, item) in zip((found[1], found[2] or found[1]), sides, strict=True):
            if "more" not in named and seen["match"] != side:
                check_likeliest(named, item, seen)


def bends(item, kind):
    """Whether each boundary of a kind departs from a straight line in logits."""
    theta = np.mean(item.locations) + (np.ptp(item.locations) + 8 * item.unit) * np.linspace(-1, 1, 41)
    return np.abs(np.diff(logits(item.log_p(theta), kind), 2, axis=0)).max(axis=0) > 1e-7


@given(FAMILIES, st.sampled_from(["logit", "probability"]), st.data())
def test_the_cross_reading(values, scale, data):
    seen = Seen("/", values | {"view": "cross", "scale": scale, "boundary": 1}, data)
    sides, notes = sides_of(seen), " ".join(seen.find("note"))
    for column, (side, name, item) in enumerate(sides):
        ruler = seen.handles(f"{side}-thresholds")
        if not item or f"{name} is flat, so it has no thresholds" in notes:
            assert not item or abs(item.slope) < 2e-5
            assert np.isnan(list(ruler.values())).all()
            continue
        if seen["match"] == side:
            continue
        missing = re.search(rf"{name} has no (.*?): the curve never crosses", notes)
        for title, kind in {"Andrich": "adjacent", "Thurstone": "cumulative", "Half-point": ""}.items():

            def excess(theta, kind=kind, item=item):
                count = len(item.locations)
                halves = (item.p(theta) @ np.arange(count + 1))[:, None] - np.arange(count) - 0.5
                return logits(item.log_p(theta), kind) if kind else halves

            theta = item.dense()
            named = re.search(rf"{title} threshold ([\d, or]+)(more)?", missing[1]) if missing else None
            for k, curve in enumerate(excess(theta).T, 1):
                place = ruler[f"{title} threshold {k}"]
                if np.isnan(place):
                    assert named[2] or k in scores_in(named[1])
                    assert sign_changes(theta, np.where(np.isfinite(curve), curve, 0), 1e-3) == []
                else:
                    assert abs(excess(place)[0, k - 1]) < 1e-6
                if k == 1 and (written := seen.figure(title)[column]) != "none":
                    assert_reads(written, place)

    [text], items = seen.find("sentence"), [item for _, _, item in sides]
    asked = ordered(seen, "sequential")
    if text.endswith("so there is no graded item to read."):
        check_fault(text, seen)
        assert None in items
    elif text == "A flat item's boundaries are level, however it is read.":
        assert min(abs(item.slope) for item in items) < 2e-5
    elif text == "With guessing or slips, even an item's own boundaries bend in logits.":
        assert (asked.c, asked.d) != (0, 1) and asked.slope != 0
    elif text == "With two answers, every way of dividing gives the same single boundary.":
        assert len(asked.locations) == 1
    else:
        assert text.startswith("Each item's own boundaries are")
        for side, _, item in sides:
            if seen["match"] == side:
                continue
            assert not bends(item, item.rule).any()
            [other] = {name.split("-")[1] for name in seen.plots} - {item.rule, "thresholds"}
            if text.endswith("a category that nobody uses."):
                assert any(x.rule == "cumulative" and 0 in np.diff(x.locations) for x in items)
            else:
                bent = bends(item, other)
                assert bent.any() if "not all are straight" in text else bent.all() and " bend" in text


@given(FAMILIES, st.sets(st.integers(1, 4), min_size=1), st.data())
def test_joining(values, wanted, data):
    seen = Seen("/", values | {"view": "join", "joined": sorted(wanted), "match": "none"}, data)
    count, [text], sides = len(seen["steps"]), seen.find("sentence"), sides_of(seen)
    removed = sorted(k for k in wanted if k <= count)[: count - 1]
    if not removed:
        assert text.startswith("Nothing is joined.") and "lost" not in seen.text
        return
    kept = [k - 1 for k in range(1, count + 1) if k not in removed]
    for column, (side, name, item) in enumerate(sides):
        if not item:
            assert f"under {name}" not in text
            continue

        def p(theta, item=item):
            return np.exp(joined(item.log_p(theta), removed))

        theta = points(seen, item)
        moved = np.abs(
            expit(logits(joined(item.log_p(theta), removed), item.rule)) - item.q(theta)[:, kept]
        ).max()
        found = re.search(rf"(?:stay put|move by up to {NUMBER}) under {name}", text)
        assert_reads(found[1] or "0.00000000", moved, slack=0.01 * moved)
        assert item.rule != "cumulative" or not found[1]
        check_information(seen, f"{side}-joined-information", "After joining", p, theta, item.unit)
        before, after = (information(each, theta, item.unit) for each in (item.p, p))
        noise = 1e-6 * before.max() + 1e-12
        assert (after <= before + noise).all()
        here = [information(each, seen["theta"], item.unit)[0] for each in (item.p, p)]
        assert_reads(seen.figure("Information lost at θ")[column], here[0] - here[1], 1e-6 * here[0] + 1e-12)
        most = (before - after).max()
        assert_reads(seen.figure("Largest loss in the plot")[column], most, 0.015 * most + noise)
        if before.max() > 1e-6:
            share = 100 * np.trapezoid(before - after, theta) / np.trapezoid(before, theta)
            written = seen.figure("Share lost over the plot")[column].strip("%")
            assert_reads(written.replace("<1", "0"), share, 0.03 * share + 0.1)
    check_table(
        seen, [item and np.exp(joined(item.log_p(seen["theta"]), removed))[0] for _, _, item in sides]
    )


@given(FAMILIES, st.data())
def test_the_equations_add_up(values, data):
    seen = Seen("/", values | {"lower": "equations"}, data)
    for (_, _, item), text in zip(sides_of(seen), seen.find("equations"), strict=True):
        lines = re.findall(r"(?:q[₀-₉]+|P\(\d+\)) = ([^a-zP=]*) = (\d\.\d{3})", text)
        assert lines or not item
        for written, result in lines:
            plain = re.sub(NUMBER, lambda found: repr(value_of(found[0])), written)
            worked = eval(plain.replace("×", "*").replace("−", "-"), {"G": expit})
            # A match's parameters are rounded, which shows if it is steep or nearly flat.
            assert abs(worked - float(result)) < 0.003 + 0.06 * worked or (
                "G" in written and seen["match"] != "none"
            )


@given(FAMILIES, st.integers(1, 10), st.integers(0, 10))
def test_what_a_boundary_compares_is_what_its_curve_is_the_chance_of(values, boundary, response):
    shown = {"a": 1, "b": 0, "first": 0, "match": "none", "steps": np.linspace(-1, 1, len(values["steps"]))}
    seen = Seen("/", values | shown | {"lower": "counted", "boundary": boundary, "response": response})
    count = len(seen["steps"])
    for (_, _, item), strip, table in zip(
        sides_of(seen), seen.find("strip"), seen.find("counted"), strict=True
    ):
        ends = [
            scores_in(part.replace("–", " ")) for part in strip.split(maxsplit=count + 1)[-1].split("against")
        ]
        above, below = (item.p(0.3)[0, part[0] : part[-1] + 1].sum() for part in ends)
        assert np.isclose(above / (above + below), item.q(0.3)[0, min(boundary, count) - 1])
        # An answer counts at a boundary just if making it commoner moves that boundary.
        log_p = item.log_p(0.3)
        moved = (
            logits(log_p + np.eye(count + 1)[min(response, count)], item.rule) - logits(log_p, item.rule)
        )[0]
        roles = np.select([moved > 1e-12, moved < -1e-12], ["counts above", "counts below"], "not counted")
        assert re.findall("counts above|counts below|not counted", table) == roles.tolist()
        assert f"counts at {(roles != 'not counted').sum()} of {count} boundar" in table
