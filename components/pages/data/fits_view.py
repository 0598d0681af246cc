"""Two fits side by side, with the observed proportions on their curves."""

import numpy as np

from irtcore import MODELS
from irtcore.fitting.observed import boundary_counts

from ...live.nodes import Node, el
from ...live.page import Frame
from ...live.scene import Scene
from ...plots.plot import column
from ...widgets.controls import action, button, choose
from ...widgets.files import task_button
from ...widgets.tables import note, sentence, table
from ...widgets.terms import explained
from ...widgets.words import in_a_sentence, number, p_value
from ..bank.state import short_model
from .plots import observed_boundaries, observed_categories, words_of
from .state import ANALYSIS, chosen_item, fitted
from .summary import Analysis

_CLEAR = 0.05


def _column(scene: Scene, analysis: Analysis, place: str, model: str) -> Node:
    fit, index = analysis.fits[model], chosen_item(scene)
    item, _, theta, counts = fitted(fit, index)
    kind = MODELS[model].dichotomization if scene["kind"] == "own" else scene["kind"]
    categories = observed_categories(f"{place}-categories", "ICRFs, fitted and observed", item, theta, counts)
    boundaries = observed_boundaries(f"{place}-boundaries", kind, item, theta, counts)
    used = boundary_counts(np.array(analysis.category_counts(index, item.n_categories)), kind)[1]
    files = analysis.source.files
    return column(
        MODELS[model].title,
        el(
            "div.side-title",
            choose(scene.replace(**{place: model}), place, {key: MODELS[key].title for key in analysis.fits}),
            el(
                "p.note",
                f"a = {number(float(item.a))}, b = {number(float(item.b))};"
                f" variance of θ {number(fit.latent_variance)}",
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
        el(
            "div.row.wrapping.beside-plots",
            button("Open as bank", action("to-bank", model)),
            *(
                task_button(
                    f"↓ {what.title()}", action("download", what, model), files, title=f"Download the {what}"
                )
                for what in ("parameters", "scores")
            ),
        ),
    )


def _reading(analysis: Analysis) -> list[str]:
    """One recommendation, then what the two families do on equal terms."""
    fits = analysis.fits
    if any(fit.problem for fit in fits.values()):
        return ["A fit did not converge, so these figures cannot be trusted to compare the models."]
    if analysis.reverse_keyed:
        return [
            "No verdict yet: an item runs backwards, which is unfair to the Rasch models."
            " Reverse it or leave it out."
        ]
    best = min(fits, key=lambda key: fits[key].bic)
    why = (
        "The items differ in slope."
        if "a" in MODELS[best].parameters
        else "Equal slopes are enough: Rasch will do."
    )
    texts = [f"BIC chooses the {in_a_sentence(MODELS[best].title)}. {why}"]
    if analysis.vuong is not None:
        test = f"Vuong's test, {p_value(analysis.vuong)}"
        better, worse = (
            ("Samejima's GRM", "GPCM")
            if fits["grm"].loglik > fits["gpcm"].loglik
            else ("Rasch's side, the GPCM,", "GRM")
        )
        found = (
            f"{better} fits better than the {worse}"
            if analysis.vuong < _CLEAR
            else "neither family fits clearly better"
        )
        texts.append(f"With free slopes on both sides, {found} ({test}).")
    return texts


def frame(scene: Scene) -> Frame:
    analysis = scene.document(ANALYSIS)
    fits = analysis.fits
    *rivals, last = analysis.models
    usual = {"left": min(rivals, key=lambda key: fits[key].bic, default=last), "right": last}
    columns = (
        _column(scene, analysis, place, scene[place] if scene[place] in fits else model)
        for place, model in usual.items()
    )

    def cell(key: str, criterion: str) -> Node:
        is_best = getattr(fits[key], criterion) == min(getattr(fit, criterion) for fit in fits.values())
        return el("b" if is_best else "span", f"{getattr(fits[key], criterion):.0f}")

    first, *others = _reading(analysis)
    return Frame(
        [],
        [el("div.columns", *columns)],
        [
            el("h2", "Which fits better?"),
            sentence(first),
            *(el("p", *explained(text)) for text in others),
            table(
                ["", "AIC", "BIC"],
                ([short_model(key), cell(key, "aic"), cell(key, "bic")] for key in fits),
                "tight",
            ),
            table(
                ["", "Log-likelihood", "Reliability"],
                (
                    [
                        short_model(key),
                        number(fit.loglik, 1) if fit.loglik > -1e5 else f"−{-fit.loglik:.0f}",
                        number(fit.bank.reliability("eap")),
                    ]
                    for key, fit in fits.items()
                ),
                "tight",
            ),
            note("Dots are the observed shares in bands of θ, with 95% intervals."),
        ],
    )
