"""Fit a model to responses, and score the persons."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..errors import InputError, warn
from ..items.dichotomizations import Adjacent
from ..items.item import Item
from ..items.models import Model, fittable_model
from ..markup import html_table
from ..progress import Progress, quietly
from ..quadrature import normal_weights
from ..scoring.bank import Bank, Stack
from ..scoring.bank_table import summary_rows
from ..scoring.likelihood import Expectation
from ..scoring.patterns import ManyPersons
from ..scoring.persons import person_scores
from ..scoring.population import Population
from ..scoring.responses import Responses, places_among
from .em import STEEPEST, Estimator
from .grid import Grid
from .uncertainty import covariance

if TYPE_CHECKING:
    import pandas as pd


class NotConverged(UserWarning):
    """The warning that a fit stopped short of the maximum of the likelihood.

    >>> import warnings
    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> with warnings.catch_warnings(action="ignore", category=NotConverged):
    ...     calibrate(simulate_responses(bank, 500, seed=1), "2pl", max_iterations=1).converged
    False
    """


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What `calibrate` gives: the `model`, the `responses`, the fitted `bank` and how well it fits.

    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> fit = calibrate(simulate_responses(bank, 500, seed=1), "rasch")
    >>> fit.converged, fit.n_parameters
    (True, 5)
    """

    model: Model
    responses: Responses
    converged: bool
    estimator: Estimator
    coefficients: Array
    codes: list[list[float]] = field(default_factory=list)
    """Each item's codes, one for each of its categories."""

    def __repr__(self) -> str:
        state = "" if self.converged else ", NOT CONVERGED"
        return (
            f"<Fit: {self.model.title}, {len(self.bank)} items, {self.n_persons:,} persons,"
            f" log-likelihood {self.loglik:.2f}{state}>"
        )

    def _repr_html_(self) -> str:
        title = f"{self.model.title}, fitted to {self.n_persons:,} persons and {len(self.bank):,} items"
        quality = (
            f"Log-likelihood {self.loglik:.2f} with {self.n_parameters:,} parameters, AIC {self.aic:.2f},"
            f" BIC {self.bic:.2f}, variance of θ {self.latent_variance:.3f}."
        )
        return html_table(title, *summary_rows(self.bank), len(self.bank), [self.problem, quality])

    @cached_property
    def expectation(self) -> Expectation:
        """The E-step at the estimates: expected counts, and each person's log-likelihood."""
        return self.estimator.expectation(self.coefficients)

    @property
    def grid(self) -> Grid:
        """The fit as tables over θ, which is what checks on the responses start from."""
        nodes, data = self.estimator.nodes, self.estimator.data
        log_p, members = self.estimator.log_p(self.coefficients), np.zeros(self.n_persons, int)
        return Grid(nodes * self.latent_sd, log_p, normal_weights(nodes)[None], members, data)

    @property
    def loglik(self) -> float:
        """The marginal log-likelihood."""
        return float(self.expectation.log_likelihoods.sum())

    @property
    def n_persons(self) -> int:
        """How many persons gave an answer."""
        return len(self.estimator.data.categories)

    @property
    def n_parameters(self) -> int:
        """How many parameters are free."""
        return self.estimator.n_parameters

    @property
    def aic(self) -> float:
        """Akaike's information criterion; lower is better."""
        return 2 * self.n_parameters - 2 * self.loglik

    @property
    def bic(self) -> float:
        """The Bayesian information criterion; lower is better."""
        return float(np.log(self.n_persons) * self.n_parameters - 2 * self.loglik)

    @property
    def latent_sd(self) -> float:
        """The standard deviation of θ: estimated if the slopes are fixed, and otherwise 1."""
        return 1.0 if self.estimator.free_slopes else max(abs(float(self.coefficients[0])), 1e-6)

    @property
    def latent_variance(self) -> float:
        """The square of `latent_sd`."""
        return self.latent_sd**2

    @property
    def problem(self) -> str:
        """Why the fit did not converge, or "" if it did."""
        if self.converged:
            return ""
        slopes = np.abs(self.coefficients[self.estimator.slopes])
        if slopes.max() < STEEPEST / 3:
            cause = (
                f"It was still moving after {self.estimator.iterations} steps;"
                " the items may have little in common."
            )
        elif self.estimator.free_slopes:
            cause = (
                f"The slope of “{self.responses.items[slopes.argmax()]}” keeps growing."
                " It may repeat another item, or the sample may be too small."
            )
        else:
            cause = "The variance of θ keeps growing: the answers are almost perfectly ordered."
        return f"{self.model.title}: the fit did not converge. {cause}"

    @cached_property
    def bank(self) -> Bank:
        """The fitted items, labelled with their words or codes, and the fitted population."""
        stacks = []
        lowest = np.array([int(codes[0]) for codes in self.codes])
        for positions, _, places in self.estimator.groups:
            own = self.coefficients[places]
            slopes = (
                np.where(own[:, 0] == 0, 1e-9, own[:, 0]) if self.estimator.free_slopes else np.ones(len(own))
            )
            kind = self.model.dichotomization if own.shape[1] > 2 else Adjacent.name
            items = Item.from_slope_intercept(slopes, own[:, 1:], dichotomization=kind)
            for score in np.unique(lowest[positions]).tolist():
                alike = lowest[positions] == score
                stacks.append(Stack(positions[alike], items.take(alike, lowest_score=score)))
        labels = {
            name: self.responses.labels_of(name, codes)
            for name, codes in zip(self.responses.items, self.codes, strict=True)
        }
        return Bank.from_stacks(self.responses.items, stacks, labels, Population(0, self.latent_sd))

    def reliability(self) -> float:
        """The reliability of EAP scores, for the fitted items in the fitted population.

        >>> fit.reliability() == fit.bank.reliability("eap")
        True
        """
        return self.bank.reliability("eap")

    def parameters(self, standard_errors: bool = False, progress: Progress = quietly) -> "pd.DataFrame":
        """One row for each item: a, b and each boundary b + F_k, and on request their `standard_errors`.

        >>> list(fit.parameters(standard_errors=True).columns)
        ['a', 'b', 'boundary1', 'se_a', 'se_b', 'se_boundary1']
        """
        import pandas as pd  # Slow to import, and only tables need it.

        whole = covariance(self.estimator, self.coefficients, progress) if standard_errors else None
        rows = []
        for start, item in zip(self.estimator.slopes, self.bank.values(), strict=True):
            assert isinstance(item, Item)
            m, free = item.n_categories - 1, float(self.estimator.free_slopes)
            names = ["a", "b", *(f"boundary{k + 1}" for k in range(m))]
            row = dict(zip(names, [item.a, item.b, *item.locations], strict=True))
            if whole is not None:
                # The delta method, for boundary k = −intercept k / slope.
                boundaries = -np.column_stack([free * item.locations, np.eye(m)]) / item.a
                jacobian = np.vstack([free * np.eye(m + 1)[0], boundaries.mean(axis=0), boundaries])
                own = whole[start : start + m + 1, start : start + m + 1]
                errors = np.sqrt(np.einsum("ij,jk,ik->i", jacobian, own, jacobian))
                row |= {f"se_{name}": error for name, error in zip(names, errors, strict=True)}
            rows.append(row)
        table = pd.DataFrame(rows, index=pd.Index(self.bank.names, name="item"))
        return table[sorted(table.columns, key=lambda name: name.startswith("se_"))]

    def scores(self, method: str = "eap", progress: Progress = quietly) -> "pd.DataFrame":
        """A row of `theta` and `se` for each person of the data, by the `method` "eap", "ml" or "wle".

        It is `Bank.scores` for the fit's own responses and population, and has NaN where that has.

        >>> fit.scores("wle").shape
        (500, 2)
        """
        persons, responses = ManyPersons(self.bank.stacks, self.estimator.data), self.responses
        return person_scores(
            persons, responses.answered, responses.index, method, 0, self.latent_sd, progress
        )


def calibrate(
    responses: Responses, model: str, *, max_iterations: int = 600, progress: Progress = quietly
) -> Fit:
    """Fit a `model` to `responses` by marginal maximum likelihood.

    `irtcore.calibrate` also takes a DataFrame, which it reads as `read_responses` does.
    `model` is rasch, rsm, pcm (slope 1, variance estimated) or 2pl, gpcm, grm, sequential (variance 1).
    A fit that does not converge in `max_iterations` warns with `NotConverged`, and says why in `problem`.

    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> calibrate(simulate_responses(bank, 500, seed=1).to_frame(), "2pl").bank
    <Bank of 4 items: q-1, q0, q1, q2>
    """
    spec = fittable_model(model, "calibrated")
    categories, codes = responses.categories, responses.used_codes
    if spec.shared_steps:  # An item may lack a code that the shared scale has.
        shared = sorted(set().union(*codes))
        places = places_among(shared, responses.codes).astype(np.int8)
        categories, codes = places[responses.answers], [shared] * len(codes)
    sizes = list(map(len, codes))
    if "steps" not in spec.parameters and max(sizes) > 2:
        name = responses.items[sizes.index(max(sizes))]
        raise InputError(
            f"The {model} model is for items with 2 categories, and “{name}” has {max(sizes)}."
            " Choose pcm, gpcm or grm."
        )
    if "a" in spec.parameters and sizes == [2, 2]:
        raise InputError(
            "Two right-or-wrong items cannot determine two slopes."
            " Fit the Rasch model, or bring a third item."
        )
    estimator = Estimator(categories[responses.answered], sizes, spec)
    coefficients, converged = estimator.run(max_iterations, progress)
    fit = Fit(spec, responses, converged, estimator, coefficients, codes)
    if not converged:
        warn(fit.problem, NotConverged)
    return fit
