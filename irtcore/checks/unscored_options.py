"""Multiple-choice options that were read as ratings."""

from collections.abc import Iterator

import numpy as np

from ..arrays import some_rows
from ..numerals import number, some, write_number
from ..scoring.responses import NO_ANSWER
from ..stats.empirical_key import empirical_key
from ..stats.item_rest import ByLevel
from ..stats.related_rests import ENOUGH_PERSONS, deviations_of, related_rests
from .evidence import Evidence, Stage
from .findings import Case, Finding, Tag
from .key_proposal import has_a_leader, proposing
from .rule import Rule


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    # Ratings rise steadily with the other answers. Of options, one stands out, and often an inner one.
    responses = evidence.responses
    many = [i for i, used in enumerate(responses.used_codes) if len(used) > 2]
    many = [i for i in many if responses.items[i] not in responses.labels]
    if len(many) < 3:
        return
    rows = some_rows(len(responses.answers), ENOUGH_PERSONS)
    answers, codes = responses.answers[rows][:, many], len(responses.codes)
    key, tables = empirical_key(answers, codes)
    given, steps = answers > NO_ANSWER, np.arange(codes)
    is_inner = (key > np.where(given, answers, codes).min(axis=0)) & (key < answers.max(axis=0))
    keyed = np.array([table.point_biserials[own] for table, own in zip(tables, key, strict=True)])
    linear = np.abs([table.correlation(steps) for table in tables])
    stands_out = is_inner & (keyed > linear + 0.05) & (keyed * np.sqrt(given.sum(axis=0)) > 2.5)
    rests = related_rests(deviations_of(answers, given), given)
    rated = np.array(
        [ByLevel.of(answers[:, i], codes, rests[:, i]).correlation(steps) for i in range(len(many))]
    )
    # Persons who favour one point of a scale give the same "key" to every item.
    is_a_habit = (key == np.bincount(key).argmax()).mean() > 0.85
    lead = 1.05 if stands_out.sum() >= max(2, 0.15 * len(many)) else 1.2
    if not stands_out.any() or keyed.mean() < lead * rated.mean() or is_a_habit:
        return
    names = [responses.items[i] for i in many]
    likely = {
        name: write_number(responses.codes[own]) if has_a_leader(table) else ""
        for name, own, table in zip(names, key, tables, strict=True)
    }
    unsure = [name for name in names if not likely[name]]
    comparison = (
        f"Scored by one right option each, the items correlate {number(keyed.mean())} with the rest on"
        f" average, and as ratings {number(rated.mean())}"
    )
    yield (
        Finding(
            "unscored",
            "These look like multiple-choice options, not ratings",
            "On each item one option goes with a good result, whatever its number. Give the key: without"
            " it, the fits and the scores mean nothing.",
            [
                Case("", comparison),
                *[Case("", f"The answers do not tell the key of {some(unsure)}")] * bool(unsure),
            ],
            "one option for each item explains the answers better than their order does.",
            "blocks",
            [proposing(likely)],
            [names],
        )
    )


RULE = Rule(
    "unscored-options",
    Stage.SCORING,
    _on_responses,
    tags=[Tag.NO_TRAIT],
    obstacle="the options have not been scored",
)
