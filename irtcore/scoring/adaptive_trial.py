"""An adaptive test in a whole population: its precision beside a fixed test's, and the items it uses."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..quadrature import normal_weights
from ..ties import first_smallest
from .adaptive import AdaptiveTest, Sittings
from .bank import Bank
from .cache import cached

_Z = np.linspace(-3, 3, 21)
_COPIES = 30
PERSONS = len(_Z) * _COPIES
_WEIGHTS = normal_weights(_Z)
_ROUNDING = 0.05
"""θ is rounded to so many SDs. Persons then share their choices, which keeps a large bank fast."""


class Trial(NamedTuple):
    """The results of simulated adaptive tests.

    Each part but `theta` has a row for each pair of stopping rules.
    """

    theta: Array
    adaptive: Array
    """The root mean square of the standard errors of the persons at each θ."""
    fixed: Array
    """Of fixed tests that are as long on average: for 4.3 items, 30% of the persons get 5 and the rest 4."""
    mean_length: Array
    exposure: Array
    """For each item, the share of the population that is asked it."""


def overall(errors: Array) -> Array:
    """A trial's errors at each θ, as one for the population."""
    return np.sqrt(errors**2 @ _WEIGHTS)


def fixed_order(bank: Bank, length: int) -> list[int]:
    """Positions of items, each of which most lowers the population's mean of 1 / (information + 1 / sd²).

    >>> fixed_order(Bank({f"b={b}": make_item("rasch", b=b) for b in (-3, 0, 1)}), 2)
    [1, 2]
    """
    information = bank.item_information(bank.population.at(_Z))
    precision = np.full((len(_Z), 1), bank.population.sd**-2)
    order: list[int] = []
    for _ in range(min(length, len(bank))):
        variance = _WEIGHTS @ (1 / (precision + information))
        variance[order] = np.inf
        order.append(int(first_smallest(variance, scale=0)))
        precision = precision + information[:, order[-1:]]
    return order


def trial(test: AdaptiveTest, length: Array, target: Array) -> Trial:
    """The same simulated persons take both tests. The stopping rules have shape (rows, 1).

    >>> test = AdaptiveTest(Bank({f"b={b}": make_item("rasch", b=b) for b in (-9, 0, 1)}))
    >>> trial(test, np.array([[2]]), np.array([[0]])).exposure.round(2)
    array([[0., 1., 1.]])
    """
    bank, length = test.bank, np.minimum(length, test.longest)
    theta = bank.population.at(_Z)
    answering, weights = test.persons_at(theta, 0, _COPIES), _WEIGHTS.repeat(_COPIES) / _COPIES
    longest, rounding = int(length.max()), _ROUNDING * bank.population.sd
    adaptive = cached(
        bank, ("adaptive", longest), lambda: test.sit(answering, PERSONS, longest, rounding=rounding)
    )
    stops = adaptive.stop(length, target)
    mean_length = (stops @ weights).round(9)
    shorter, longer = np.floor(mean_length).astype(int), np.ceil(mean_length).astype(int)

    def sit_fixed() -> Sittings:
        order = fixed_order(bank, longer.max())
        return test.sit(answering, PERSONS, len(order), order=order)

    fixed = cached(bank, ("fixed", longer.max()), sit_fixed).error.T
    gets_longer = (mean_length - shorter)[:, None]

    def by_theta(errors: Array) -> Array:
        return np.sqrt((errors.reshape(len(errors), len(_Z), _COPIES) ** 2).mean(axis=-1))

    was_asked = np.arange(adaptive.items.shape[1]) < stops[..., None]
    exposure = [
        np.bincount(adaptive.items.ravel(), (x * weights[:, None]).ravel(), len(bank)) for x in was_asked
    ]
    return Trial(
        theta,
        by_theta(adaptive.error[np.arange(PERSONS), stops]),
        by_theta(np.sqrt((1 - gets_longer) * fixed[shorter] ** 2 + gets_longer * fixed[longer] ** 2)),
        mean_length,
        np.array(exposure),
    )
