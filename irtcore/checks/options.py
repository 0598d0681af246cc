"""Who chose each option of a multiple-choice item, and which wrong options the able prefer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..numerals import number
from ..scoring.rare_answers import FEWEST_TO_SHOW
from ..scoring.responses import Chosen
from ..stats.item_rest import ByLevel
from ..ties import exceeds, first_largest
from .directions import rest_scores
from .evidence import Evidence, once
from .findings import Case, critical_z
from .key_standing import version_of

RARE_OPTION = 0.02
ATTRACTS = 0.1
"""The point-biserial correlation from which a wrong option counts as a choice of the able."""


class Options(NamedTuple):
    """One item's options, in order."""

    names: list[str]
    counts: list[int]
    rest_means: list[float]
    """The mean rest score of those who chose each."""
    correlations: list[float]
    """The correlation of choosing each with the rest score."""
    remarks: list[str]
    """Each is "key", "attracts the able", "hardly chosen" or ""."""


def _options(chosen: Chosen, rest: Array, offered: list[str], comparisons: int) -> Options:
    names = list(dict.fromkeys([*chosen.options, *chosen.key, *offered]))
    found = ByLevel.of(chosen.picks, len(names), rest)
    total, r = found.counts.sum(), found.point_biserials
    attracts = (r > ATTRACTS) & (r * np.sqrt(total) > critical_z(comparisons))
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


@once
def options_of(evidence: Evidence) -> dict[str, Options]:
    """The options of each item that was scored by a key. One that nearly all items have counts as offered."""
    responses, rests = evidence.responses, rest_scores(evidence)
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


class Rival(NamedTuple):
    """The wrong option of an item that the ablest persons chose."""

    option: str
    beats_the_key: bool
    correlation: float
    case: Case


def rivals(evidence: Evidence) -> Iterator[Rival]:
    """One rival for each item that has a wrong option which attracts the able."""
    for name, own in options_of(evidence).items():
        remarks, counts, means = np.array(own.remarks), np.array(own.counts), np.nan_to_num(own.rest_means)
        is_key, attracts = remarks == "key", remarks == "attracts the able"
        if not attracts.any():
            continue
        rival = int(first_largest(np.where(attracts, means, -np.inf)))
        is_key &= [version_of(x) == version_of(own.names[rival]) for x in own.names]
        key = np.array(own.names)[is_key].tolist()
        option, right = own.names[rival], counts[is_key].sum()
        key_mean = counts[is_key] @ means[is_key] / right if right else -np.inf
        detail = (
            f"option {option} drew {counts[rival]:,} persons with a mean rest score of"
            f" {number(means[rival], 1)},"
            f" and the key {' or '.join(key)} drew "
        ) + (f"{right:,} with {number(key_mean, 1)}" if right >= FEWEST_TO_SHOW else f"{right or 'nobody'}")
        beats_the_key = bool(exceeds(means[rival], key_mean))
        yield Rival(option, beats_the_key, own.correlations[rival], Case(name, detail))
