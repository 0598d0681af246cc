"""What leaves the page: a fit's parameters and scores as files, and its items as a bank."""

from irtcore.progress import stage

from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.words import listed
from ..bank.scoring import all_scores, table_download
from ..bank.state import BANK, OpenBank, Origin, short_model
from .analysis import fit_quietly
from .rereading import responses_again
from .state import ANALYSIS


def download(scene: Scene, upload: Upload, what: str, model: str) -> Outcome:
    fit = fit_quietly(responses_again(scene, upload), model, stage(upload.report, 0.3, 0.5, "Fitting"))
    if what == "parameters":
        estimates = fit.parameters(standard_errors=True, progress=stage(upload.report, 0.5, 1))
        items = fit.bank.labelled_as_written(fit.responses.turned)
        table = items.to_frame().join(estimates.filter(regex=r"^(se_|boundary)"))
    else:
        table = all_scores(fit.scores, stage(upload.report, 0.5, 1))
    heading = f"{fit.model.title}, D = 1, variance of θ {fit.latent_variance:.4f}. {fit.problem}".strip()
    separator = scene.document(ANALYSIS).source.separator
    return Outcome(scene, download=table_download(f"{model}-{what}.csv", heading, table, separator))


def to_bank(scene: Scene, model: str) -> Outcome:
    analysis = scene.document(ANALYSIS)
    fit = analysis.fits[model]
    notes = [fit.problem] * bool(fit.problem)
    if turned := [name for name in analysis.items if name in analysis.turned]:
        notes.append(
            f"Reversed for the fit: {listed(turned)}. Score persons takes their answers as people give them."
        )
    origin = Origin(f"Fitted to {analysis.persons:,} persons", notes)
    items = fit.bank.labelled_as_written(analysis.turned)
    bank = OpenBank(f"{short_model(model)} fit of {analysis.title}", items, origin)
    return Outcome(
        scene.open(BANK, bank),
        " ".join([*origin.notes, "Undo brings back the bank that was open."]),
        go_to="./bank",
    )
