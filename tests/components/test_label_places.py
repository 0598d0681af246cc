"""Labels and badges keep off the curves, and off each other."""

from itertools import combinations

import numpy as np

from irt_explorer.plots.labels import away_from, stagger

ACROSS = np.linspace(0, 1, 201)[None]


def bell(height, width):
    return height * np.exp(-(((ACROSS - 0.5) / width) ** 2))


def test_three_badges_at_one_place_get_a_height_each():
    shifts = stagger(np.array([0.5, 0.49, 0.51, 0.9]))
    assert min(abs(a - b) for a, b in combinations(shifts[:3], 2)) > 0.16 and shifts[3] == 0


def test_a_name_stands_over_a_higher_peak_but_finds_no_room_under_a_narrow_one():
    low, high = bell(0.3, 0.07), bell(0.6, 0.05)
    place, height, covers = away_from(ACROSS, high, low, 8)
    assert (place, covers) == (0.5, False) and 0.68 < height < 0.8
    assert away_from(ACROSS, low, high, 8)[2]
