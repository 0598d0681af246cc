"""How far a pilot's estimates will lie from the truth, and one simulated pilot to compare with."""

from dataclasses import replace
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ..arrays import Array, Parameter
from ..fitting.calibration import fit_model
from ..fitting.simulation import simulate_responses
from ..items.models import MODELS
from ..quadrature import normal_weights
from ..scoring.population import STANDARD
from ..scoring.responses import Chosen, Responses
from ..ties import exceeds
from .plan import COARSE, Plan

COVERED = 0.9
"""The share of the estimates that a margin holds."""
FEWEST_ITEMS = 5
_WIDEST_SLOPE_MARGIN, _WIDEST_WITH_GUESSING = 0.5, 0.75
"""Shares of the slope. Beyond these and the next two, simulated estimates stray further than promised."""
_FEWEST_IN_AN_END, _FEWEST_PERSONS = 3, 50
_STEEPEST, _STEEPER_BY_OPTION = 1.3, 0.2
_NUDGE = 1e-6
_READINGS = np.linspace(0, 1, 25)


class Margins(NamedTuple):
    """The distances from the truth within which the share `COVERED` of the estimates lie."""

    difficulty: Array
    slope: Array
    by_level: Array
    """The margin of the difficulty, with the levels on one more axis."""

    def among(self, persons: Parameter) -> "Margins":
        """The margins for so many persons, from those for one."""
        root = np.sqrt(persons)
        return Margins(self.difficulty / root, self.slope / root, self.by_level / np.asarray(root)[..., None])


def _joint(information: Array) -> Array:
    """The chances of what the other items show (readings) and of θ (last axis), from their information.

    On the scale ∫ √I dθ they show θ with a nearly normal error of variance 1.
    """
    scale = np.sqrt(information).cumsum(axis=-1) * (COARSE[1] - COARSE[0])
    readings = -3 + (scale[..., -1:] + 6) * _READINGS
    joint = np.exp(-((readings[..., None] - scale[..., None, :]) ** 2) / 2) * normal_weights(COARSE)
    return joint / joint.sum(axis=(-2, -1), keepdims=True)


def _information(plan: Plan, joint: Array) -> Array:
    """What one person tells of each level's steps, slope and guessing, of shape (..., levels, p, p)."""
    item = plan.levels
    nudged = [item.replace(steps=item.steps + nudge) for nudge in _NUDGE * np.eye(plan.categories - 1)]
    nudged += [item.replace(a=item.a + _NUDGE), item.replace(c=item.c + _NUDGE)]
    chances, *moved = (joint[..., None, :, :] @ each.categories(COARSE) for each in (item, *nudged))
    scores = (np.stack(moved, axis=-3) - chances[..., None, :, :]) / np.sqrt(chances + 1e-30)[..., None, :, :]
    scores = scores.reshape(*scores.shape[:-2], -1) / _NUDGE
    return scores @ scores.mT


def margins_for_one_person(plan: Plan) -> Margins:
    """The margins that the expected information gives, for the model that `simulated` fits.

    Each item is taken as a regression on what the others show of θ. To that comes the error of the scale,
    since the pilot's persons are taken to have a mean of 0 and an SD of 1, which by chance they do not.
    """
    rest = plan.information(COARSE) * (1 - 1 / np.asarray(plan.items))[..., None]
    information, steps = _information(plan, _joint(rest)), plan.categories - 1
    own = steps + (plan.family != "matched")
    covariance = np.linalg.inv(information[..., :own, :own])
    if plan.family == "matched" or np.any(plan.guessing):
        # The next parameter, the slope or the guessing, is one for all items. Its error moves their own.
        pull = covariance @ information[..., :own, own : own + 1]
        left = information[..., own, own] - np.vecdot(information[..., own, :own], pull[..., 0])
        covariance = covariance + pull @ pull.mT / np.vecdot(plan.counts, left)[..., None, None, None]
    known = STANDARD.eap_reliability(COARSE, rest)[..., None]
    middle, slope = np.asarray(plan.levels.b)[..., 0], np.asarray(plan.levels.a)[..., 0]
    difficulty = covariance[..., :steps, :steps].mean(axis=(-2, -1)) + known + middle**2 / 2
    slopes = covariance[..., -1, -1] + slope**2 / 2 if own > steps else np.full(difficulty.shape, np.nan)
    means = (np.vecdot(plan.counts, x) / plan.items for x in (difficulty, slopes))
    return Margins(*(ndtri((1 + COVERED) / 2) * np.sqrt(x) for x in (*means, difficulty)))


def steepest_slope(plan: Plan) -> Array:
    """The steepest multiple-choice items for which a margin holds. Other items have no such limit.

    The 3PL's prior draws all slopes towards 1.3 at once, which moves the guessing and so every difficulty.
    More persons mend that only slowly: at a slope of 2.2, true-or-false items kept 72% with 2,900 persons.
    """
    return np.round(_STEEPEST + _STEEPER_BY_OPTION * np.asarray(plan.options), 1)


def fewest_persons(plan: Plan, margins: Margins) -> Array:
    """The size from which the `margins` for one person can be scaled and trusted. It may be infinite.

    A slope that may come out near 0 throws its difficulty far off, and so does a lowest or highest answer
    that nobody gives. With guessing a prior holds the slopes, and the danger is that it outweighs the data.
    """
    shares = normal_weights(COARSE) @ plan.levels.categories(COARSE)[..., [0, -1]]
    rarest = np.where(plan.counts > 0, shares.min(axis=-1), 1).min(axis=-1)
    widest = np.where(plan.guessing, _WIDEST_WITH_GUESSING, _WIDEST_SLOPE_MARGIN)
    for_slopes = (margins.slope / plan.slope / widest) ** 2
    fewest = np.fmax(for_slopes, np.maximum(_FEWEST_IN_AN_END / rarest, _FEWEST_PERSONS))
    return np.where(exceeds(plan.slope, steepest_slope(plan)), np.inf, fewest)


def persons_for(plan: Plan, margins: Margins, wanted: Parameter) -> Array:
    """How many bring the margin of the difficulties down to the `wanted` one, rounded up to tens."""
    return 10 * np.ceil(np.maximum((margins.difficulty / wanted) ** 2, fewest_persons(plan, margins)) / 10)


class Pilot(NamedTuple):
    """The estimates for each item of `Plan.bank`. They are NaN where all persons gave the same answer."""

    difficulties: Array
    slopes: Array
    converged: bool
    incomplete: int
    """How many items have an answer that nobody gave."""

    def count_within(self, plan: Plan, margin: float) -> int:
        return int((np.abs(self.difficulties - plan.difficulties()) <= margin).sum())


def _with_options(responses: Responses, count: int) -> Responses:
    """The responses as if read from letters, so that the fit knows how many options there are."""
    letters = list(ascii_uppercase[:count])
    picks = (responses.answers == 0).astype(np.int8).T
    chosen = {name: Chosen(letters, ["A"], own) for name, own in zip(responses.items, picks, strict=True)}
    return replace(responses, chosen=chosen)


def simulated(plan: Plan, persons: int, seed: int) -> Pilot:
    """Let so many persons answer a single plan's items, and fit the model from which the answers came."""
    bank, guesses = plan.bank(), bool(plan.guessing)
    responses = simulate_responses(bank, persons, seed)
    if guesses:
        responses = _with_options(responses, int(plan.options))
    model = MODELS["3pl" if guesses else "pcm" if plan.family == "matched" else "grm"]
    fit = fit_model(responses, model, common_c=guesses)
    found, estimates = fit.columns(), np.full((2, len(bank)), np.nan)
    places = [bank.position(name) for name in responses.items]
    estimates[:, places] = found["b"] / fit.latent_sd, found["a"] * fit.latent_sd
    complete = sum(len(codes) == plan.categories for codes in responses.used_codes)
    return Pilot(estimates[0], estimates[1], fit.converged, len(bank) - complete)
