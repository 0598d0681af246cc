"""The models that are worth fitting to some responses, and those fits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..fitting.calibration import fit_model
from ..fitting.fit import Fit
from ..items.models import MODELS
from ..numerals import in_a_sentence
from ..progress import Progress, stage
from ..scoring.responses import Responses
from ..stats.likelihood_ratio import likelihood_ratio
from ..ties import first_smallest
from .findings import FALSE_ALARMS

FEWEST_ITEMS_FOR_C = 5
FEWEST_PERSONS_FOR_D = 1000


def fit_quietly(
    responses: Responses,
    model: str,
    progress: Progress,
    *,
    common_c: bool = False,
    skewed: bool = False,
    near: Fit | None = None,
) -> Fit:
    """A fit without the warning, for those who report `Fit.problem` themselves."""
    label = f"Fitting the {in_a_sentence(MODELS[model].title)}"
    progress(0, label)
    return fit_model(responses, MODELS[model], common_c, skewed, near, progress=stage(progress, 0, 1, label))


@dataclass(frozen=True)
class Candidates:
    """The fits among which a model is chosen. `fits.py` says which one serves for what."""

    normal: Mapping[str, Fit]
    """The fits for a normal θ by model, the narrowest first. Of the two 3PLs, it has the lower in BIC."""
    skewed: Mapping[str, Fit]
    """The same with the shape of θ free, if the responses call for that."""
    most_flexible: Fit
    """The one in which each item has the most parameters of its own, short of d."""

    def best_shape(self, model: str) -> Fit:
        """The better of a model's fits, so that it neither loses by a skew nor pays for a needless one."""
        return _better(*(own[model] for own in (self.normal, self.skewed) if model in own))

    @property
    def comparable(self) -> Mapping[str, Fit]:
        """The fits by model that a test can compare, since all treat the shape of θ alike."""
        return self.skewed or self.normal

    @property
    def equal_slopes_model(self) -> str:
        """The Rasch model in which each item has steps of its own."""
        return next(iter(self.normal))

    @property
    def free_slopes_model(self) -> str:
        """The same with slopes, unless there are too few items for that."""
        return next((name for name in self.normal if "a" in MODELS[name].parameters), self.equal_slopes_model)


def _models_for(responses: Responses) -> list[str]:
    sizes = [len(codes) for codes in responses.used_codes]
    has_c = sizes.count(2) >= FEWEST_ITEMS_FOR_C
    if max(sizes) > 2:
        # Once answers are joined on some items only, the items no longer have one scale.
        joins = (
            {x: to for x, to in responses.recoding_of(name).items() if to is not None}
            for name in responses.items
        )
        has_one_scale = min(sizes) > 2 and len({frozenset(own.items()) for own in joins}) == 1
        return ["pcm", *["rsm"] * has_one_scale, "gpcm", "grm", *["3pl"] * has_c]
    has_d = has_c and responses.answered.sum() >= FEWEST_PERSONS_FOR_D
    return ["rasch", *["2pl"] * (len(sizes) > 2), *["3pl"] * has_c, *["4pl"] * bool(has_d)]


def _better(*fits: Fit) -> Fit:
    converged = [fit for fit in fits if fit.converged] or fits
    return converged[first_smallest([fit.bic for fit in converged])]


def lowest_bic(fits: Mapping[str, Fit]) -> str:
    """The name of the fit with the lowest BIC. Of several that tie, it is the first."""
    return list(fits)[first_smallest([fit.bic for fit in fits.values()])]


def _has_only_c(model: str) -> bool:
    return MODELS[model].parameters[-1] == "c"


def _normal_fits(responses: Responses, progress: Progress) -> tuple[dict[str, Fit], Fit | None]:
    """The fits for a normal θ, and the 3PL in which each item has its own c, if it is fitted."""
    models, fits, own_c = _models_for(responses), dict[str, Fit](), None
    for k, model in enumerate(models):
        own = stage(progress, k / len(models), (k + 1) / len(models))
        last = own_c or next(reversed(fits.values()), None)
        if _has_only_c(model):
            common = fit_quietly(responses, model, stage(own, 0, 0.5), common_c=True, near=last)
            own_c = fit_quietly(responses, model, stage(own, 0.5, 1), near=common)
            fits[model] = _better(common, own_c)
        else:
            fits[model] = fit_quietly(responses, model, own, near=last)
    return fits, own_c


def fit_candidates(responses: Responses, progress: Progress, *, minds_skew: bool = True) -> Candidates:
    fits, own_c = _normal_fits(responses, stage(progress, 0, 0.6))
    steps = iter(np.linspace(0.6, 1, len(fits) + 2).tolist())

    def with_skew(model: str, fit: Fit) -> Fit:
        own = stage(progress, start := next(steps), start + 0.4 / (len(fits) + 1), "Allowing for a skewed θ")
        return fit_quietly(responses, model, own, common_c=fit.common_c, skewed=True, near=fit)

    leader = lowest_bic(fits)
    tried = dict.fromkeys([next(iter(fits)), leader] * minds_skew)
    skewed = {name: with_skew(name, fits[name]) for name in tried}
    if any(
        fit.converged and likelihood_ratio(fits[name], fit).p < FALSE_ALARMS for name, fit in skewed.items()
    ):
        rivals = [name for name in fits if name in skewed or "d" not in MODELS[name].parameters]
        skewed = {name: skewed.get(name) or with_skew(name, fits[name]) for name in rivals}
    else:
        skewed = {}
    found = Candidates(fits, skewed, fits[leader])
    if own_c is None:
        sloped = [name for name, fit in fits.items() if fit.model.free_slopes] or [leader]
        return replace(found, most_flexible=_better(*map(found.best_shape, sloped)))
    best = found.best_shape(model := next(filter(_has_only_c, fits)))
    most_flexible = best if not best.common_c else with_skew(model, own_c) if best.skewed else own_c
    return replace(found, most_flexible=most_flexible)
