"""Values that differ only in their last digits tie, and the earlier one wins."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from irtcore.ties import exceeds, falling_order, first_largest, first_smallest, rising_order

INF, NAN = np.inf, np.nan


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=30), st.sampled_from([0.1, 1, 1e6]), st.randoms())
def test_noise_changes_no_choice(whole, unit, random):
    noise = np.array([random.uniform(-1e-13, 1e-13) for _ in whole])
    values = np.array(whole) * unit * (1 + noise) + noise
    assert first_largest(values) == whole.index(max(whole))
    assert first_smallest(values) == whole.index(min(whole))
    places = range(len(whole))
    assert rising_order(values).tolist() == sorted(places, key=whole.__getitem__)
    assert falling_order(values).tolist() == sorted(places, key=whole.__getitem__, reverse=True)


def test_real_differences_count():
    assert first_largest([1, 1 + 1e-7]) == 1
    assert first_largest([1e-30, 2e-30]) == 0
    assert first_largest([1e-30, 2e-30], scale=0) == 1
    assert falling_order([1e-30, 0, 2e-30], scale=0).tolist() == [2, 0, 1]
    assert exceeds([0.1 + 0.2, 0.31, NAN, INF, INF], [0.3, 0.3, 0, 1, INF]).tolist() == [0, 1, 0, 1, 0]


def test_nan_is_never_chosen_and_infinities_are_ordinary():
    values = [NAN, 1, INF, -INF, INF, NAN, -INF]
    assert (first_largest(values), first_smallest(values)) == (2, 3)
    assert rising_order(values).tolist() == [3, 6, 1, 2, 4, 0, 5]
    assert falling_order(values).tolist() == [2, 4, 1, 3, 6, 0, 5]
    assert first_largest([NAN, NAN]) == first_largest([-INF, -INF]) == 0
    assert rising_order([]).tolist() == []


def test_each_row_is_judged_alone():
    rows = np.array([[0.3, 0.1 + 0.2, 0], [1, 2, 3]])
    assert first_largest(rows).tolist() == first_largest(rows.T, axis=0).tolist() == [0, 2]
    assert falling_order(rows).tolist() == [[0, 1, 2], [2, 1, 0]]
