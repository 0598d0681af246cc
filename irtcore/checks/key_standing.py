"""Whether the answers of a class speak for each key, speak against it, or cannot tell."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array
from ..scoring.rare_answers import FEWEST_TO_SHOW
from ..scoring.responses import NO_ANSWER, Chosen, Responses
from ..stats.item_rest import ByLevel, Rests
from ..stats.key_odds import key_log_odds
from ..ties import exceeds, first_largest

MOST_PERSONS = 300
"""Among more, a rival's correlation with the rest score tells enough, and assumes less."""
ODDS_PER_ITEM = 1.5
"""A rival must fit better than the key by this times the number of items, since each is a chance to err."""
_LEAST_ODDS = 15
_ODDS_TO_HOLD = 20
_VERSION = re.compile(r" \(version [^()]*\)$")
Standing = Literal["holds", "open", "doubtful"]


class KeyStanding(NamedTuple):
    """One key against its strongest rival. A test in several versions has one for each version of an item."""

    item: str
    key: list[str]
    rival: str
    counts: tuple[int, int]
    """How many chose the key, and how many the rival."""
    rest_means: tuple[float, float]
    log_odds: float
    """The log odds in favour of the rival."""
    standing: Standing


def version_of(option: str) -> str:
    """The end of an option's name that says which version of the test offered it, if any."""
    return found[0] if (found := _VERSION.search(option)) else ""


def keyed_with(key: Sequence[str], option: str) -> list[str]:
    """The key in which this option alone is right. Other versions of the test keep theirs."""
    return [*(x for x in key if version_of(x) != version_of(option)), option]


class _Contest(NamedTuple):
    item: str
    key: list[str]
    rivals: list[str]
    picks: Array
    """0 for any right option, and then the rivals."""
    rests: Array


def _contests(item: str, chosen: Chosen, rests: Array) -> Iterator[_Contest]:
    for version in dict.fromkeys(map(version_of, chosen.key)):
        key = [x for x in chosen.key if version_of(x) == version]
        rivals = [x for x in chosen.options if version_of(x) == version and x not in key]
        places = dict.fromkeys(key, 0) | {x: place for place, x in enumerate(rivals, 1)}
        picks = np.array([*(places.get(x, NO_ANSWER) for x in chosen.options), NO_ANSWER])[chosen.picks]
        yield _Contest(item, key, rivals, picks, rests)


def _standing(contest: _Contest, log_odds: Array, needed: float) -> KeyStanding:
    if not contest.rivals:
        right = int((contest.picks == 0).sum())
        standing: Standing = "holds" if right >= FEWEST_TO_SHOW else "open"
        return KeyStanding(contest.item, contest.key, "", (right, 0), (np.nan, np.nan), -np.inf, standing)
    size = len(contest.rivals) + 1
    counts = np.bincount(contest.picks[contest.picks > NO_ANSWER], minlength=size)
    means = ByLevel.of(contest.picks, size, contest.rests).means
    rival = 1 + int(first_largest((log_odds if counts.sum() <= MOST_PERSONS else counts)[1:size]))
    # The mean of a few who chose the key is mostly chance.
    did_better = counts[0] < FEWEST_TO_SHOW or exceeds(means[rival], means[0])
    is_beaten = did_better and exceeds(log_odds[rival], needed)
    is_unchosen = not counts[0] and counts.sum() >= FEWEST_TO_SHOW
    holds = exceeds(-log_odds[rival], math.log(_ODDS_TO_HOLD))
    return KeyStanding(
        contest.item,
        contest.key,
        contest.rivals[rival - 1],
        (int(counts[0]), int(counts[rival])),
        (float(means[0]), float(means[rival])),
        float(log_odds[rival]),
        "doubtful" if is_beaten or is_unchosen else "holds" if holds else "open",
    )


def key_standings(responses: Responses) -> list[KeyStanding]:
    """The standing of each key that at most `MOST_PERSONS` were asked about, or that nobody chose."""
    names = [
        name
        for name, own in responses.chosen.items()
        if (own.picks > NO_ANSWER).sum() <= MOST_PERSONS or set(own.key).isdisjoint(own.options)
    ]
    if not names:
        return []
    rests, place = Rests(responses), {name: i for i, name in enumerate(responses.items)}
    contests = [
        x for name in names for x in _contests(name, responses.chosen[name], rests.without(place.get(name)))
    ]
    # An option that nobody chose was offered all the same, if most items have that many.
    usual = max(2, int(np.median([len(x.rivals) for x in contests])) + 1)
    odds = key_log_odds([(x.picks, x.rests, max(len(x.rivals) + 1, usual)) for x in contests])
    needed = math.log(max(ODDS_PER_ITEM * len(contests), _LEAST_ODDS))
    return [_standing(contest, own, needed) for contest, own in zip(contests, odds, strict=True)]
