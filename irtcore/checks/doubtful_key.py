"""Items whose answers fit another option better than they fit the key."""

from collections.abc import Iterator

from ..numerals import number
from ..scoring.rare_answers import FEWEST_TO_SHOW
from .evidence import Evidence, Stage
from .findings import Case, Finding, Remedy, Tag, key_change, worst_first
from .key_standing import MOST_PERSONS, ODDS_PER_ITEM, KeyStanding, key_standings, keyed_with
from .options import ATTRACTS, rivals
from .rule import Rule


def _case(doubt: KeyStanding) -> Case:
    (of_key, of_rival), (key_mean, rival_mean) = doubt.counts, doubt.rest_means
    text = f"{of_rival:,} chose {doubt.rival}, and {f'{of_key:,}' if of_key else 'nobody'} the key"
    text += f" {' or '.join(doubt.key)}"
    if min(doubt.counts) >= FEWEST_TO_SHOW:
        text += (
            f". Those who chose {doubt.rival} did better on the other items:"
            f" {number(rival_mean, 1)} against {number(key_mean, 1)}"
        )
    return Case(doubt.item, text)


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    chosen = evidence.responses.chosen
    doubts = [x for x in key_standings(evidence.responses) if x.standing == "doubtful"]
    # The worst version of an item stands for it. Once that is mended, the next one shows.
    by_item = {x.item: x for x in sorted(doubts, key=lambda x: x.log_odds)}
    beaten = [
        x
        for x in rivals(evidence)
        if x.beats_the_key and (x.case.name not in by_item or by_item[x.case.name].rival != x.option)
    ]
    by_item = {name: x for name, x in by_item.items() if all(y.case.name != name for y in beaten)}
    better = {x.item: x.rival for x in by_item.values()} | {x.case.name: x.option for x in beaten}
    yield Finding(
        "miskeyed",
        "Check the key",
        "The answers point to another option than the key. Read the item: the key may be wrong,"
        " two answers may be right, or many may share one mistake.",
        worst_first(
            [*((x.log_odds, _case(x)) for x in by_item.values()), *((x.correlation, x.case) for x in beaten)]
        ),
        f"nobody chose the key; or a wrong option correlates above {ATTRACTS} with the rest score, and has"
        f" the higher mean; or, among up to {MOST_PERSONS} persons, the answers fit that option far better"
        f" than the key, by a Bayes factor of {ODDS_PER_ITEM} for each item of the test.",
        remedies=[
            Remedy(label, key_change({name: key}), name)
            for name, option in better.items()
            for label, key in [
                (f"Key {option}", keyed_with(chosen[name].key, option)),
                ("Accept both", [*chosen[name].key, option]),
            ]
        ],
    )


RULE = Rule(
    "doubtful-key",
    Stage.STRUCTURE,
    _on_responses,
    tags=[Tag.KEY, Tag.EXPLAINS_ITEMS],
    runs_when_blocked=True,
    urgency=2,
)
