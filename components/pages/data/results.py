"""What leaves the page: a fit's parameters and scores as files, and its items as a bank."""

from functools import partial

from irtcore.checks.candidates import fit_quietly
from irtcore.fitting.calibration import Fit, scores_of
from irtcore.numerals import number
from irtcore.progress import Progress, stage
from irtcore.scoring.bank_table import bank_rows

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
from .fit_summary import FitSummary
from .masking import Masks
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


def _parameters(fit: Fit, masks: Masks, progress: Progress) -> Columns:
    """The table that Bank reads back, and then the boundaries and the standard errors."""
    rows = bank_rows(masks.in_bank(fit.scored_bank).labelled_as_written(fit.responses.turned))
    plain = {str(title): cells for title, *cells in zip(*rows, strict=True)}
    estimates = fit.columns(standard_errors=True, progress=progress)
    return plain | {x: own.tolist() for x, own in estimates.items() if x.startswith(("se_", "boundary"))}


def download(scene: Scene, upload: Upload, what: str, model: str) -> Outcome:
    summary = scene.document(ANALYSIS)
    model, shown = _shown(summary, model)
    responses, progress = responses_again(scene, upload), stage(upload.report, 0.3, 0.5)
    fit = fit_quietly(responses, model, progress, common_c=shown.common_c, skewed=shown.skewed)
    if what == "parameters":
        table = _parameters(fit, masks_for(summary, responses.rare), stage(upload.report, 0.5, 1))
    else:
        table = all_scores(fit.responses, partial(scores_of, fit), stage(upload.report, 0.5, 1))
    heading = f"{fit.title}, D = 1, variance of θ {fit.latent_variance:.4f}."
    source = f"Fitted to {summary.full_title}."
    heading = " ".join(filter(None, [heading, source, fit.problem, _caution(summary)]))
    name = summary.file_name(f"{model}-{what}.csv")
    return Outcome(scene, download=table_download(name, heading, table, summary.source.separator))


def to_bank(scene: Scene, model: str) -> Outcome:
    analysis = scene.document(ANALYSIS)
    model, fit = _shown(analysis, model)
    notes = list(filter(None, [fit.problem, _caution(analysis)]))
    if turned := [name for name in analysis.items if name in analysis.turned]:
        notes.append(
            f"Reversed for the fit: {listed(turned)}. Score persons takes their answers as people give them."
        )
    if analysis.is_partial and not _caution(analysis):
        theirs = number(fit.reliability)
        notes.append(
            f"The reliability here is for all the items. Your persons answered fewer, and got {theirs}."
        )
    cleared = analysis.advice.cleared if analysis.advice else []
    origin = Origin(f"Fitted to {analysis.persons:,} persons", notes, cleared=cleared)
    items = fit.bank.labelled_as_written(analysis.turned)
    mark = mark_of(ANALYSIS.link_name(analysis), analysis.keywords, model)
    bank = OpenBank(f"{short_model(model)} fit of {analysis.full_title}", items, origin, mark=mark)
    return Outcome(
        scene.open(BANK, bank),
        " ".join([*origin.notes, "Undo brings back the bank that was open."]),
        go_to="./bank",
    )
