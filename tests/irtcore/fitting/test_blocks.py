"""The M-step, on counts that stay as they are."""

import numpy as np
from scipy.special import expit
from scipy.stats import norm

from irtcore import MODELS
from irtcore.fitting.answers import answers_for
from irtcore.fitting.blocks import Counted, climb
from irtcore.fitting.item_blocks import item_blocks
from tests.pilots import Pilot


def test_it_comes_to_rest_when_very_many_persons_show_no_asymptote():
    pilot, nodes = Pilot("2pl", 300, 12), np.linspace(-5, 5, 31)
    (block,) = item_blocks(answers_for(pilot.read(), MODELS["4pl"]), MODELS["4pl"], common_c=False)
    persons = (norm.pdf(nodes) * 1e5).astype(int)
    right = pilot.random.binomial(persons, expit(pilot.a[:, None] * (nodes - pilot.b[:, None])))
    counts, start = np.array([persons - right, right]), block.start(pilot.a)
    part = Counted(block, start, block.curves(start, nodes), counts)
    for _ in range(80):
        before, (part,) = part, climb([part], nodes)
    assert np.abs(part.coefficients - before.coefficients).max() < 1e-4
    np.testing.assert_allclose(part.coefficients[:, 0], pilot.a, atol=0.05)
