"""A bank's verbs, and the findings on it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import norm

from irtcore import Bank, make_item
from irtcore.checks.review import review
from irtcore.items.reversing import can_be_reversed, reversed_item
from irtcore.scoring.score_table import score_table

SOUND = {f"q{i}": make_item("2pl", a=1.2, b=b) for i, b in enumerate(np.linspace(-2, 2, 9))}


def test_a_reverse_keyed_item_bends_the_total_and_is_flagged():
    bank = Bank({"first": make_item("2pl", a=1, b=-1), "second": make_item("2pl", a=-1, b=1)})
    assert_allclose(bank.expected([-2, 0, 2]), [1.2215, 1.4621, 1.2215], atol=5e-5)
    assert "reverse-keyed" in review(bank)[0].meaning
    assert review(bank)[0].cases == [("second", "a = −1.00")]
    assert np.isnan(score_table(bank, np.array([1.3]))[0]).all()


def test_each_planted_fault_is_found_by_its_own_rule_alone():
    faults = {
        "Weak slope": make_item("2pl", a=0.3),
        "Heavy guessing": make_item("3pl", c=0.4),
        "Disordered steps": make_item("pcm", steps=[1, -1]),
        "A category that is never the most likely": make_item("grm", steps=[-0.3, 0.3]),
        "Off target": make_item("rasch", b=3),
    }
    assert review(Bank(SOUND)) == []
    found = review(Bank(SOUND | faults))
    assert [(each.title, [name for name, _ in each.cases]) for each in found] == [
        (title, [title]) for title in faults
    ]
    assert review(Bank(SOUND).edited({"q4": None}))[0].cases == [("", "θ from −0.50 to 0.50")]


def test_equal_rasch_items_have_a_closed_form_score_table():
    theta, se = score_table(Bank({str(i): make_item("rasch") for i in range(10)}), np.arange(11))
    assert_allclose(theta[1:-1], np.log(np.arange(1, 10) / np.arange(9, 0, -1)), atol=1e-3)
    assert se[5] == pytest.approx(2.5**-0.5)
    assert np.isnan(theta[[0, -1]]).all()


def test_a_bank_sums_its_items_at_any_size():
    items = SOUND | {
        "g": make_item("grm", steps=[-1, 1], lowest_score=1),
        "n": make_item("nominal", slopes=[0, 1, -1], intercepts=[0, 1, 2]),
    }
    bank, theta = Bank(items), np.linspace(-3, 3, 9001)
    assert_allclose(bank.information(theta), sum(item.information(theta) for item in items.values()))
    assert_allclose(bank.expected(theta), sum(item.expected(theta) for item in items.values()))
    assert bank.score_range == (1, 14)
    wanted = quad(lambda x: norm.pdf(x) * (1 - 1 / (1 + bank.information(x))), -8, 8)[0]
    assert bank.reliability() == pytest.approx(wanted, abs=1e-6)


def test_editing_keeps_the_order_and_leaves_the_original():
    bank, new = Bank(SOUND), make_item("grm", steps=[-1, 1], labels=["a", "b", "c"])
    edited = bank.edited({"q1": None, "q2": new, "added": new})
    assert list(edited.items()) == [
        (n, i) for n, i in (SOUND | {"q2": new, "added": new}).items() if n != "q1"
    ]
    assert dict(bank) == SOUND


def test_an_item_gets_one_finding_for_one_fault_and_a_steep_one_none():
    items = {"flat": make_item("3pl", a=0.1, b=9, c=0.4), "steep": make_item("2pl", a=5)}
    assert [(each.kind, each.items) for each in review(Bank(SOUND | items))] == [("weak", ["flat"])]


@pytest.mark.parametrize(
    "item",
    [
        make_item("4pl", a=-1.3, b=0.4, c=0.1, d=0.8),
        make_item("gpcm", a=-0.8, b=0.3, steps=[1, 0.2, -1.2], lowest_score=1),
        make_item("grm", a=-2, b=0.3, steps=[1, 0.2, -1.2]),
    ],
)
def test_reversing_gives_each_answer_the_chance_that_it_had(item):
    turned, theta = reversed_item(item), np.linspace(-3, 3, 7)
    assert can_be_reversed(item) and turned.a > 0
    assert_allclose(turned.categories(theta), item.categories(theta)[:, ::-1])
    answers = pd.DataFrame({"q": item.codes})
    assert_allclose(Bank({"q": turned}).scores(answers), Bank({"q": item}).scores(answers), atol=1e-9)
    assert not can_be_reversed(make_item("sequential", a=-1, steps=[1, -1]))


def test_a_sum_is_placed_rightly_in_the_tail_of_a_steep_item():
    bank = Bank({str(b): make_item("2pl", a=a, b=b) for a, b in [(2.5, 2), (2.5, -2), (30, 0)]})
    wanted = brentq(lambda x: expit(2.5 * (x - 2)) + expit(2.5 * (x + 2)) + expit(30 * x) - 1, -1, 1)
    assert score_table(bank, np.array([1]))[0] == pytest.approx(wanted, abs=1e-3)
