"""What leaves the page: a fit's parameters and scores as files, and its items as a bank."""

from irtcore.progress import stage

from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ..bank.scoring import all_scores, table_download
from ..bank.state import BANK, OpenBank, Origin, short_model
from .analysis import fit_quietly
from .rereading import responses_again
from .state import ANALYSIS


def download(scene: Scene, upload: Upload, what: str, model: str) -> Outcome:
    fit = fit_quietly(responses_again(scene, upload), model, stage(upload.report, 0.3, 0.5, "Fitting"))
    if what == "parameters":
        estimates = fit.parameters(standard_errors=True, progress=stage(upload.report, 0.5, 1))
        table = fit.bank.to_frame().join(estimates.filter(regex=r"^(se_|boundary)"))
    else:
        table = all_scores(fit.scores, stage(upload.report, 0.5, 1))
    heading = f"{fit.model.title}, D = 1, variance of θ {fit.latent_variance:.4f}. {fit.problem}".strip()
    separator = scene.document(ANALYSIS).source.separator
    return Outcome(scene, download=table_download(f"{model}-{what}.csv", heading, table, separator))


def to_bank(scene: Scene, model: str) -> Outcome:
    analysis = scene.document(ANALYSIS)
    fit = analysis.fits[model]
    origin = Origin(f"Fitted to {analysis.persons:,} persons", [fit.problem] * bool(fit.problem))
    # A stored fit may hold its variance only beside its bank.
    items = fit.bank if fit.bank.population.sd != 1 else fit.bank.with_population(sd=fit.latent_variance**0.5)
    bank = OpenBank(f"{short_model(model)} fit of {analysis.title}", items, origin)
    return Outcome(
        scene.open(BANK, bank),
        " ".join([*origin.notes, "Undo brings back the bank that was open."]),
        go_to="./bank",
    )
