"""The table from sum to θ, against mirt and against all the patterns."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from irtcore import Bank, InputError, Population, make_item, read_bank
from irtcore.scoring.sum_score_table import counting_of
from tests.servers import ROOT

FORMS = ROOT / "tests/data/forms"


def test_a_short_form_has_mirts_t_scores_for_answers_from_1_to_5():
    bank, theirs = read_bank(FORMS / "short_form_bank.csv"), pd.read_csv(FORMS / "short_form_t_scores.csv")
    ours = bank.sum_score_table()
    assert ours.index.tolist() == theirs["sum"].tolist() == list(range(4, 21))
    assert_allclose(50 + 10 * ours["theta"], theirs["T"], atol=0.051)
    assert_allclose(10 * ours["se"], theirs["se"], atol=0.051)
    assert bank.sum_score_table(lowest_code=0).index.tolist() == list(range(17))


def test_it_is_the_posterior_of_all_patterns_with_that_sum_as_they_are_written():
    items = {
        "guessed": make_item("3pl", a=1.4, b=0.3, c=0.25),
        "halves": make_item("gpcm", a=0.8, steps=[1, -1], labels=["0", "0.5", "1"]),
        "gaps": make_item("grm", a=2, b=2, steps=[-1, 1], labels=[0, 5, 10]),
        "reversed": make_item("grm", a=1.2, steps=[-1, 0, 1], labels=[4, 3, 2, 1]),
    }
    points = [[0, 1], [0, 0.5, 1], [0, 5, 10], [1, 2, 3, 4]]
    bank, theta, joint = Bank(items, Population(0.5, 2)), np.linspace(-20, 20, 4001), {}
    chances = [item.categories(theta).T for item in items.values()]
    for pattern in product(*(range(len(own)) for own in points)):
        total = sum(own[k] for own, k in zip(points, pattern, strict=True))
        likelihood = np.prod([own[k] for own, k in zip(chances, pattern, strict=True)], axis=0)
        joint[total] = joint.get(total, 0) + likelihood * np.exp(-(((theta - 0.5) / 2) ** 2) / 2)
    table = bank.sum_score_table()
    assert table.index.tolist() == sorted(joint)
    for total, weights in joint.items():
        mean = np.average(theta, weights=weights)
        error = np.average((theta - mean) ** 2, weights=weights) ** 0.5
        assert_allclose(table.loc[total], [mean, error], atol=1e-6)
    assert counting_of(bank).reversed == ["reversed"]


def test_the_lowest_code_moves_ratings_and_leaves_right_or_wrong_items_beside_them():
    bank = Bank({"q": make_item("rasch"), "r": make_item("pcm", steps=[-1, 1])})
    assert bank.sum_score_table(1).index.tolist() == [1, 2, 3, 4]
    assert bank.edited({"r": None}).sum_score_table(1).index.tolist() == [1, 2]


def test_a_long_test_has_every_sum_up_to_the_limit():
    table = Bank({f"q{i}": make_item("2pl", a=2) for i in range(400)}).sum_score_table()
    assert (np.diff(table["theta"]) > 0).all()
    assert_allclose(table.loc[200], [0, (400 + 1) ** -0.5], atol=2e-4)  # Each item's information is 1 there.
    with pytest.raises(InputError, match="2,002 possible sums"):
        Bank(dict.fromkeys(map(str, range(2001)), make_item("rasch"))).sum_score_table()
