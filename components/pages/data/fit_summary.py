"""What the browser keeps of one fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irtcore import Bank, Fit
from irtcore.arrays import Array
from irtcore.fitting.calibration import empirical_reliability
from irtcore.fitting.observed import bands

from ...live.documents import Stored


@dataclass(frozen=True)
class FitSummary:
    loglik: float
    aic: float
    bic: float
    n_parameters: int
    latent_variance: float
    problem: str
    bank: Bank
    theta: Array
    """Of each band of persons."""
    bands: Sequence[Array]
    """For each item, persons by band and category."""
    reliability: float
    common_c: bool = False
    skewed: bool = False

    @classmethod
    def of(cls, fit: Fit) -> "FitSummary":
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
            [np.round(own, 3) for own in found.counts],
            empirical_reliability(fit),
            fit.common_c,
            fit.skewed,
        )

    def dump(self) -> Stored:
        return vars(self) | {"bank": self.bank.to_dict(), "bands": [own.tolist() for own in self.bands]}

    @classmethod
    def load(cls, stored: Stored) -> "FitSummary":
        stored["theta"], stored["bands"] = np.array(stored["theta"]), list(map(np.array, stored["bands"]))
        # The first release kept the variance only beside the bank, and no reliability.
        stored["bank"] = Bank.from_dict(stored["bank"]).with_population(0, stored["latent_variance"] ** 0.5)
        if "reliability" not in stored:
            stored["reliability"] = stored["bank"].reliability("eap")
        return cls(**stored)
