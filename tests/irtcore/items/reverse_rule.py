"""A rule from outside irtcore. Importing it registers it, so test_new_rule.py does that in a subprocess."""

import numpy as np

from irtcore import Dichotomization


class Reverse(Dichotomization):
    """From the top down: q_k = P(X = k given X ≤ k)."""

    name = "reverse"
    question = "P(k | k or lower)"
    formula = "P(k) = qₖ × (1 − qₖ₊₁) × … × (1 − qₘ)"

    def combine(self):
        return self.chain(self.curve.above, self.curve.below)

    def differentiate(self, dz):
        rise, fall = self.rates(dz)
        return self.chain(rise, -fall)

    @staticmethod
    def sides(boundary, n_categories):
        return range(boundary), range(boundary, boundary + 1)

    @staticmethod
    def chain(stop, go_on):
        stop = [np.zeros_like(stop[0]), *stop]
        return np.stack([own + go_on[k:].sum(axis=0) for k, own in enumerate(stop)])
