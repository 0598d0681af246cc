"""The places of items on a Wright map."""

import numpy as np
from numpy.testing import assert_allclose

from irtcore import Bank, make_item
from irtcore.scoring.wright_map import item_places


def test_half_of_the_persons_at_a_threshold_get_past_it_even_if_the_steps_are_disordered():
    bank = Bank({"a": make_item("pcm", steps=[1, -1]), "b": make_item("2pl", a=2, b=0.7)})
    places = item_places(bank)
    assert (places.position.tolist(), places.threshold.tolist()) == ([0, 0, 1], [1, 2, 0])
    # With x = exp θ the weights are 1, x / e and x², so the first threshold solves x² + x / e = 1.
    first = np.log((np.sqrt(np.e**-2 + 4) - 1 / np.e) / 2)
    assert_allclose(places.theta, [first, -first, 0.7], atol=1e-8)


def test_an_item_without_thresholds_stands_at_its_location():
    places = item_places(Bank({"a": make_item("grm", b=0.5, steps=[-1, 1]).replace(c=0.6)}))
    assert (places.threshold.tolist(), places.theta.tolist()) == ([0], [0.5])
