"""Multiple choice: options that were never scored, doubtful keys, and wrong options that attract the able."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, some_rows
from ..numerals import number, some, write_number
from ..scoring.rare_answers import FEWEST_TO_SHOW
from ..scoring.responses import NO_ANSWER, Chosen, Responses
from ..stats.item_rest import ByLevel, Rests
from ..ties import exceeds, first_largest
from .findings import Case, Finding, Remedy, Weight, critical_z, key_change, worst_first
from .related_rests import ENOUGH_PERSONS, deviations_of, related_rests

RARE_OPTION = 0.02
_ATTRACTS = 0.1
"""The point-biserial correlation from which a wrong option counts as a choice of the able."""
_LEAD, _LEAD_Z = 0.1, 2.5


class Options(NamedTuple):
    """One item's options, in order."""

    names: list[str]
    counts: list[int]
    rest_means: list[float]
    """The mean rest score of those who chose each."""
    correlations: list[float]
    """Of choosing each with the rest score."""
    remarks: list[str]
    """For each: "key", "attracts the able", "hardly chosen" or ""."""


def _options(chosen: Chosen, rest: Array, offered: list[str], comparisons: int) -> Options:
    names = list(dict.fromkeys([*chosen.options, *chosen.key, *offered]))
    found = ByLevel.of(chosen.picks, len(names), rest)
    total, r = found.counts.sum(), found.point_biserials
    attracts = (r > _ATTRACTS) & (r * np.sqrt(total) > critical_z(comparisons))
    attracts &= found.counts >= FEWEST_TO_SHOW
    is_key = [name in chosen.key for name in names]
    # On a very easy item, every wrong option is seldom chosen.
    wrong = found.counts[~np.array(is_key)]
    is_rare = found.counts < min(RARE_OPTION * total, (wrong.sum() / max(len(wrong), 1) - 3) / 4)
    remarks = np.select(
        [is_key, attracts, is_rare],
        ["key", "attracts the able", "hardly chosen"],
        "",
    )
    # Options that nobody chose go to their place among the letters.
    order = np.argsort(names) if set(names) <= set(offered) else np.arange(len(names))
    return Options(*(np.array(x)[order].tolist() for x in (names, found.counts, found.means, r, remarks)))


def options_of(responses: Responses, rests: Sequence[Rests]) -> dict[str, Options]:
    """For each item that was scored by a key. An option that nearly all items have is taken as offered."""
    every = [option for chosen in responses.chosen.values() for option in chosen.options]
    usual = sorted(x for x in set(every) if every.count(x) >= 0.8 * len(responses.chosen))
    place = {name: i for i, name in enumerate(responses.items)}
    return {
        name: _options(
            chosen,
            rests[place.get(name, 0)].without(place.get(name)),
            usual * (set(chosen.options) < set(usual)),
            len(every),
        )
        for name, chosen in responses.chosen.items()
    }


def key_findings(options: dict[str, Options]) -> list[Finding]:
    doubtful, tempting, remedies = [], [], []
    for name, own in options.items():
        remarks, counts, means = np.array(own.remarks), np.array(own.counts), np.nan_to_num(own.rest_means)
        is_key, attracts = remarks == "key", remarks == "attracts the able"
        if not attracts.any():
            continue
        rival = int(first_largest(np.where(attracts, means, -np.inf)))
        key = np.array(own.names)[is_key].tolist()
        option, right = own.names[rival], counts[is_key].sum()
        key_mean = counts[is_key] @ means[is_key] / right if right else -np.inf
        evidence = (
            f"option {option} drew {counts[rival]:,} persons with a mean rest score of"
            f" {number(means[rival], 1)},"
            f" and the key {' or '.join(key)} drew "
        ) + (f"{right:,} with {number(key_mean, 1)}" if right >= FEWEST_TO_SHOW else f"{right or 'nobody'}")
        if not exceeds(means[rival], key_mean):
            tempting.append((own.correlations[rival], Case(name, evidence)))
            continue
        doubtful.append((own.correlations[rival], Case(name, evidence)))
        remedies += [
            Remedy(f"Key {option}", key_change({name: [option]}), name),
            Remedy("Accept both", key_change({name: [*key, option]}), name),
        ]
    found = [
        Finding(
            "miskeyed",
            "Check the key",
            "Those who chose another option did better on the other items than those who chose the key."
            " Read the item: the key may be wrong, or two answers may be right.",
            worst_first(doubtful),
            f"a wrong option correlates above {_ATTRACTS} with the rest score, and has the higher mean.",
            remedies=remedies,
        ),
        Finding(
            "distractors",
            "A wrong option attracts the able",
            "The key holds, but able persons are drawn to another option. Check that it is clearly wrong.",
            worst_first(tempting),
            f"a wrong option correlates above {_ATTRACTS} with the rest score.",
            Weight.NOTE,
        ),
    ]
    return [finding for finding in found if finding.cases]


def _likeliest_key(answers: Array, codes: int) -> tuple[Array, list[ByLevel]]:
    """From the commonest options on, take for each item the one that goes best with the others' keys."""
    given, columns = answers > NO_ANSWER, range(answers.shape[1])
    key = np.array([np.bincount(answers[given[:, i], i], minlength=codes).argmax() for i in columns])
    for _ in range(5):
        right = deviations_of(answers == key, given)
        total = right.sum(axis=1)
        tables = [ByLevel.of(answers[:, i], codes, total - right[:, i]) for i in columns]
        key, before = first_largest([table.point_biserials for table in tables]), key
        if (key == before).all():
            break
    return key, tables


def is_told(lead: float, persons: int) -> bool:
    """Whether an option's correlation with the rest score leads the next by enough to call it the key."""
    return lead >= _LEAD and lead * persons**0.5 >= _LEAD_Z


def _leads(table: ByLevel) -> bool:
    second, first = np.sort(table.point_biserials)[-2:]
    return is_told(first - second, table.counts.sum())


def proposing(key: Mapping[str, str]) -> Remedy:
    """An item whose key is "" must not be scored by a guess, or read as ratings, so it is left out."""
    told, untold = {name: x for name, x in key.items() if x}, [name for name, x in key.items() if not x]
    return Remedy("Give the key…", {"key": told} | ({"ignore": untold} if untold else {}), is_a_guess=True)


def likely_key(chosen: Mapping[str, Chosen]) -> dict[str, str]:
    """From the options that were chosen, whatever they were scored by. It has "" where they do not tell."""
    picks = np.column_stack([own.picks for own in chosen.values()])
    key, tables = _likeliest_key(picks[some_rows(len(picks), ENOUGH_PERSONS)], max(picks.max() + 1, 2))
    return {
        name: own.options[right] if _leads(table) else ""
        for (name, own), right, table in zip(chosen.items(), key, tables, strict=True)
    }


def unscored(responses: Responses) -> list[Finding]:
    """Ratings rise steadily with the other answers. Of options, one stands out, and often an inner one."""
    many = [i for i, used in enumerate(responses.used_codes) if len(used) > 2]
    many = [i for i in many if responses.items[i] not in responses.labels]
    if len(many) < 3:
        return []
    rows = some_rows(len(responses.answers), ENOUGH_PERSONS)
    answers, codes = responses.answers[rows][:, many], len(responses.codes)
    key, tables = _likeliest_key(answers, codes)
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
        return []
    names = [responses.items[i] for i in many]
    likely = {
        name: write_number(responses.codes[own]) if _leads(table) else ""
        for name, own, table in zip(names, key, tables, strict=True)
    }
    unsure = [name for name in names if not likely[name]]
    evidence = (
        f"Scored by one right option each, the items correlate {number(keyed.mean())} with the rest on"
        f" average, and as ratings {number(rated.mean())}"
    )
    return [
        Finding(
            "unscored",
            "These look like multiple-choice options, not ratings",
            "On each item one option goes with a good result, whatever its number. Give the key: without"
            " it, the fits and the scores mean nothing.",
            [
                Case("", evidence),
                *[Case("", f"The answers do not tell the key of {some(unsure)}")] * bool(unsure),
            ],
            "one option for each item explains the answers better than their order does.",
            Weight.BLOCKS,
            [proposing(likely)],
            [names],
        )
    ]
