"""Two fits side by side, with the observed proportions on their curves."""

import numpy as np

from irtcore import MODELS
from irtcore.fitting.observed import boundary_counts
from irtcore.numerals import number
from irtcore.results.scale import Scale
from irtcore.ties import first_smallest

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...plots.plot import column
from ...widgets.controls import choose
from ...widgets.tables import note, sentence, table
from ...widgets.terms import explained
from ...widgets.words import listed
from ..bank.state import short_model
from . import results
from .document import OpenAnalysis
from .plots import observed_boundaries, observed_categories, words_of
from .state import fitted_item


def _column(scene: Scene, opened: OpenAnalysis, scale: Scale, place: str, model: str) -> Node:
    fit, name = scale.compared[model], fitted_item(scene)
    item, theta, counts = fit.observed(name)
    kind = MODELS[model].dichotomization if scene["kind"] == "own" else scene["kind"]
    categories = observed_categories(f"{place}-categories", "ICRFs, fitted and observed", item, theta, counts)
    boundaries = observed_boundaries(f"{place}-boundaries", kind, item, theta, counts)
    used = boundary_counts(np.array(scale.category_counts(name, item.n_categories)), kind)[1]
    keys = [key for key in "abcd" if key in "ab" or key in MODELS[model].parameters]
    values = (f"{key} = {number(float(getattr(item, key)))}" for key in keys)
    return column(
        MODELS[model].title,
        el(
            "div.side-title",
            choose(
                scene.replace(**{place: model}), place, {key: MODELS[key].title for key in scale.compared}
            ),
            el(
                "p.note",
                f"{', '.join(values)}; variance of θ {number(fit.latent_variance)}",
            ),
        ),
        el("p.warning", fit.problem) if fit.problem else None,
        categories,
        words_of(item),
        boundaries,
        el(
            "p.note.beside-plots",
            "Answers per boundary: " + " · ".join(map(str, used)),
            id=f"{place}-used",
        ),
        el("div.row.wrapping.beside-plots", *results.buttons(opened, model)),
    )


def comparison(scale: Scale) -> list[Node]:
    fits, is_judged = scale.compared, not scale.is_blocked

    def name(key: str) -> Node:
        return el("b" if key == scale.best else "span", short_model(key))

    def loglik(value: float) -> str:
        return number(value, 1) if value > -1e5 else f"−{-value:.0f}"

    criteria = ([name(key), f"{fit.aic:.0f}", f"{fit.bic:.0f}"] for key, fit in fits.items())
    qualities = (
        [name(key), loglik(fit.loglik), *[number(fit.reliability)] * is_judged] for key, fit in fits.items()
    )
    skewed = [f"{short_model(key)} {bic:.0f}" for key, bic in scale.skewed_bics.items()]
    plain = next((fit.loglik for key, fit in fits.items() if MODELS[key].free_slopes), -np.inf)
    held_back = [short_model(x) for x, fit in fits.items() if MODELS[x].has_asymptotes and fit.loglik < plain]
    return [
        table(["", "AIC", "BIC"], criteria, "tight"),
        table(["", "Log-likelihood", *["Reliability"] * is_judged], qualities, "tight"),
        *(
            note(f"The {short_model(key)} has one c for all items.")
            for key, fit in fits.items()
            if fit.common_c
        ),
        note(f"A prior keeps c above 0, so the {listed(held_back)} can fit a little worse than no guessing.")
        if held_back
        else None,
        note(f"These take θ as normal. If it may be skewed, BIC is: {', '.join(skewed)}.")
        if skewed and is_judged
        else None,
    ]


def frame(scene: Scene, opened: OpenAnalysis, scale: Scale) -> Frame:
    fits = scale.compared
    fixed, free = ([key for key in scale.models if MODELS[key].free_slopes == on] for on in (False, True))
    usual = {
        place: scale.model if scale.model in own else own[first_smallest([fits[key].bic for key in own])]
        for place, own in [("left", fixed), ("right", free or fixed)]
    }
    columns = (
        _column(scene, opened, scale, place, scene[place] if scene[place] in fits else model)
        for place, model in usual.items()
    )
    headline, reasons = scale.verdict.headline, scale.verdict.reasons
    return Frame(
        [],
        [el("div.columns", *columns)],
        [
            sentence(headline),
            *comparison(scale),
            *(el("p", *explained(text)) for text in reasons),
            note("Dots are the observed shares in bands of θ, with 95% intervals."),
        ],
    )
