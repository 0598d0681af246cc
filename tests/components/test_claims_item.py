"""What the Item page says and draws, against plain formulas, over random scenes."""

import re

from hypothesis import given
from hypothesis import strategies as st

from tests.claims import (
    NUMBER,
    PLACES,
    SLOPES,
    Seen,
    assert_reads,
)
from tests.formulas import Nominal, information
from tests.item_claims import (
    FAMILIES,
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

MODELS = {
    "rasch": ("adjacent", "b"),
    "2pl": ("adjacent", "a b"),
    "3pl": ("adjacent", "a b c"),
    "4pl": ("adjacent", "a b c d"),
    "pcm": ("adjacent", "b steps"),
    "rsm": ("adjacent", "b steps"),
    "gpcm": ("adjacent", "a b steps"),
    "grm": ("cumulative", "a b steps"),
    "sequential": ("sequential", "a b steps"),
}


def check_item_page(seen, item):
    theta, here = points(seen, item), item.p(seen["theta"])[0]
    check_categories(seen, "categories", item, theta)
    check_information(seen, "information", "Information", item.p, theta, item.unit)
    check_table(seen, [here])
    if (amount := information(item.p, seen["theta"], item.unit)[0]) > 1e-6:
        assert_reads(*seen.figure("Standard error"), amount**-0.5, slack=1e-3 * amount**-0.5)
    if seen.cover("error"):
        assert "above 1,000" in seen.cover("error") and information(item.p, theta, item.unit).max() < 1.1e-6
    [text] = seen.find("sentence")
    if found := re.match(r"Of 100 persons at this θ, about (\d+) score (\d+)\.", text):
        assert_reads(found[1], 100 * here[int(found[2]) - seen["first"]])
        assert ("The chance of scoring 1 (IRF)" in seen.text) == (seen["first"] == 0)
    elif "more" not in (named := re.match(r"At this θ the most likely answer is (.*?)\.", text)[1]):
        check_likeliest(named, item, seen)


@given(FAMILIES, st.sampled_from(list(MODELS)), st.sampled_from(["logistic", "normal"]), st.data())
def test_an_ordered_item(values, model, ogive, data):
    rule, free = MODELS[model]
    own = {name: values[name] for name in ["theta", "D", "first", *free.split()]}
    seen = Seen("/item", own | {"model": model, "ogive": ogive}, data)
    item, [text] = ordered(seen, rule, None if "steps" in free else [0], ogive), seen.find("sentence")
    slope, *intercepts = re.findall(NUMBER, *seen.find("slope-intercept"))
    for written, expected in zip([slope, *intercepts], [item.slope, *item.z(0)[0]], strict=True):
        assert_reads(written, expected)
    if not item.exists:
        check_fault(text, seen)
        check_cover(seen.cover("categories"), seen)
        assert "With these numbers" not in seen.text
        return
    check_item_page(seen, item)
    assert ("reverse-keyed" in text) == (item.slope < 0)
    if len(item.locations) > 1:
        check_never(text, item, seen)
    if "With these numbers: Rasch model" in seen.text or "numbers: partial credit" in seen.text:
        assert (seen["a"], item.c, item.d, ogive) == (1, 0, 1, "logistic")


@given(st.lists(st.tuples(SLOPES, PLACES), min_size=2, max_size=6), PLACES, st.data())
def test_a_nominal_item(options, theta, data):
    slopes, intercepts = zip(*options, strict=True)
    values = {"model": "nominal", "theta": theta, "slopes": slopes, "intercepts": intercepts, "first": 0}
    seen = Seen("/item", values | {"kept": "ogive=normal"}, data)
    check_item_page(seen, Nominal(seen["slopes"], seen["intercepts"]))
    assert "ogive" not in seen.text
