"""Changes of scale, and Stocking-Lord against a general optimiser on the textbook criterion."""

import numpy as np
import pytest

from irtcore import InputError, Item
from irtcore.scoring.linking import Link, stocking_lord
from tests.formulas import Ordered, closest_link

RULES = ["adjacent", "cumulative", "sequential"]


@pytest.mark.parametrize("rule", RULES)
def test_a_change_of_scale_keeps_the_chances_and_divides_the_information(rule):
    item, link = Item(1.3, 0.4, 0.1, 0.9, [-1, 0.2, 0.8], rule, D=1.7), Link(2.5, -3)
    theta = np.linspace(-4, 4, 9)
    assert link.item(item).categories(2.5 * theta - 3) == pytest.approx(item.categories(theta))
    assert link.item(item).information(2.5 * theta - 3) == pytest.approx(item.information(theta) / 2.5**2)


@pytest.mark.parametrize("seed", range(12))
def test_stocking_lord_is_the_optimum(seed):
    random = np.random.default_rng(seed)
    stretch, shift = random.uniform([0.4, -2], [2.5, 2])
    old, new = [], []
    for i in range(random.integers(2, 9)):
        a, places = random.uniform(0.6, 2.2), np.sort(random.normal(size=1 + i % 3))
        rest = (RULES[i % 3], 0.2 * (i == 0))
        old.append(Ordered(a, tuple(places), *rest))
        noisy = (places + random.normal(0, 0.3) - shift) / stretch
        new.append(Ordered(a * stretch * random.uniform(0.8, 1.2), tuple(noisy), *rest))
    forms = ([Item(x.slope, 0, x.c, 1, x.locations, x.rule) for x in form] for form in (old, new))
    assert np.ravel(stocking_lord(*forms)) == pytest.approx(closest_link(old, new)[0], abs=1e-5)


@pytest.mark.parametrize(
    "forms", [([], []), ([Item()], []), ([Item()], [Item(a=0)]), ([Item(a=0)], [Item()])]
)
def test_anchors_that_fix_no_link_are_refused(forms):
    with pytest.raises(InputError, match="anchor"):
        stocking_lord(*forms)
