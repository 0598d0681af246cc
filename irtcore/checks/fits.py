"""Which fit serves for what. A rule asks here for the one that it needs, and each is made only once.

All are among the `candidates`, except those for options and for responses with a stray code. The numbers
that the user is given all come from `reported`. The others only serve a rule as evidence.
"""

from ..fitting.fit import Fit
from ..progress import stage
from .candidates import Candidates, fit_candidates, fit_quietly
from .evidence import Evidence, Stage, once
from .model_choice import Verdict, choose_model
from .stray_code import without_stray_codes


@once
def candidates(evidence: Evidence) -> Candidates:
    are_scores = evidence.reaches(Stage.COMMON_TRAIT)
    return fit_candidates(evidence.responses, stage(evidence.progress, 0, 0.7), minds_skew=are_scores)


@once
def for_dimensionality(evidence: Evidence) -> Fit:
    fit, mended = candidates(evidence).most_flexible, without_stray_codes(evidence)
    if mended is evidence.responses or min(map(len, mended.used_codes)) < 2:
        return fit
    # A stray code would make the items that have it look alike.
    return fit_quietly(mended, "gpcm", stage(evidence.progress, 0.7, 0.74))


@once
def model_choice(evidence: Evidence) -> Verdict:
    return choose_model(candidates(evidence))


@once
def reported(evidence: Evidence) -> Fit:
    """The fit of the chosen model. Without one, it is the plainest fit with slopes that converged."""
    among = candidates(evidence)
    model = model_choice(evidence).model if evidence.reaches(Stage.ITEMS) else None
    names = [x for x in (model, among.free_slopes_model, among.equal_slopes_model) if x and x in among.normal]
    return next((fit for fit in map(among.best_shape, names) if fit.converged), among.most_flexible)


@once
def for_own_curves(evidence: Evidence) -> Fit:
    """The most flexible fit, in which a curve can follow its item."""
    among, chosen = candidates(evidence), reported(evidence)
    with_slopes = among.most_flexible, chosen, among.best_shape(among.free_slopes_model)
    return next((fit for fit in with_slopes if fit.converged and fit.model.free_slopes), chosen)


@once
def for_slopes(evidence: Evidence) -> Fit:
    """The most flexible fit that has no floor."""
    among, fit = candidates(evidence), for_own_curves(evidence)
    # The prior of a floor would lend a flat item a slope.
    return among.best_shape(among.free_slopes_model) if fit.model.has_asymptotes else fit


def for_dif(evidence: Evidence) -> Fit:
    # Where groups differ in θ, a curve of the wrong shape misses each in another way, which passes for DIF.
    flexible, chosen = candidates(evidence).most_flexible, reported(evidence)
    return flexible if flexible.converged and "d" not in chosen.model.parameters else chosen


@once
def for_options(evidence: Evidence) -> Fit | None:
    responses = evidence.responses
    if responses.chosen.keys().isdisjoint(responses.items) or len(responses.items) < 3:
        return None
    return fit_quietly(responses, "nominal", stage(evidence.progress, 0.94, 1))
