"""What leaves the page: a fit's parameters and scores as files, and its items as a bank."""

from irtcore.checks.candidates import fit_quietly
from irtcore.progress import stage

from ...live.nodes import Node
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import action, button
from ...widgets.files import task_button
from ...widgets.words import listed
from ..bank.scoring import all_scores, table_download
from ..bank.state import BANK, OpenBank, Origin, short_model
from .fit_summary import FitSummary
from .rereading import responses_again
from .state import ANALYSIS
from .summary import Summary


def _shown(summary: Summary, model: str) -> tuple[str, FitSummary]:
    """Without a model, the fit that the items were judged under."""
    if not model and summary.advice:
        return summary.advice.model, summary.advice.fit
    return model, summary.fits[model]


def _caution(summary: Summary) -> str:
    advice = summary.advice
    return f"Not to be relied on: {advice.findings[0].title}." if advice and advice.is_blocked else ""


def buttons(summary: Summary, model: str = "") -> list[Node]:
    downloads = (
        task_button(
            f"↓ {what.title()}",
            action("download", what, model),
            summary.source.files,
            title=f"Download the {what}",
        )
        for what in ("parameters", "scores")
    )
    return [button("Open as bank", action("to-bank", model)), *downloads]


def download(scene: Scene, upload: Upload, what: str, model: str) -> Outcome:
    model, shown = _shown(scene.document(ANALYSIS), model)
    responses, progress = responses_again(scene, upload), stage(upload.report, 0.3, 0.5)
    fit = fit_quietly(responses, model, progress, common_c=shown.common_c, skewed=shown.skewed)
    if what == "parameters":
        estimates = fit.parameters(standard_errors=True, progress=stage(upload.report, 0.5, 1))
        items = fit.bank.labelled_as_written(fit.responses.turned)
        table = items.to_frame().join(estimates.filter(regex=r"^(se_|boundary)"))
    else:
        table = all_scores(fit.scores, stage(upload.report, 0.5, 1))
    heading = f"{fit.title}, D = 1, variance of θ {fit.latent_variance:.4f}."
    heading = " ".join(filter(None, [heading, fit.problem, _caution(scene.document(ANALYSIS))]))
    separator = scene.document(ANALYSIS).source.separator
    return Outcome(scene, download=table_download(f"{model}-{what}.csv", heading, table, separator))


def to_bank(scene: Scene, model: str) -> Outcome:
    analysis = scene.document(ANALYSIS)
    model, fit = _shown(analysis, model)
    notes = list(filter(None, [fit.problem, _caution(analysis)]))
    if turned := [name for name in analysis.items if name in analysis.turned]:
        notes.append(
            f"Reversed for the fit: {listed(turned)}. Score persons takes their answers as people give them."
        )
    origin = Origin(f"Fitted to {analysis.persons:,} persons", notes)
    items = fit.bank.labelled_as_written(analysis.turned)
    bank = OpenBank(f"{short_model(model)} fit of {analysis.full_title}", items, origin)
    return Outcome(
        scene.open(BANK, bank),
        " ".join([*origin.notes, "Undo brings back the bank that was open."]),
        go_to="./bank",
    )
