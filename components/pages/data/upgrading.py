"""A fit that was stored in format 1, brought up to date as it is loaded."""

from collections import defaultdict
from dataclasses import replace

from irtcore.checks.dif_comparison import titled
from irtcore.checks.findings import SEVERITIES
from irtcore.checks.group_comparison import TOO_FEW_TO_NAME
from irtcore.checks.rules import RULES
from irtcore.columns import meaning
from irtcore.scoring.rare_answers import FEWEST_TO_SHOW

from ...live.documents import Stored
from .anonymity import anonymous
from .summary import Summary, load

VERSION = 2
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


def _finding(old: Stored) -> Stored:
    text, severity = f"{old['title']} {old['meaning']}", SEVERITIES[old.pop("weight")]
    check = next(name for words, name in _CHECKS[old["kind"]].items() if words in text)
    return old | {"severity": severity, "check": check, "tags": _TAGS.get(check, ())}


def _rare_answers(summary: Summary) -> list[str]:
    """Who gave an answer is no longer known, nor how many gave one that was read as no answer."""
    bank, times = summary.fits[summary.models[0]].bank, defaultdict[str, list[int]](list)
    options = summary.advice.options.values() if summary.advice else ()
    tables = [(tuple(own.names), own.counts) for own in options]
    tables += [(x.labels, summary.category_counts(i, x.n_categories)) for i, x in enumerate(bank.values())]
    tables += [(rule.missing, [0] * len(rule.missing)) for rule in bank.rules.values()]
    for answers, counts in tables:
        for answer, count in zip(answers, counts, strict=False):
            times[meaning(answer)].append(count)
    return [said for said, own in times.items() if sum(own) < FEWEST_TO_SHOW or max(own) == 1]


def _with_small_groups_marked(summary: Summary) -> Summary:
    """They are the ones that got no population of their own."""
    if not (advice := summary.advice) or not (groups := advice.groups):
        return summary
    named = {*advice.populations, *(titled(groups.title, name) for name in advice.populations)}
    left_out = {
        name: TOO_FEW_TO_NAME if reason.startswith("too small") and name not in named else reason
        for name, reason in groups.left_out.items()
    }
    return replace(summary, advice=replace(advice, groups=replace(groups, left_out=left_out)))


def upgraded(stored: Stored) -> Summary:
    if stored["version"] == VERSION:
        return load(stored)
    if advice := stored.get("advice"):
        advice["findings"] = list(map(_finding, advice["findings"]))
    summary = load(stored)
    rows = [{_RENAMED.get(key, key): value for key, value in row.items()} for row in summary.diagnostics]
    return anonymous(replace(_with_small_groups_marked(summary), diagnostics=rows), _rare_answers(summary))
