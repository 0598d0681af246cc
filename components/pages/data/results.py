"""What leaves the page: a fit's parameters and scores as files, and its items as a bank."""

from functools import partial

from irtcore.checks.candidates import fit_quietly
from irtcore.fitting.fit import Fit, scores_of
from irtcore.numerals import number
from irtcore.progress import Progress, stage
from irtcore.results.estimates import Estimates
from irtcore.results.scale import Scale
from irtcore.scoring.bank_table import bank_rows
from irtcore.scoring.responses import Responses
from irtcore.scoring.splitting import part_of

from ...live.documents import mark_of
from ...live.nodes import Node
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.files import task_button
from ...widgets.words import listed
from ..bank.scoring import Columns, all_scores, table_download
from ..bank.state import BANK, OpenBank, Origin, short_model
from .anonymity import masks_for
from .document import OpenAnalysis
from .masking import Masks
from .rereading import responses_again
from .state import ANALYSIS, chosen_scale


def _shown(scale: Scale, model: str) -> tuple[str, Estimates]:
    """A model's name and estimates, or by default those of the reported fit."""
    return (model, scale.compared[model]) if model in scale.compared else (scale.model, scale.estimates)


def _caution(scale: Scale) -> str:
    return f"Not to be relied on: {scale.findings[0].title}." if scale.is_blocked else ""


def fit_again(responses: Responses, scale: Scale, progress: Progress, model: str = "") -> Fit:
    """The scale's reported fit, or that of a `model`, from the responses to the whole test."""
    model, shown = _shown(scale, model)
    own = responses if list(responses.items) == scale.fitted else part_of(responses, scale.fitted)
    return fit_quietly(own, model, progress, common_c=shown.common_c, skewed=shown.skewed)


def buttons(opened: OpenAnalysis, model: str = "") -> list[Node]:
    """The reported fit has no scores of its own here, since they come with the marks."""
    downloads = (
        task_button(
            f"↓ {what.title()}",
            action("download", what, model),
            opened.source.files,
            title=f"Download the {what}",
        )
        for what in ["parameters", *["scores"] * bool(model)]
    )
    return [button("Open as bank", action("to-bank", model)), *downloads]


def _parameters(fit: Fit, scale: Scale, masks: Masks, progress: Progress) -> Columns:
    """The table that Bank reads back, and then the boundaries and the standard errors."""
    rows = bank_rows(scale.with_its_findings(masks.in_bank(fit.scored_bank)))
    plain = {str(title): cells for title, *cells in zip(*rows, strict=True)}
    estimates = fit.columns(standard_errors=True, progress=progress)
    return plain | {x: own.tolist() for x, own in estimates.items() if x.startswith(("se_", "boundary"))}


def _about(fit: Fit, scale: Scale, source: str = "") -> str:
    heading = f"{fit.title}, D = 1, variance of θ {fit.latent_variance:.4f}."
    without = f"Without {listed(scale.left_out)}." if scale.left_out else ""
    return " ".join(filter(None, [heading, source, without, fit.problem, _caution(scale)]))


def download(scene: Scene, upload: Upload, what: str, model: str) -> Outcome:
    opened, scale, responses = scene.document(ANALYSIS), chosen_scale(scene), responses_again(scene, upload)
    fit, progress = (
        fit_again(responses, scale, stage(upload.report, 0.3, 0.5), model),
        stage(upload.report, 0.5, 1),
    )
    if what == "parameters":
        table = _parameters(fit, scale, masks_for(opened.analysis, responses.rare), progress)
    else:
        table = all_scores(fit.responses, partial(scores_of, fit), progress)
    heading = _about(fit, scale, f"Fitted to {opened.title_of(scale)}.")
    name = opened.file_name(f"{_shown(scale, model)[0]}-{what}.csv", scale)
    return Outcome(scene, download=table_download(name, heading, table, opened.source.separator))


def to_bank(scene: Scene, model: str) -> Outcome:
    opened, scale = scene.document(ANALYSIS), chosen_scale(scene)
    model, fit = _shown(scale, model)
    notes = list(filter(None, [fit.problem, _caution(scale)]))
    if scale.left_out:
        notes.append(f"Left out of the fit, and so of this bank: {listed(scale.left_out)}.")
    if turned := [name for name in scale.fitted if name in scale.turned]:
        notes.append(
            f"Reversed for the fit: {listed(turned)}. Score persons takes their answers as people give them."
        )
    if scale.is_partial and not _caution(scale):
        theirs = number(fit.reliability)
        notes.append(
            f"The reliability here is for all the items. Your persons answered fewer, and got {theirs}."
        )
    origin = Origin(f"Fitted to {scale.n_persons:,} persons", notes)
    items = scale.with_its_findings(fit.bank)
    mark = mark_of(
        ANALYSIS.link_name(opened), opened.keywords, model, *[scale.fitted] * opened.has_several_scales
    )
    bank = OpenBank(f"{short_model(model)} fit of {opened.title_of(scale)}", items, origin, mark=mark)
    return Outcome(
        scene.open(BANK, bank),
        " ".join([*origin.notes, "Undo brings back the bank that was open."]),
        go_to="./bank",
    )
