"""What the Invariance and Sum scores pages say and draw, against plain formulas, over random scenes."""

import re
from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import cumulative_trapezoid

from tests.claims import FLOORS, NUMBER, PLACES, SLOPES, Seen, assert_reads, hundredths, value_of
from tests.formulas import Ordered, logits, sign_changes

FAR = np.sinh(np.linspace(-14, 14, 4001))


def lists(count, **kinds):
    return st.fixed_dictionaries(
        {name: st.lists(x, min_size=count, max_size=count) for name, x in kinds.items()}
    )


def check_swaps(text, seen, difference, theta, noise):
    """Each place that is named is a change of order, and no clear change goes unnamed."""
    named = re.search(r"change order at θ = (.*)\.", text)
    places = re.findall(rf"{NUMBER}( \(beyond the plot\))?", named[1]) if named else []
    changes, reach = sign_changes(theta, difference(theta), noise), next(iter(seen.plots.values())).x.high
    values = [value_of(written) for written, _ in places]
    margins = [0.0051 + 0.05 * abs(x) * (abs(x) >= 1e5) for x in values]
    for low, high in changes:
        assert any(low - margin <= x <= high + margin for x, margin in zip(values, margins, strict=True))
    for x, margin, (_, beyond) in zip(values, margins, places, strict=True):
        around = difference(np.linspace(x - margin, x + margin, 201))
        assert around.min() <= noise and around.max() >= -noise
        assert abs(x) >= reach if beyond else abs(x) <= reach
    return bool(places)


def check_persons(seen):
    reach = next(iter(seen.plots.values())).x.high
    for symbol, theta in zip(("θ₁", "θ₂"), seen["theta"], strict=True):
        said = any(symbol in note and "beyond the plots" in note for note in seen.find("note"))
        assert said == (abs(theta) > reach) == (abs(theta) > 12)


@given(
    st.integers(2, 5).flatmap(lambda n: lists(n, b=PLACES, a=st.just(1) | SLOPES, c=FLOORS)),
    lists(2, theta=PLACES),
    st.sampled_from([("rasch", "b"), ("2pl", "ab"), ("3pl", "abc"), ("3pl", "abc")]),
    st.data(),
)
def test_the_gaps_between_persons_and_items(values, persons, model, data):
    (model, free), count = model, len(values["b"])
    i, j = data.draw(st.sampled_from(list(combinations(range(count), 2))))
    seen = Seen(
        "/invariance", {x: values[x] for x in free} | persons | {"model": model, "pair": (i + 1, j + 1)}, data
    )
    items = [
        Ordered(seen["a"][k] if "a" in free else 1, (b,), c=seen["c"][k] if "c" in free else 0)
        for k, b in enumerate(seen["b"])
    ]

    def lines(theta):
        return np.column_stack([np.subtract(*item.log_q(theta))[:, 0] for item in items])

    def gap(theta):
        return lines(theta)[:, i] - lines(theta)[:, j]

    reach, [text] = seen.plots["logits"].x.high, seen.find("sentence")
    for k, item in enumerate(items, 1):
        theta = item.dense(-reach, reach)
        seen.assert_draws("probabilities", f"Item {k}", theta, item.q(theta)[:, 0])
    for symbol, expected in zip("12", gap(np.array(seen["theta"])), strict=True):
        assert_reads(*seen.figure(f"Gap, person {symbol}"), expected)
    check_persons(seen)

    gaps = np.diff(lines(np.array(seen["theta"])), axis=0)[0]
    if found := re.search(rf"The persons are {NUMBER} logits apart on every item", text):
        for size in gaps:
            assert_reads(found[1], abs(size))
        assert np.ptp(gaps) < 1e-8
    elif "Which person does better depends on the item" in text:
        assert gaps.min() < 0 < gaps.max()
    else:
        assert "The gap between the persons depends on the item" in text and np.ptp(gaps) > 1e-10

    theta = np.unique(np.concatenate([FAR, items[i].dense(), items[j].dense()]))
    swaps = check_swaps(text, seen, gap, theta, 1e-6)
    assert swaps == np.isfinite(seen.handles("item-gap")["The swap"])
    if "equally far apart for every person" in text:
        assert np.ptp(gap(FAR)) < 1e-6
    elif not swaps:
        assert "never change order, but their gap depends on the person" in text and np.ptp(gap(theta)) > 0
    slopes = np.diff(lines(np.array([-1e10, 0, 1e10])), axis=0) / 1e10
    straight = np.allclose(*slopes, rtol=1e-6, atol=1e-15)
    shape = (
        "Guessing bends"
        if not straight
        else "The slopes differ"
        if np.ptp(slopes) > 1e-12
        else "The lines are par"
    )
    assert text.startswith(shape)
    if found := re.search(r"above one half\. Here these chances are (.*?\d)\.(?: |$)", seen.text):
        written = re.findall(NUMBER, found[1])
        assert {value_of(x) for x in written} != {0.5}
        for chance, item in zip(written, items, strict=True):
            assert_reads(chance, item.q(item.locations)[0, 0])


@given(
    st.integers(2, 4).flatmap(lambda n: lists(n, b=PLACES)),
    lists(3, steps=PLACES, steps1=PLACES, steps2=PLACES),
    lists(2, theta=PLACES),
    st.data(),
)
def test_rating_items(locations, steps, persons, data):
    seen = Seen("/invariance", locations | steps | persons | {"view": "ratings"}, data)
    shared, own = (
        [Ordered(1, tuple(b + np.array(seen[name.format(i)]))) for i, b in enumerate(seen["b"], 1)]
        for name in ("steps", "steps{}")
    )
    reach, [text], theta = seen.plots["pcm-steps"].x.high, seen.find("sentence"), np.linspace(-130, 130, 5201)
    check_persons(seen)
    for model, items in [("rsm", shared), ("pcm", own)]:
        for k, item in enumerate(items, 1):
            shown = np.linspace(-reach, reach, 801)
            seen.assert_draws(f"{model}-expected", f"Item {k}", shown, item.p(shown) @ np.arange(4))
            for gap in np.diff(logits(item.log_p(np.array(seen["theta"])), "adjacent"), axis=0)[0]:
                assert_reads(*seen.figure("Gap between the persons, in logits"), abs(gap))

    def between(first, second):
        def difference(theta):
            """In log odds of the expected share of the points, which keeps its digits far out."""
            odds = [(p @ np.arange(4)) / (p @ np.arange(4)[::-1]) for p in (first.p(theta), second.p(theta))]
            return np.log(odds[0] / odds[1])

        return difference

    assert "With shared steps the curves never cross, so the items keep their order for everyone." in text
    assert not any(sign_changes(theta, between(*pair)(theta), 1e-9) for pair in combinations(shared, 2))
    if found := re.search(r"items (\d) and (\d) change", text):
        assert check_swaps(text, seen, between(*(own[int(k) - 1] for k in found.groups())), theta, 1e-9)
    else:
        assert text.endswith("items may change order, though these do not.")
        assert not any(sign_changes(theta, between(*pair)(theta), 1e-9) for pair in combinations(own, 2))


SUM_MODELS = {
    "rasch": ("adjacent", "b"),
    "2pl": ("adjacent", "ab"),
    "3pl": ("adjacent", "abc"),
    "normal": ("adjacent", "ab"),
    "pcm": ("adjacent", "bw"),
    "gpcm": ("adjacent", "abw"),
    "grm": ("cumulative", "abw"),
    "sequential": ("sequential", "abw"),
}
THETA = np.linspace(-14, 14, 14_001)


@st.composite
def small_tests(draw, most):
    model, count = draw(st.sampled_from(list(SUM_MODELS))), draw(st.integers(2, most))
    free = SUM_MODELS[model][1]
    kinds = {
        "a": hundredths(0.2, 5, 0, 0, 1, 2, 2, 4, 0.001, 30, 100),
        "b": hundredths(-3, 3, 0, 0, 0.04, 6, -6),
        "c": FLOORS,
        "w": hundredths(0.05, 3, 1, 0.01, 6),
    }
    scores = st.integers(0, 1 + ("w" in free))
    return {"model": model} | draw(lists(count, **{name: kinds[name] for name in free}, x=scores, y=scores))


def items_of(seen, model):
    rule, free = SUM_MODELS[model]
    return [
        Ordered(
            seen["a"][i] if "a" in free else 1,
            (b - seen["w"][i], b + seen["w"][i]) if "w" in free else (b,),
            rule,
            seen["c"][i] if "c" in free else 0,
            ogive="normal" if model == "normal" else "logistic",
        )
        for i, b in enumerate(seen["b"])
    ]


def posterior(log_likelihood):
    """The density, the distribution function and the share of the population."""
    joint = log_likelihood - THETA**2 / 2
    with np.errstate(invalid="ignore"):
        density = np.exp(joint - joint.max())
    areas = cumulative_trapezoid(density, THETA, initial=0)
    return density / areas[-1], areas / areas[-1], areas[-1] * np.exp(joint.max()) / np.sqrt(2 * np.pi)


def check_posterior(seen, prefix, name, density, distribution):
    shown = np.abs(THETA) <= seen.plots[f"{prefix}density"].x.high
    if np.isfinite(density).all():
        seen.assert_draws(f"{prefix}density", name, THETA[shown], density[shown], within=0.05)
        seen.assert_draws(f"{prefix}distribution", name, THETA[shown], distribution[shown])


@given(small_tests(4), st.data())
def test_two_patterns(values, data):
    seen = Seen("/sum-scores", values, data)
    log_p, [text] = [item.log_p(THETA) for item in items_of(seen, seen["model"])], seen.find("sentence")
    curves, sums = {}, {"A": sum(seen["x"]), "B": sum(seen["y"])}
    for name, field in zip("AB", "xy", strict=True):
        log_likelihood = sum(each[:, x] for each, x in zip(log_p, seen[field], strict=True))
        density, curves[name], _ = posterior(log_likelihood)
        check_posterior(seen, "", f"Person {name}", density, curves[name])
        never = re.match(r"Nobody answers as (.*) does", text)
        assert bool(never and name in never[1]) == np.isinf(log_likelihood).all()
        if np.isfinite(density).all():
            plot = seen.plots["likelihood"]
            shown = np.abs(THETA) <= plot.x.high
            top = max(seen.curve("likelihood", f"Person {name}")[1].max(), 1e-300)
            scale = log_likelihood[shown].max() - np.log(top) if "rescaled" in plot.title else 0
            seen.assert_draws(
                "likelihood", f"Person {name}", THETA[shown], np.exp(log_likelihood[shown] - scale), 0.05
            )
    [entries] = re.findall(r"Cautious .* The further right", seen.text)
    assert ("“none”" in seen.text, "“or”" in seen.text) == (" none" in entries, " or " in entries)
    if never:
        return
    ahead = {"A": (curves["B"] - curves["A"]).max(), "B": (curves["A"] - curves["B"]).max()}
    if found := re.match(r"([AB]) has more marks", text):
        assert sums[found[1]] > min(sums.values())
    elif "cross" not in text:
        assert text.startswith("Their marks are equal") and sums["A"] == sums["B"]
    if text.endswith("exactly the same about their level."):
        assert max(ahead.values()) < 1e-7
    elif text.startswith("Neither comes out higher throughout"):
        assert min(ahead.values()) > 1e-11
    else:
        higher = re.search(r"([AB])'s answers point to the higher level\.", text)[1]
        assert (", and " in text) == text.startswith(higher)
        assert ahead.pop(higher) > 1e-11 and max(ahead.values()) < 1e-6


@given(small_tests(3), st.data())
def test_the_verdict_and_its_share(values, data):
    seen = Seen("/sum-scores", values, data)
    items = items_of(seen, seen["model"])
    log_p, found = [item.log_p(THETA) for item in items], {}
    for pattern in product(range(log_p[0].shape[1]), repeat=len(items)):
        _, distribution, share = posterior(sum(each[:, x] for each, x in zip(log_p, pattern, strict=True)))
        if np.isfinite(distribution).all():
            found[pattern] = distribution[::2], share
    pairs = [(high, low) for high, low in product(found, found) if sum(high) > sum(low)]
    gaps = (found[high][0] - found[low][0] for high, low in pairs)
    wrong, right = np.transpose([(gap.max(), -gap.min()) for gap in gaps])
    weights = np.array([found[high][1] * found[low][1] for high, low in pairs])
    [verdict], text = seen.figure("The rule “more marks, higher level”"), seen.text
    if verdict == "holds":
        assert wrong.max() < 1e-6 and right.min() > 1e-11
        assert "more marks always point to a higher level." in text
        return
    if verdict == "fails":
        surely, perhaps = wrong > 1e-6, wrong > 1e-11
        assert "at least in part" in text or right[surely].max(initial=0) < 1e-6
    else:
        assert verdict == "tied" and wrong.max() < 1e-6
        surely, perhaps = np.maximum(wrong, right) < 1e-11, np.maximum(wrong, right) < 1e-6
    assert perhaps.any()
    least, most = (100 * weights[which].sum() / weights.sum() for which in (surely, perhaps))
    kind, written = re.search(r"In (about |under |)([\d.]+)% of pairs", text).groups()
    if kind == "under ":
        assert least < 0.11
    else:
        assert_reads(written, (least + most) / 2, (most - least) / 2 + (0.05 * most + 0.1 if kind else 0.02))
    for high, low in re.findall(r"(\d(?: \d)+) against (\d(?: \d)+)", " | ".join(seen.find("long"))):
        assert seen.row or perhaps[pairs.index(tuple(tuple(map(int, x.split())) for x in (high, low)))]


@given(small_tests(10), st.data())
def test_all_sum_scores(values, data):
    seen = Seen("/sum-scores", values | {"view": "sums"}, data)
    plain, [text] = "pcm" if "w" in values else "rasch", seen.find("sentence")
    for place, model in list(zip(("left", "right"), dict.fromkeys([seen["model"], plain]), strict=False))[
        ::-1
    ]:
        totals = np.ones((1, len(THETA)))
        for item in items_of(seen, model):
            p = item.p(THETA).T
            totals = sum(np.pad(totals * p[k], ((k, len(p) - 1 - k), (0, 0))) for k in range(len(p)))
        with np.errstate(divide="ignore"):
            densities, distributions, _ = zip(*map(posterior, np.log(totals)), strict=True)
        for total, curves in enumerate(zip(densities, distributions, strict=True)):
            check_posterior(seen, f"{place}-", f"Total {total}", *curves)
        gaps = np.nan_to_num(np.diff(distributions, axis=0))
        above, below, answer = (
            gaps.max(axis=1),
            -gaps.min(axis=1),
            seen.find(f"ordered-{place}")[0].split()[-1],
        )
        assert above.max() < 1e-6 if answer == "yes" else above.max() > 1e-11
        assert answer == "yes" or model in ("gpcm", "grm", "sequential")
    if found := re.fullmatch(
        rf"Persons .* not higher throughout than those with (\d+)\. .* by up to {NUMBER}\.", text
    ):
        size = above[int(found[1])]
        assert_reads(found[2], size, slack=0.03 * size + 1e-4)
    elif text == "Every total that can occur says the same about a person's level.":
        assert np.abs(gaps).max() < 1e-6
    elif found := re.fullmatch(
        r"No higher total points to lower levels, but totals (\d+) and \d+ do not differ\.", text
    ):
        assert max(above.max(), below[int(found[1])]) < 1e-6
    else:
        assert text.startswith("Each higher total") and above.max() < 1e-6 and below.min() > 1e-11
