"""The Rasch diagnostics: Linacre's one-step values and the mean squares, with flags on what stands out."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtri

from ..errors import InputError
from ..fitting.calibration import fit_model
from ..fitting.fit import Fit
from ..progress import Progress, quietly, stage
from ..stats.linacre import one_step_values
from ..stats.mean_squares import mean_squares
from ..ties import falling_order

if TYPE_CHECKING:
    import pandas as pd

FLAG_RATE = 0.01
"""How often each check flags a sound item."""


def _flags(row: Mapping[str, float]) -> str:
    evidence = {
        "steep": row["z_a"],
        "flat": -row["z_a"],
        "guessing": row.get("z_c", 0),
        "careless": -row.get("z_d", 0),
    }
    rates = {"steep": FLAG_RATE / 2, "flat": FLAG_RATE / 2}
    # Any flattening trips several checks, and the true cause tends to trip its own the hardest.
    strongest_first = [list(evidence)[k] for k in falling_order(list(evidence.values()))]
    return ", ".join(flag for flag in strongest_first if evidence[flag] > -ndtri(rates.get(flag, FLAG_RATE)))


def diagnose(fit: Fit, progress: Progress = quietly) -> "pd.DataFrame":
    """One row for each item: a, c and d with standard errors, threshold slopes, infit, outfit and flags.

    `fit` is of the rasch, pcm or rsm model. Unless it is `skewed`, it is fitted again in that way, so that
    the shape of θ's distribution does not pass for misfit. Infit and outfit are those of `fit` as it is.

    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> found = diagnose(calibrate(simulate_responses(bank, 500, seed=1), "rasch"))
    >>> found[["a", "c", "d", "infit", "flags"]].shape
    (4, 5)
    """
    import pandas as pd  # Slow to import, and only tables need it.

    return pd.DataFrame(diagnostic_rows(fit, progress), index=pd.Index(fit.bank.names, name="item"))


def diagnostic_rows(fit: Fit, progress: Progress = quietly) -> list[dict[str, float | str]]:
    """The rows of `diagnose`, each with the cells that its item has."""
    if not isinstance(fit, Fit) or fit.model.free_slopes or fit.model.has_asymptotes:
        raise InputError("These diagnostics start from a Rasch fit: rasch, pcm or rsm.")
    infit, outfit = np.array(mean_squares(fit)).tolist()
    if not fit.skewed:
        refitting = stage(progress, 0, 0.5, "Checking each item")
        fit = fit_model(fit.responses, fit.model, skewed=True, near=fit, progress=refitting)
        progress = stage(progress, 0.5, 1)
    rows = one_step_values(fit, stage(progress, 0, 1, "Checking each item"))
    counts = fit.responses.counts.sum(axis=1).tolist()
    return [
        {"n": n, "infit": infit[i], "outfit": outfit[i], **rows[i], "flags": _flags(rows[i])}
        for i, n in enumerate(counts)
    ]
