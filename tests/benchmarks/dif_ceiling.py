"""What other tests of DIF make of a multiple-choice pilot, with 1 false alarm in 10 whole tests."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm

THETA = np.linspace(-5, 4.5, 39)


def right_answers(pilot):
    return (pilot.table[pilot.names] == pilot.keywords["key"]).to_numpy()


def critical_z(pilot, sides=2):
    return norm.isf((1 - 0.9 ** (1 / pilot.items)) / sides)


def best_tests(pilot, item):
    """Whether likelihood-ratio tests find its shift. They know both populations and that all other items are
    fair, and every parameter but the one that they name. They do not know θ.
    """
    right, others, is_weaker = right_answers(pilot), np.arange(pilot.items) != item, pilot.members == 1
    p = (pilot.c + (1 - pilot.c) * expit(pilot.a * (THETA[:, None] - pilot.b)))[:, others].T
    weights = np.exp(right[:, others] @ np.log(p) + ~right[:, others] @ np.log(1 - p))
    weights *= norm.pdf(THETA, -0.7 * is_weaker[:, None])
    weights /= weights.sum(axis=1, keepdims=True)

    def deviance(b, who):
        chance = pilot.c[item] + (1 - pilot.c[item]) * weights[who] @ expit(pilot.a[item] * (THETA - b))
        return -2 * np.log(np.where(right[who, item], chance, 1 - chance)).sum()

    weaker, abler, both = (
        minimize(deviance, pilot.b[item], (who,)) for who in (is_weaker, ~is_weaker, slice(None))
    )
    given_b = np.sqrt(max(deviance(pilot.b[item], is_weaker) - weaker.fun, 0))
    z = np.sqrt(max(both.fun - weaker.fun - abler.fun, 0)) * np.sign(weaker.x[0] - abler.x[0])
    return {
        "best test that knows the item's b": given_b > critical_z(pilot),
        "that does not": abs(z) > critical_z(pilot),
        "that only knows who loses": z > critical_z(pilot, sides=1),
    }


def mantel_haenszel(pilot):
    """The items that it marks, with the sum score for θ and no rule on size."""
    right, is_weaker = right_answers(pilot), pilot.members == 1
    sums, persons = np.unique(right.sum(axis=1), return_counts=True)
    level = (right.sum(axis=1) == sums[persons > 1, None]).astype(float)
    n, weaker, rights = level.sum(axis=1)[:, None], (level @ is_weaker)[:, None], level @ right
    excess = (level * is_weaker) @ right - weaker * rights / n
    variance = weaker * (n - weaker) * rights * (n - rights) / n**2 / (n - 1)
    z = excess.sum(axis=0) / np.sqrt(variance.sum(axis=0))
    return pilot.named(np.flatnonzero(np.abs(z) > critical_z(pilot)))
