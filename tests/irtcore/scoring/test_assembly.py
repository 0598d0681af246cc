"""The form that is chosen is the optimum, as a solver of integer programs finds it."""

import numpy as np
import pytest
from scipy.integrate import quad_vec
from scipy.optimize import Bounds, LinearConstraint, milp

from irtcore import Bank, InputError, make_item
from irtcore.scoring.mean_information import mean_information


def with_topics(items, topics):
    bank = Bank(items)
    return Bank.from_stacks(bank.names, bank.stacks, bank.labels, details={"Topic": list(topics)})


def mixed_bank(random, count):
    def item():
        a, b, steps = random.lognormal(0.2, 0.5), random.normal(), np.sort(random.normal(size=3))
        return [
            make_item("3pl", a=a, b=b, c=random.uniform(0, 0.3), D=1.7),
            make_item("2pl", a=a, b=b, ogive="normal"),
            *(make_item(model, a=a, b=b, steps=steps) for model in ("grm", "gpcm", "sequential")),
            make_item("nominal", slopes=random.normal(size=3), intercepts=random.normal(size=3)),
        ][random.integers(6)]

    topics = random.choice(["A", "B", "C", "D", ""], count, p=[0.4, 0.3, 0.15, 0.1, 0.05]).tolist()
    return with_topics({f"q{i}": item() for i in range(count)}, topics)


def integrated(bank, low, high):
    return quad_vec(bank.item_information, low, high, epsrel=1e-12)[0] / (high - low)


def test_mean_information_is_the_integral_however_the_ranges_cut_each_other():
    bank = mixed_bank(np.random.default_rng(1), 60)
    low, high = np.array([-3, -1, 0, 0.7, 1.9]), np.array([3, 2, 2, 0.7, 2])
    wanted = [
        bank.item_information(x) if x == y else integrated(bank, x, y) for x, y in zip(low, high, strict=True)
    ]
    np.testing.assert_allclose(mean_information(bank, low, high), wanted, rtol=1e-7, atol=1e-9)
    np.testing.assert_allclose(mean_information(bank, 0, 2)[0], wanted[2], rtol=1e-7, atol=1e-9)


def test_the_form_is_the_solvers_and_is_refused_just_when_there_is_none():
    random, met = np.random.default_rng(0), []
    for _ in range(12):
        bank, low = mixed_bank(random, 30), random.uniform(-2, 1)
        information, topics = integrated(bank, low, low + 2), np.array(bank.details["Topic"])
        of_topic = np.array([topics == topic for topic in set(topics) - {""}], float)
        for _ in range(15):
            length, least, most = random.integers([1, 0, 1], [16, 3, 6]).tolist()
            wish = random.choice(3, len(bank), p=[0.85, 0.05, 0.1])
            keep, avoid = (np.array(bank.names)[wish == k].tolist() for k in (1, 2))
            solved = milp(
                -information,
                integrality=np.ones(len(bank)),
                bounds=Bounds(wish == 1, wish != 2),
                constraints=[
                    LinearConstraint(np.ones(len(bank)), length, length),
                    LinearConstraint(of_topic, lb=least),
                    LinearConstraint(of_topic, ub=most),
                ],
                options={"mip_rel_gap": 0},
            )
            asked = {"per": "Topic", "least": least, "most": most, "keep": keep, "avoid": avoid}
            met.append(solved.success)
            if solved.success:
                form = bank.assemble(length, theta=(low, low + 2), **asked)
                assert form.names == np.array(bank.names)[solved.x > 0.5].tolist()
                assert form.details["Topic"] == topics[solved.x > 0.5].tolist()
            else:
                with pytest.raises(InputError):
                    bank.assemble(length, theta=(low, low + 2), **asked)
    assert 40 < sum(met) < len(met) - 40


SMALL = with_topics(
    {str(101 + i): make_item("rasch", b=b) for i, b in enumerate([1.5, 0.5, 1, -2, 3])},
    ["Area", "area", "Area", "Ratio", "Proof"],
)


def test_of_equal_items_the_earlier_is_taken_and_a_range_may_be_one_level():
    assert SMALL.assemble(2, (0, 2)).names == ["101", "103"]
    assert SMALL.assemble(2, -2, keep=[105]).names == ["104", "105"]


@pytest.mark.parametrize(
    ("length", "asked", "reason"),
    [
        (2, {"least": 1}, "At least 1 of each of 3 topics makes 3 items, which is more than 2"),
        (3, {"least": 1, "keep": ["101", "102"]}, "with the items that must be in, makes 4 items"),
        (4, {"most": 1}, "At most 1 of each topic allows only 3 items"),
        (5, {"least": 2}, "Each topic needs 2 items, but “Ratio”, “Proof” have fewer"),
        (3, {"least": 1, "avoid": "104"}, "“Ratio” has 0, without those that are left out"),
        (3, {"most": 1, "keep": ["101", "102"]}, "2 items of “Area” must be in the form"),
        (1, {"keep": ["101", "102"]}, "2 items must be in the form"),
        (3, {"least": 2, "most": 1}, "at least 2 items and at most 1"),
        (6, {}, "only 5 items to choose from"),
        (2, {"keep": ["9"]}, "no item “9”"),
        (2, {"keep": ["101"], "avoid": ["101"]}, "both kept and avoided"),
        (2, {"per": "Unit"}, "no column “Unit”. It has “Topic”"),
        (2, {"per": None, "least": 1}, "which column"),
        (2.5, {}, "whole number"),
        (2, {"theta": (2, 0)}, "from the lower to the higher"),
    ],
)
def test_a_form_that_cannot_be_says_why(length, asked, reason):
    with pytest.raises(InputError, match=reason):
        SMALL.assemble(length, **{"theta": (0, 2), "per": "topic"} | asked)
