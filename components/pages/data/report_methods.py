"""How an analysis was made, in the words of a paper. Each sentence is there only if it is true of it."""

from collections.abc import Sequence

import irtcore
from irtcore import MODELS
from irtcore.checks.model_choice import and_for_rated_items
from irtcore.numerals import in_a_sentence, quoted
from irtcore.results.scale import Scale

from ...widgets.words import counted, listed, percent
from .document import OpenAnalysis

_STATISTICS = {
    "model_fit": "the model's fit by M2, or C2 for ratings, with RMSEA and CFI (Maydeu-Olivares & Joe, 2006;"
    " Cai & Monroe, 2014)",
    "item_fit": "item fit by S-X² (Orlando & Thissen, 2000) and by infit and outfit at maximum likelihood"
    " scores",
    "q3": "local dependence by Yen's Q3",
    "person_fit": "person fit by lz",
    "mantel_haenszel": "differential item functioning by the Mantel-Haenszel procedure (Holland & Thayer,"
    " 1988)",
    "dimensionality": "dimensionality by parallel analysis of Pearson correlations (Horn, 1965)",
}


def _were(items: Sequence[str], done: str) -> str:
    text = f"{listed(items, most=len(items) + 1)} {'was' if len(items) == 1 else 'were'} {done}."
    return text * bool(items)


def _data(opened: OpenAnalysis) -> list[str]:
    analysis = opened.analysis
    items, cells = len(analysis.names), analysis.n_persons * len(analysis.names)
    keyed = [name for name in analysis.names if name in analysis.key]
    missing = 1 - sum(map(sum, analysis.counts)) / cells
    rules = [rule for scale in analysis.scales.values() for rule in scale.estimates.bank.rules.values()]
    turned = [name for name in analysis.names if name in analysis.turned]
    answers = opened.source.answers
    joined = [x for x, own in answers.get("recode", {}).items() if any(y is not None for y in own.values())]
    return [
        f"The answers of {counted(analysis.n_persons, 'person')} to {counted(items, 'item')} were analysed"
        f" with IRT Explorer (irtcore {irtcore.__version__}).",
        f"{'All items' if len(keyed) == items else counted(len(keyed), 'item')} had a key for scoring."
        * bool(keyed),
        _were(answers.get("ignore", ()), "left out"),
        _were(turned, "reversed"),
        _were([name for name in analysis.names if name in joined], "recoded"),
        "Questions that were left blank counted as wrong." * any(rule.blanks_are_wrong for rule in rules),
        f"Of all possible answers, {percent(missing)} were missing or not asked for; none was filled in."
        if missing
        else "No answer was treated as missing.",
    ]


def _scales(opened: OpenAnalysis) -> str:
    source, count = opened.source, len(opened.analysis.scales)
    if count == 1:
        why = " by the analyst's choice" * bool(source.as_one or source.scales)
        return f"The items were taken as one scale{why}."
    how = (
        "which were found from the items' correlations and names"
        if source.scales is None
        else "as many as the analyst asked for, whose items were found from their correlations"
        if isinstance(source.scales, int)
        else "whose items the analyst confirmed or chose"
    )
    return f"The items form {count} scales, {how}. Each was fitted by itself."


def _population(scale: Scale, group: str) -> str:
    are_booklets = [name.startswith("booklet ") for name in scale.populations]
    groups = f"group of {quoted(group)}" if group else "group"
    return "booklet" if all(are_booklets) else f"booklet and {groups}" if any(are_booklets) else groups


def _fit(scale: Scale, group: str) -> str:
    fit, model = scale.estimates, MODELS[scale.model]
    compared = listed(in_a_sentence(MODELS[name].title) for name in scale.models)
    role = "the one that was chosen" if scale.best == scale.model else "although the data settle no choice"
    shape = "follow a sinh-arcsinh distribution, which may be skewed" if fit.skewed else "be normal"
    fixed = "variance 1" if model.free_slopes else f"an estimated variance of {fit.latent_variance:.2f}"
    fitted = f"The {compared} {'was' if len(scale.models) == 1 else 'were'} fitted"
    fitted += ", for a normal θ and for one that may be skewed." if scale.skewed_bics else "."
    rated = and_for_rated_items(scale.model, fit.bank)
    if not scale.statistics.parameters:
        return f"{fitted} No estimates are reported."
    sentences = [
        f"{fitted} Estimates are those of the {in_a_sentence(model.title)}, {role}{rated}.",
        "All its items share one c." * fit.common_c,
        "Its parameters had weak normal priors." * model.has_asymptotes,
        f"θ was taken to {shape} within each {_population(scale, group)}, each with its own mean and"
        f" variance. All the persons together have mean 0 and {fixed}."
        if scale.populations
        else f"θ was taken to {shape}, with mean 0 and {fixed}.",
        f"The fit leaves out {listed(scale.left_out)}." * bool(scale.left_out),
        fit.problem,
    ]
    return " ".join(filter(None, sentences))


def methods(opened: OpenAnalysis) -> list[str]:
    """The paragraphs. Scales that were treated alike share one."""
    scales = list(opened.analysis.scales.values())
    alike: dict[str, list[str]] = {}
    for scale in scales:
        alike.setdefault(_fit(scale, opened.keywords.get("group") or ""), []).append(scale.title)
    fits = [
        f"{listed(titles, most=20)}: {text}" if len(alike) > 1 else text for text, titles in alike.items()
    ]
    given = [text for name, text in _STATISTICS.items() if any(getattr(x.statistics, name) for x in scales)]
    general = [
        "Models were estimated by marginal maximum likelihood with the EM algorithm, in the logistic metric"
        " (D = 1).",
        "Equal slopes were tested by the likelihood ratio, and the models were also compared by BIC."
        * any(scale.best for scale in scales),
        "Standard errors come from an estimate of the information matrix."
        * any(x.statistics.parameters for x in scales),
        "The sums' reliability is given as Cronbach's alpha and McDonald's omega total.",
        "That of θ is the empirical reliability of expected a posteriori (EAP) scores."
        * any(scale.reliability is not None for scale in scales),
        f"The tables assess {'; '.join(given)}." * bool(given),
        "With several populations, RMSEA has Steiger's (1998) correction."
        * any(x.populations and x.statistics.model_fit for x in scales),
        "The findings on groups rest on score tests of each item, against an anchor that was purified in"
        " rounds, with Bonferroni's correction and a least size of the difference."
        * any(x.groups and (x.groups.groups or x.groups.shifts) for x in scales),
    ]
    paragraphs = [[*_data(opened), _scales(opened)], *([text] for text in fits), general]
    texts = [" ".join(filter(None, sentences)) for sentences in paragraphs]
    return texts if len(alike) > 1 else [" ".join(texts)]
