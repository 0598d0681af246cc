"""A fitted model: its bank, its populations, how well it fits, and the scores of its persons."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..items.models import Model
from ..markup import html_table
from ..progress import Progress, quietly
from ..scoring.bank import Bank
from ..scoring.bank_table import scoring_columns, summary_rows
from ..scoring.likelihood import Expectation
from ..scoring.patterns import ManyPersons
from ..scoring.persons import Scores, person_scores
from ..scoring.population import Population
from ..scoring.responses import Responses
from ..scoring.stacks import Stack
from ..ties import first_largest
from .answers import rules_for
from .blocks import Point
from .common_items import Common
from .em import STEEPEST, Estimate, Estimator
from .grid import Grid
from .parameter_table import covariances, parameter_table

if TYPE_CHECKING:
    import pandas as pd

NEARLY_COMPLETE = 0.95
"""With this share of the answers, figures for the whole test suit the persons who took it."""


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
    common_c: bool
    skewed: bool
    estimator: Estimator
    estimate: Estimate
    common: Common | None = None

    def __repr__(self) -> str:
        state = "" if self.converged else ", NOT CONVERGED"
        return (
            f"<Fit: {self.title}, {len(self.bank)} items, {self.n_persons:,} persons,"
            f" log-likelihood {self.loglik:.2f}{state}>"
        )

    def _repr_html_(self) -> str:
        title = f"{self.title}, fitted to {self.n_persons:,} persons and {len(self.bank):,} items"
        quality = (
            f"Log-likelihood {self.loglik:.2f} with {self.n_parameters:,} parameters, AIC {self.aic:.2f},"
            f" BIC {self.bic:.2f}, variance of θ {self.latent_variance:.3f}."
        )
        return html_table(title, *summary_rows(self.bank), len(self.bank), [self.problem, quality])

    @property
    def title(self) -> str:
        """The model's name in words, with what was asked of it."""
        extras = ["one c"] * self.common_c + ["a free shape of θ"] * self.skewed
        return f"{self.model.title} with {' and '.join(extras)}" if extras else self.model.title

    @property
    def converged(self) -> bool:
        """Whether the estimates are at the peak. If not, `problem` says why."""
        return self.estimate.converged

    @property
    def codes(self) -> list[list[float]]:
        """Each item's codes, one for each of its categories. An option's is its score by the key."""
        return self.estimator.answers.codes

    @property
    def anchors(self) -> list[str]:
        """The items that kept the values of a bank."""
        return self.common.bank.names if self.common else []

    @property
    def point(self) -> Point:
        """The estimates as the EM holds them, with their curves on its nodes."""
        return self.estimator.at(self.estimate.coefficients, self.estimate.nodes)

    @cached_property
    def expectation(self) -> Expectation:
        """The E-step at the estimates: expected counts, and the terms of the log-likelihood."""
        return self.estimator.expectation(self.point)

    @cached_property
    def grid(self) -> Grid:
        """The fit as tables over θ, which is what checks on the responses start from."""
        point, members = self.point, self.estimator.design.members
        theta = self.latent_mean + self.latent_sd * point.nodes
        return Grid(theta, point.log_p, point.priors, members, self.estimator.data)

    def _covariances(self, progress: Progress) -> list[Array]:
        """The covariances, worked out once as a cached property would be if it could report `progress`."""
        if "_known" not in vars(self):
            vars(self)["_known"] = covariances(self.estimator, self.point, self.expectation, progress)
        known: list[Array] = vars(self)["_known"]
        return known

    def _moments(self, sizes: Array) -> tuple[float, float, float]:
        """The mean, SD and skewness of θ among so many persons of each population."""
        theta, weights = self.grid.theta, sizes @ self.grid.priors / sizes.sum()
        mean = weights @ theta
        second, third = (weights @ (theta - mean) ** power for power in (2, 3))
        return float(mean), max(float(second**0.5), 1e-6), float(third / second**1.5)

    @cached_property
    def populations(self) -> dict[str, Population]:
        """The mean and SD of θ in each group and booklet, by name. Without any, "" names everybody."""
        named = self.estimator.design.named
        if len(named) == 1:
            return {"": self.bank.population}
        return {name: Population(*self._moments(sizes)[:2]) for name, sizes in named.items()}

    @property
    def skewness(self) -> float:
        """The skewness of θ within a population, which is 0 unless the fit is `skewed`."""
        sizes = self.estimator.populations.sizes
        return self._moments(np.arange(len(sizes)) == sizes.argmax())[2] if self.skewed else 0.0

    @property
    def unlinked(self) -> list[list[str]]:
        """The sets of items that no persons link, whose populations were taken to be equal; or else []."""
        links, names = self.estimator.design.links, np.array(self.responses.items, object)
        return [names[links == k].tolist() for k in range(links.max() + 1)] if links.any() else []

    @property
    def loglik(self) -> float:
        """The marginal log-likelihood, without any prior."""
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
    def latent_mean(self) -> float:
        """The mean of θ over all persons: estimated if there are anchors, and otherwise 0."""
        return self.estimator.scale(self.estimate.coefficients)[0]

    @property
    def latent_sd(self) -> float:
        """The SD of θ over all persons: estimated with anchors or fixed slopes, and otherwise 1."""
        return self.estimator.scale(self.estimate.coefficients)[1]

    def latent_errors(self) -> tuple[float, float]:
        """The standard errors of `latent_mean` and `latent_sd` in a fit with anchors, which count as exact.

        >>> np.round(calibrate(fit.responses, "rasch", anchors=bank).latent_errors(), 1)
        array([0.1, 0.1])
        """
        if not (anchor := self.estimator.anchor):
            raise InputError("Only a fit with anchors estimates both the mean and the SD of θ.")
        covariance = self._covariances(quietly)[0][0]
        of_sd, of_mean = (np.sqrt(covariance.diagonal()) / anchor.ruler.slope).tolist()
        return of_mean, of_sd

    @property
    def latent_variance(self) -> float:
        """The square of `latent_sd`."""
        return self.latent_sd**2

    @property
    def problem(self) -> str:
        """Why the fit did not converge, or "" if it did."""
        if self.converged:
            return ""
        if not runaway_slopes(self).any():
            cause = (
                f"It was still moving after {self.estimate.steps} steps; the items may have little in common."
            )
        elif self.model.free_slopes:
            slopes = self.estimator.steepness(self.estimate.coefficients)
            cause = (
                f"The slope of “{self.responses.items[int(first_largest(slopes))]}” keeps growing."
                " It may repeat another item, or the sample may be too small."
            )
        else:
            cause = "The variance of θ keeps growing: the answers are almost perfectly ordered."
        return f"{self.title}: the fit did not converge. {cause}"

    @cached_property
    def bank(self) -> Bank:
        """The fitted items, labelled with their words, options or codes, and their population.

        It takes new answers as people give them, so the codes of an item that was reversed run downwards.
        """
        shift = self.common.shift if self.common else 0
        turned = {x: total - 2 * shift for x, total in self.responses.turned.items() if x not in self.anchors}
        return self.scored_bank.labelled_as_written(turned)

    @cached_property
    def scored_bank(self) -> Bank:
        """The same, with the codes that reversed items have in the fit's `responses`."""
        stacks = []
        lowest = np.array([int(min(codes)) for codes in self.codes])
        coefficients = self.estimate.coefficients
        for block, own in self.estimator.of_items(coefficients):
            items, positions = block.items(self.estimator.reported(block, own, coefficients)), block.positions
            for score in np.unique(lowest[positions]).tolist():
                alike = lowest[positions] == score
                stacks.append(Stack(positions[alike], items.take(alike, lowest_score=score)))
        labels = dict(zip(self.responses.items, self.estimator.answers.labels, strict=True))
        rules = rules_for(self.responses, self.model, self.estimator.answers)
        rules |= self.common.bank.rules if self.common else {}
        population = Population(self.latent_mean, self.latent_sd)
        return Bank.from_stacks(self.responses.items, stacks, labels, population, rules)

    def reliability(self) -> float:
        """The reliability of the persons' EAP scores, from the items that each of them answered.

        If hardly any answer is missing, it is that of the fitted bank in the fitted population.

        >>> fit.reliability() == fit.bank.reliability("eap")
        True
        """
        is_complete = self.responses.counts.sum() >= NEARLY_COMPLETE * self.n_persons * len(self.bank)
        return self.bank.reliability("eap") if is_complete else empirical_reliability(self)

    def parameters(self, standard_errors: bool = False, progress: Progress = quietly) -> "pd.DataFrame":
        """One row for each item, with its parameters and on request their `standard_errors`.

        They are a, b, each boundary b + F_k and any free c and d; or each option's slope and intercept.
        Last come any labels, lowest scores, rules and SD of θ that `read_bank` would not assume.

        >>> list(fit.parameters(standard_errors=True).columns)
        ['a', 'b', 'boundary1', 'se_a', 'se_b', 'se_boundary1', 'population_sd']
        """
        import pandas as pd  # Slow to import, and only tables need it.

        columns = {**self.columns(standard_errors, progress), **scoring_columns(self.bank)}
        return pd.DataFrame(columns, pd.Index(self.bank.names, name="item"))

    def columns(self, standard_errors: bool = False, progress: Progress = quietly) -> dict[str, Array]:
        """The estimates of `parameters`, as arrays.

        >>> list(fit.columns())
        ['a', 'b', 'boundary1']
        """
        found = self._covariances(progress) if standard_errors else None
        return parameter_table(self.estimator, self.estimate.coefficients, found)

    def scores(self, method: str = "eap", progress: Progress = quietly) -> "pd.DataFrame":
        """A row of `theta` and `se` for each person of the data, by the `method` "eap", "ml" or "wle".

        It is `Bank.scores` for the fit's own responses, and has NaN where that has. EAP takes the
        population of all persons, so the same answers get the same score in every group.

        >>> fit.scores("wle").shape
        (500, 2)
        """
        return scores_of(self, method, progress).to_frame(self.responses.index)

    @cached_property
    def eap(self) -> Scores:
        """The columns of `scores()`, worked out once for all who only read them."""
        return scores_of(self, "eap", quietly)


def runaway_slopes(fit: Fit) -> Array:
    """For each item, whether the fit stopped while its slope was growing without bound."""
    return (fit.estimator.steepness(fit.estimate.coefficients) >= STEEPEST / 3) & (not fit.converged)


def scores_of(fit: Fit, method: str, progress: Progress) -> Scores:
    """The columns of `Fit.scores`."""
    data, answered = fit.estimator.data, fit.responses.answered
    if groups := fit.estimator.by_sum:
        data, places = data.only(groups.examples), groups.places
    elif patterns := fit.estimator.answers.patterns:
        data, places = patterns.data, patterns.places
    else:
        return person_scores(
            ManyPersons(fit.bank.stacks, data), answered, method, fit.bank.population, progress
        )
    # One person is scored for all who must get the same score.
    persons, each = ManyPersons(fit.bank.stacks, data), np.ones(len(data.categories), bool)
    found = np.full((2, len(answered)), np.nan)
    found[:, answered] = np.take(
        person_scores(persons, each, method, fit.bank.population, progress), places, 1
    )
    return Scores(*found)


def empirical_reliability(fit: Fit) -> float:
    """The reliability of the EAP scores, which counts only the items that each person answered."""
    known = np.nanvar(fit.eap.theta, ddof=1)
    return float(known / (known + np.nanmean(fit.eap.se**2)))
