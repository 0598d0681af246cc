"""What a fit has estimated, without the persons that it was fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arrays import Array
from ..fitting.fit import Fit, empirical_reliability
from ..fitting.observed import bands
from ..items.item import Item
from ..scoring.bank import Bank


@dataclass(frozen=True)
class Estimates:
    """A fit's `bank`, how well it fits, and the answers that were observed along θ."""

    loglik: float
    aic: float
    bic: float
    n_parameters: int
    latent_variance: float
    problem: str
    bank: Bank
    """Its reversed items have the codes that they had in the fit."""
    theta: Array
    """The mean θ of each band of persons."""
    bands: Sequence[Array]
    """For each item, persons by band and category."""
    reliability: float
    common_c: bool = False
    skewed: bool = False

    @classmethod
    def of(cls, fit: Fit) -> "Estimates":
        found = bands(fit)
        return cls(
            fit.loglik,
            fit.aic,
            fit.bic,
            fit.n_parameters,
            fit.latent_variance,
            fit.problem,
            fit.scored_bank,
            found.theta,
            [own.round(3) for own in found.counts],
            empirical_reliability(fit),
            fit.common_c,
            fit.skewed,
        )

    def observed(self, name: str) -> tuple[Item, Array, Array]:
        """One ordered item, the θ of each band, and the item's counts in the bands."""
        item = self.bank[name]
        assert isinstance(item, Item)
        return item, self.theta, self.bands[self.bank.names.index(name)]
