"""How well a model fits as a whole: M2 or C2, and the indices that follow from it."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..fitting.fit import Fit
from .item_scores import check_is_fit
from .m2 import m2, margins_of
from .margins import Margins
from .srmsr import srmsr_of


class ModelFit(NamedTuple):
    """What `model_fit` gives. Its `name` says whether `m2` is "M2", or "C2" as it is for ratings.

    >>> bank = {f"q{b}": make_item("grm", a=2, b=b / 2, steps=[-1, 1]) for b in range(-2, 3)}
    >>> found = stats.model_fit(calibrate(simulate_responses(bank, 500, seed=1), "grm"))
    >>> found.name, found.df
    ('C2', 5)
    """

    m2: float
    df: int
    p: float
    rmsea: float
    cfi: float
    srmsr: float
    name: str


def _excess_if_unrelated(margins: Margins) -> float:
    """M2 less its df for independent items. For that model, M2 comes to Σ n r² over the pairs."""
    return float(np.nansum(np.triu(margins.pairs.persons * margins.pairs.correlations**2 - 1, 1)))


def model_fit(fit: Fit) -> ModelFit:
    """M2, or C2 if an item has more than two categories, with its `df`, `p`, `rmsea`, `cfi` and `srmsr`.

    With e for the residuals of each category's share and each pair's mean product, Σ for their covariances
    and Δ for their derivatives in the parameters, M2 = eᵀ (Σ⁻¹ − Σ⁻¹ Δ (Δᵀ Σ⁻¹ Δ)⁻¹ Δᵀ Σ⁻¹) e.
    RMSEA = √((M2 − df) / (df (n − 1))), where n is the mean number of persons behind a residual.
    CFI = 1 − (M2 − df) / (M2₀ − df₀), against a model of independent items.

    Each group and booklet has residuals of its own, and every answer counts. If the model leaves no degree
    of freedom, all but `srmsr` are NaN. A test of more than about 100 items is refused.

    Maydeu-Olivares, A., & Joe, H. (2006). Limited information goodness-of-fit testing in multidimensional
    contingency tables. Psychometrika, 71, 713–732.
    Cai, L., & Monroe, S. (2014). A new statistic for evaluating item response theory models for ordinal data.
    CRESST Report 839.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> found = stats.model_fit(calibrate(simulate_responses(bank, 500, seed=1), "2pl"))
    >>> found.df, round(found.m2, 1)
    (14, 8.5)
    """
    check_is_fit(fit, "model_fit")
    populations = margins_of(fit)
    statistic, df = m2(fit, populations)
    name = "C2" if fit.grid.category_of_row.max() > 1 else "M2"
    srmsr = srmsr_of(fit, [own.pairs for own in populations])
    if df == 0:
        return ModelFit(np.nan, 0, np.nan, np.nan, np.nan, srmsr, name)
    excess, worst = max(statistic - df, 0), sum(map(_excess_if_unrelated, populations))
    persons = float(np.concatenate([own.persons for own in populations]).mean())
    rmsea = (excess / df / (persons - 1)) ** 0.5 if persons > 1 else np.nan
    cfi = max(1 - excess / worst, 0.0) if worst > 0 else np.nan
    return ModelFit(statistic, df, float(chdtrc(df, statistic)), rmsea, cfi, srmsr, name)
