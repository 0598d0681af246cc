"""Wrong passes and fails, against persons who are simulated and counted."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from irtcore import Bank, Population, make_item
from irtcore.scoring.decisions import wrong_decisions
from irtcore.scoring.score_table import score_table

KINDS = [
    lambda a, b: make_item("3pl", a=a, b=b, c=0.2),
    lambda a, b: make_item("grm", a=a, b=b, steps=[-1, 0.2, 0.8], lowest_score=1),
    lambda a, b: make_item("nominal", slopes=[0, -a, a], intercepts=[0, b, -b]),
    lambda a, b: make_item("rasch", b=b),
]


def mixed_bank(count):
    random = np.random.default_rng(count)
    items = {f"q{i}": KINDS[i % 4](random.uniform(0.5, 2), random.normal()) for i in range(count)}
    return Bank(items, Population(0.4, 1.5))


@pytest.mark.parametrize("count", [1, 5, 20, 110, 130])
def test_shares_are_those_of_simulated_persons(count):
    bank, random, cuts = mixed_bank(count), np.random.default_rng(1), np.array([-2, 0.3, 1.1, 4])
    theta = random.normal(0.4, 1.5, 60_000)
    sums = sum(item.simulate(theta, random) + item.lowest_score for item in bank.values())
    passes, deserves = sums >= bank.expected(cuts).round(1)[:, None], theta >= cuts[:, None]
    counted = np.mean([passes & ~deserves, ~passes & deserves, passes], axis=-1)
    error = np.sqrt(counted * (1 - counted) / len(theta))
    assert (np.abs(wrong_decisions(bank, cuts)[:3] - counted) < 4 * error + 1e-4).all()


@pytest.mark.parametrize("count", [10, 200, 202, 20_000])
def test_equal_items_give_the_binomial_integral(count):
    item = make_item("rasch")
    found = wrong_decisions(Bank({f"q{i}": item for i in range(count)}), 0.73)
    mark = np.ceil(round(count * special.expit(0.73), 1))

    def share(side, low, high):
        def density(theta):
            return side(mark - 1, count, special.expit(theta)) * stats.norm.pdf(theta)

        return integrate.quad(density, low, high, points=[0.7, 0.76])[0]

    assert found.pass_mark == mark
    assert found.passed_wrongly == pytest.approx(share(stats.binom.sf, -8, 0.73), abs=5e-5)
    assert found.failed_wrongly == pytest.approx(share(stats.binom.cdf, 0.73, 8), abs=5e-5)


def test_a_cut_from_a_whole_sum_lets_that_sum_pass():
    bank, sums = mixed_bank(20), np.arange(18, 36)
    assert wrong_decisions(bank, score_table(bank, sums)[0].round(4)).pass_mark.tolist() == sums.tolist()


def test_a_varied_item_counts_as_one_of_the_test():
    bank, places = mixed_bank(6), np.array([-1.0, 0.5, 2])
    found = wrong_decisions(bank, [0.2], KINDS[1](1.3, places[:, None]))
    each = [wrong_decisions(bank.edited({"new": KINDS[1](1.3, b)}), 0.2) for b in places]
    assert np.transpose(found) == pytest.approx(np.array(each))
