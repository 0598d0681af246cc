"""Reading a stored analysis. One in format 1 is brought up to date here, so no view knows of that format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from irtcore import MODELS, Analysis, Bank, Finding
from irtcore.checks.dif_comparison import titled
from irtcore.checks.findings import SEVERITIES, Case, Remedy
from irtcore.checks.group_comparison import TOO_FEW_TO_NAME
from irtcore.checks.rules import RULES
from irtcore.columns import meaning
from irtcore.results.scale import Scale
from irtcore.results.statistics import NAMES, Statistics
from irtcore.results.storing import from_plain, to_plain
from irtcore.scoring.answer_scales import turning_sums
from irtcore.scoring.rare_answers import FEWEST_TO_SHOW
from irtcore.scoring.splitting import WHOLE
from irtcore.stats.classical import Classical

from ...live.documents import Stored
from .anonymity import anonymous
from .document import OpenAnalysis

VERSION = 2
_READ_THEN = {"blanks": "missing", "repeats": "all", "question_columns": "apart"}
"""How format 1 read a file, where its keywords say nothing."""
_RENAMED = {"infit": "predicted_infit", "outfit": "predicted_outfit"}


_CHECKS = {
    "unscored": {"": "unscored-options"},
    "unrelated": {"": "unrelated-items"},
    "miskeyed": {"Those who chose": "doubtful-key", "choose the key": "backward-key", "": "falling-curve"},
    "distractors": {"": "tempting-distractor"},
    "categories": {
        "out of line": "stray-code",
        "out of order": "answers-out-of-order",
        "Disordered": "disordered-steps",
        "": "hidden-category",
    },
    "traits": {"": "several-traits"},
    "clusters": {"": "item-clusters"},
    "reversed": {"": "reversed-items"},
    "unlinked": {"": "unlinked-forms"},
    "dependent": {"": "local-dependence"},
    "misfit": {"": "misfit"},
    "weak": {"": "weak-slope"},
    "guessing": {"Heavy": "heavy-guessing", "": "guessed-at"},
    "off-target": {"": "off-target"},
    "reliability": {"": "low-reliability"},
    "dif": {"Too many": "no-anchor", "": "dif"},
}
"""Format 1 told its findings apart only by their kind, and then by these words."""
_TAGS = {rule.name: rule.tags for rule in RULES}


_EARLIER = "This fit was made by an earlier version"
_AGAIN = "Open its file again to get them. All that you did to it is kept."


def _finding(old: Stored) -> Stored:
    text, severity = f"{old['title']} {old['meaning']}", SEVERITIES[old.pop("weight")]
    check = next(name for words, name in _CHECKS[old["kind"]].items() if words in text)
    return old | {"severity": severity, "check": check, "tags": _TAGS.get(check, ())}


def _ways_on(old: Stored) -> list[Finding]:
    """Findings that lead to what format 1 had no place for, or offered by other means."""
    source, found = old["source"], []
    if not old.get("advice"):
        found.append(
            Finding(
                "outdated",
                _EARLIER,
                "That version had no findings. The models are under Models.",
                [Case("", "Analyse it now to get them" if source.get("recipe") else _AGAIN.rstrip("."))],
                "the fit was stored without findings.",
                remedies=[Remedy("Analyse it now", {})],
            )
        )
    sets = source.get("scales") or {}
    if set(old["items"]) < set(every := [name for own in sets.values() for name in own]) and _part(old):
        found.append(
            Finding(
                "outdated",
                "This is one scale of several",
                "The scales of a test are now analysed together, and give one file of scores.",
                [Case("", f"{title[0].upper()}{title[1:]}: {', '.join(own)}") for title, own in sets.items()],
                "an earlier version analysed one scale at a time.",
                "note",
                [Remedy("Analyse all the scales", {"items": every})],
            )
        )
    return found


def _part(old: Stored) -> str:
    """The title of the scale that it is, if the test was split."""
    items, source = set(old["items"]), old["source"]
    own = items | set(source["answers"].get("ignore", ()))
    return next((x for x, names in (source.get("scales") or {}).items() if items <= set(names) <= own), "")


def _estimates(old: Stored) -> Stored:
    """The first release kept the variance only beside the bank, and no reliability."""
    bank = Bank.from_dict(old["bank"]).with_population(0, old["latent_variance"] ** 0.5)
    reliability = old["reliability"] if "reliability" in old else bank.reliability("eap")
    return old | {"bank": bank.to_dict(), "reliability": reliability}


def _turned(old: Stored) -> dict[str, float]:
    """The first release only named the reversed items."""
    names = old["source"]["answers"].get("reverse", ())
    sums = turning_sums(np.array(old["counts"]), old["codes"])
    return {name: total for name, total in zip(old["items"], sums, strict=True) if name in names}


def _groups(advice: Stored, bank: Stored) -> Stored | None:
    """The groups that are too small to name are those that got no population of their own."""
    if not (old := advice.get("groups")):
        return None
    named = {*advice["populations"], *(titled(old["title"], name) for name in advice["populations"])}
    left_out = {
        name: TOO_FEW_TO_NAME if reason.startswith("too small") and name not in named else reason
        for name, reason in old["left_out"]
    }
    return old | {"bank": bank, "left_out": left_out, "shifts": {x: own for x, *own in old.get("shifts", ())}}


def _classical(old: Stored, item_rest: Sequence[float] | None) -> Classical:
    counts, unknown = np.array(old["counts"]), np.full(len(old["items"]), np.nan)
    answers, none = counts.sum(axis=1), np.zeros(0)
    means = counts @ np.array(old["codes"], float) / answers
    columns = {
        "n": answers,
        "mean": means,
        "item_rest": np.array(item_rest or unknown),
        "alpha_if_dropped": unknown,
    }
    return Classical(
        np.nan,
        np.nan,
        np.nan,
        means.sum(),
        np.nan,
        old["items"],
        columns,
        none,
        {"persons": none, "complete": none},
    )


def _statistics(model: str, bank: Bank) -> Statistics:
    keys = [key for key in "abcd" if key in "ab" or key in MODELS[model].parameters]
    missing = dict.fromkeys(NAMES, f"{_EARLIER}, which had no such statistics. {_AGAIN}")
    return Statistics(bank.names, {key: bank.column(attrgetter(key)) for key in keys}, missing=missing)


def _analysis(old: Stored) -> Stored:
    advice, items = old.get("advice") or {}, old["items"]
    compared = {model: _estimates(fit) for model, fit in old["fits"].items()}
    model = advice.get("model") or min(compared, key=lambda name: compared[name]["bic"])
    estimates = _estimates(advice["fit"]) if advice else compared[model]
    bank = Bank.from_dict(estimates["bank"])
    means = advice.get("category_means") or [[None] * item.n_categories for item in bank.values()]
    shared = {
        "findings": [*map(_finding, advice.get("findings", ())), *to_plain(_ways_on(old))],
        "verdict": advice.get("verdict") or [None, "No verdict yet: see Questions."],
        "names": items,
        "n_persons": old["persons"],
        "codes": old["codes"],
        "counts": old["counts"],
        "turned": old["turned"] if "turned" in old else _turned(old),
        "key": old.get("key", {}),
        "classical": to_plain(_classical(old, advice.get("item_rest"))),
    }
    scale = {
        "name": WHOLE,
        "left_out": [],
        "model": model,
        "estimates": estimates,
        "compared": compared,
        # The fit had the items that repeat another, so its scores would count those twice.
        "has_scores": advice.get("reliability") is not None and not advice["repeats"],
        "reliability": advice.get("reliability"),
        "statistics": to_plain(_statistics(model, bank)),
        "category_means": dict(zip(items, means, strict=True)),
        "groups": _groups(advice, estimates["bank"]),
        "nominal": advice.get("nominal") and _estimates(advice["nominal"]),
        "rasch_rows": [{_RENAMED.get(x, x): value for x, value in row.items()} for row in old["diagnostics"]],
        **{name: advice.get(name, {}) for name in ("options", "populations", "skewed_bics")},
        **{name: advice.get(name, []) for name in ("persons_by_bin", "floors")},
    }
    return shared | {"scales": {WHOLE: shared | scale}, "correlations": [[1.0]], "true_correlations": [[1.0]]}


def _trials(old: Stored) -> Stored:
    def contrast(each: Stored) -> list[object]:
        return [each[name] for name in ("items", "higher", "lower", "counts")]

    scan = old["scan"]
    return {
        "scan": scan and [scan["tested"], list(map(contrast, scan["worst"]))],
        "refusal": scan["refusal"] if scan else "",
        "contrasts": [[contrast(each), each.get("label", "")] for each in old["contrasts"]],
        "joinings": (old.get("advice") or {}).get("joinings", []),
    }


def _rare_answers(analysis: Analysis) -> list[str]:
    """Who gave an answer is no longer known, nor how many gave one that was read as no answer."""
    scale: Scale = analysis.scales[WHOLE]
    bank, times = scale.compared[scale.models[0]].bank, defaultdict[str, list[int]](list)
    tables = [(tuple(own.names), own.counts) for own in scale.options.values()]
    tables += [(x.labels, scale.category_counts(name, x.n_categories)) for name, x in bank.items()]
    tables += [(rule.missing, [0] * len(rule.missing)) for rule in bank.rules.values()]
    for answers, counts in tables:
        for answer, count in zip(answers, counts, strict=False):
            times[meaning(answer)].append(count)
    return [said for said, own in times.items() if sum(own) < FEWEST_TO_SHOW or max(own) == 1]


def load(stored: Stored) -> OpenAnalysis:
    if stored["version"] == VERSION:
        return from_plain(OpenAnalysis, stored)
    source = stored["source"] | {"scales": None, "part": _part(stored) or stored["source"].get("part", "")}
    if source.get("files"):
        source["answers"] = _READ_THEN | source["answers"]
    parts = {"source": source, "analysis": _analysis(stored), "trials": {WHOLE: _trials(stored)}}
    opened = replace(from_plain(OpenAnalysis, stored | parts), is_outdated=True)
    return anonymous(opened, _rare_answers(opened.analysis))
