"""What leaves the page: a fit's parameters and scores as files, and its items as a bank."""

from irtcore.progress import stage

from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.words import number
from ..bank.scoring import all_scores, table_download
from ..bank.state import BANK, OpenBank, Origin, short_model
from .analysis import fit_quietly
from .rereading import responses_again
from .state import ANALYSIS


def download(scene: Scene, upload: Upload, what: str, model: str) -> Outcome:
    fit = fit_quietly(responses_again(scene, upload), model, stage(upload.report, 0.3, 0.5, "Fitting"))
    if what == "parameters":
        table = fit.parameters(standard_errors=True, progress=stage(upload.report, 0.5, 1))
        table.insert(0, "model", model)
        table.insert(1, "scaling_D", 1)
    else:
        table = all_scores(fit.scores, stage(upload.report, 0.5, 1))
    heading = f"{fit.model.title}, D = 1, variance of θ {fit.latent_variance:.4f}. {fit.problem}".strip()
    separator = scene.document(ANALYSIS).source.separator
    return Outcome(scene, download=table_download(f"{model}-{what}.csv", heading, table, separator))


def to_bank(scene: Scene, model: str) -> Outcome:
    analysis = scene.document(ANALYSIS)
    fit = analysis.fits[model]
    notes = [f"The fitted variance of θ is {number(fit.latent_variance)}; the review takes it as 1."] * (
        fit.latent_variance != 1
    )
    origin = Origin(f"Fitted to {analysis.persons:,} persons", [*notes, *filter(None, [fit.problem])])
    bank = OpenBank(f"{short_model(model)} fit of {analysis.title}", fit.bank, origin)
    return Outcome(
        scene.open(BANK, bank),
        " ".join([*origin.notes, "Undo brings back the bank that was open."]),
        go_to="./bank",
    )
