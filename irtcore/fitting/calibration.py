"""Fit a model to responses."""

from collections.abc import Mapping

from ..errors import InputError, warn
from ..items.models import Model, ModelItem, model_named
from ..progress import Progress, quietly
from ..scoring.bank import Bank, as_bank
from ..scoring.responses import Responses
from .anchoring import anchored_answers, anchored_blocks, check_all_are_chosen
from .answers import answers_for
from .common_items import Common, common_items
from .em import Estimator
from .fit import Fit
from .head_start import head_start
from .item_blocks import item_blocks


class NotConverged(UserWarning):
    """The warning that a fit stopped short of the maximum of the likelihood.

    >>> import warnings
    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> with warnings.catch_warnings(action="ignore", category=NotConverged):
    ...     calibrate(simulate_responses(bank, 500, seed=1), "2pl", max_iterations=1).converged
    False
    """


def _check_suits(responses: Responses, name: str, model: Model, common_c: bool) -> None:
    if not responses.items:
        return
    sizes = list(map(len, responses.used_codes))
    takes_ratings = {"steps", "slopes"} & set(model.parameters) or (model.has_asymptotes and min(sizes) == 2)
    if max(sizes) > 2 and not takes_ratings:
        raise InputError(
            f"The {name} model is for items with 2 categories, and"
            f" “{responses.items[sizes.index(max(sizes))]}” has {max(sizes)}. Choose pcm, gpcm or grm."
        )
    if max(sizes) > 2 and model.has_asymptotes and "steps" in model.parameters:
        raise InputError("Asymptotes are fitted only to items with 2 categories.")
    if common_c and "c" not in model.parameters:
        raise InputError(f"The {name} model has no c for its items to share. Choose 3pl or 4pl.")


def calibrate(
    responses: Responses,
    model: str,
    *,
    anchors: Mapping[str, ModelItem] | None = None,
    common_c: bool = False,
    skewed: bool = False,
    max_iterations: int = 600,
    progress: Progress = quietly,
) -> Fit:
    """Fit a `model` in `MODELS` to `responses` by marginal maximum likelihood.

    `irtcore.calibrate` also takes a DataFrame, which it reads as `read_responses` does.
    rasch, rsm and pcm have slope 1 and estimate the variance of θ; the others have variance 1. 3pl, 4pl and
    nominal have mild priors. Each group and each booklet gets a mean and a spread of its own.

    The items that a bank of `anchors` has too keep its values, and the others are fitted on its scale, as
    are the mean and SD of θ. `stats.drift` tells whether the anchors still behave as the bank says.

    `common_c` gives all items one c. `skewed` frees the shape of θ's distribution, which is otherwise normal.
    A fit that does not converge in `max_iterations` warns with `NotConverged`, and says why in `problem`.

    >>> bank = {f"q{b}": make_item("rasch", b=b) for b in (-1, 0, 1, 2)}
    >>> calibrate(simulate_responses(bank, 500, seed=1).to_frame(), "2pl").bank
    <Bank of 4 items: q-1, q0, q1, q2>
    """
    if anchors is None:
        _check_suits(responses, model, spec := model_named(model), common_c)
        fit = fit_model(responses, spec, common_c, skewed, None, max_iterations, progress)
    else:
        fit = anchored_fit(responses, model, as_bank(anchors), common_c, skewed, max_iterations, progress)
    if not fit.converged:
        warn(fit.problem, NotConverged)
    return fit


def anchored_fit(
    responses: Responses,
    model: str,
    anchors: Bank,
    common_c: bool = False,
    skewed: bool = False,
    max_iterations: int = 600,
    progress: Progress = quietly,
) -> Fit:
    """The fit of `calibrate` with anchors, without its warning."""
    spec, common = model_named(model), common_items(responses, anchors)
    _check_suits(responses.only(set(responses.items) - set(common.bank)), model, spec, common_c)
    fit = fit_model(responses, spec, common_c, skewed, None, max_iterations, progress, common)
    check_all_are_chosen(common, fit.grid.data, fit.grid.log_p, fit.expectation.counts)
    return fit


def fit_model(
    responses: Responses,
    model: Model,
    common_c: bool = False,
    skewed: bool = False,
    near: Fit | None = None,
    max_iterations: int = 600,
    progress: Progress = quietly,
    common: Common | None = None,
) -> Fit:
    """The fit of `calibrate` for a model that suits the responses, without its warning.

    A `near` fit of the same responses saves time. If it is of the same model, its estimates are the start.
    """
    answers = anchored_answers(responses, model, common) if common else answers_for(responses, model)
    if (
        model.free_slopes
        and list(map(len, answers.codes)) == [2, 2]
        and not (common and len(common.bank) == 2)
    ):
        raise InputError(
            "Two right-or-wrong items cannot determine two slopes."
            " Fit the Rasch model, or bring a third item."
        )
    blocks = (
        anchored_blocks(answers, model, common_c, common) if common else item_blocks(answers, model, common_c)
    )
    estimator = Estimator(answers, blocks, skewed)
    is_same = near and (near.model, near.common_c) == (model, common_c)
    first = (
        estimator.start_from(near.estimator, near.estimate) if near and is_same else estimator.cold_start()
    )
    estimate = head_start(estimator, first, near, progress)
    if not estimate.converged:
        estimate = estimator.run(estimate, max_iterations, progress)
    return Fit(model, responses, common_c, skewed, estimator, estimate, common)
