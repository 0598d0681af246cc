"""Neutral names in place of the answers that could single a person out, such as a write-in."""

import re
from collections.abc import Iterable, Sequence

from irtcore import Bank
from irtcore.columns import meaning
from irtcore.files.responses.guesses import NO_OPINION
from irtcore.items.curves import codes_of
from irtcore.numerals import JOINER, as_number, quoted
from irtcore.texts import is_missing

POOLED = "rare"
"""The name of all the masked options of an item together."""
_MASK = "rare answer"
_STOCK_WORDS = (
    "(dis)?agree|(dis|un)?(satisfied|likely|important|true|sure|decided)|strongly|completely|totally|very"
    "|extremely|slightly|somewhat|mostly|moderately|quite|almost|neither|nor|neutral|never|rarely|seldom"
    "|sometimes|often|usually|always|poor|fair|good|excellent|bad|low|high|little|lot|much|a|at|all|not|no|yes"
    "|false|right|wrong|(in)?correct|none|other|answer|blank|empty|missing|skipped|omitted|absent"
)
_SAYS_NOTHING = re.compile(rf".|(({_STOCK_WORDS})\b ?)+|-?9*[6-9]|-[1-9]|7+|8+")
"""One letter, the words of any rating scale, and the usual codes for no answer."""


def is_masked(label: str) -> bool:
    return _MASK in label


class Masks:
    """The masks of one analysis's rare answers, numbered in the order in which they are first needed."""

    def __init__(self, rare: Iterable[str], codes: Sequence[float], key: Iterable[str]) -> None:
        """`rare` has the meanings of the answers that few gave. The `key` is the test's, and no one's own."""
        self._rare = set(rare) - set(map(meaning, key))
        scale = [code for code in codes if meaning(str(code)) not in self._rare] or [0]
        self._near_the_scale = 2 * min(scale) - max(scale), 2 * max(scale) - min(scale)
        self.given: dict[str, str] = {}
        """The masks so far, by the meaning of what they hide."""

    def tells(self, answer: str) -> bool:
        """Whether it is rare, and also more than a point of the scale that happened to be unpopular."""
        if (said := meaning(answer)) not in self._rare:
            return False
        (low, high), code = self._near_the_scale, as_number(said)
        is_stock = is_missing(said) or _SAYS_NOTHING.fullmatch(said) or NO_OPINION.fullmatch(said)
        return not is_stock and (code is None or not low <= code <= high)

    def mask(self, answer: str) -> str:
        if not self.tells(answer):
            return answer
        return self.given.setdefault(meaning(answer), f"{_MASK} {len(self.given) + 1}")

    def cover_all(self) -> None:
        """Give every answer that tells its mask."""
        for answer in sorted(self._rare):
            self.mask(answer)

    def _labels(self, labels: Sequence[str]) -> list[str]:
        """The labels with masks, also on each answer of a joined category."""
        whole = map(self.mask, labels)
        return [JOINER.join(map(self.mask, label.split(JOINER))) for label in whole]

    def in_options(self, bank: Bank) -> Bank:
        """The bank with all its rare labels masked, for a bank that is only drawn."""
        labels = {name: self._labels(own) for name, own in bank.labels.items()}
        return Bank.from_stacks(bank.names, bank.stacks, labels, bank.population)

    def in_bank(self, bank: Bank) -> Bank:
        """The bank with masked labels. It reads all other answers as before, and asks about a masked one."""
        labels, rules = dict[str, Sequence[str]](bank.labels), {}
        for name, own in bank.labels.items():
            masked = self._labels(own)
            if masked != list(own) and _keeps_codes(own, masked, bank[name].lowest_score):
                labels[name] = masked
        for name, rule in bank.rules.items():
            rules[name] = rule._replace(missing=tuple(x for x in rule.missing if self.mask(x) == x))
        return Bank.from_stacks(bank.names, bank.stacks, labels, bank.population, rules)

    def in_text(self, text: str) -> str:
        """The text without the answers that have been given a mask, whether they are whole or shortened."""
        spelt = {x: mask for said, mask in self.given.items() for x in (said, quoted(said)[1:-1])}
        if not (present := sorted((x for x in spelt if x in text.casefold()), key=len, reverse=True)):
            return text
        pattern = rf"(?<![\w.])({'|'.join(map(re.escape, present))})(?!\w|[.,]\d)"
        return re.sub(pattern, lambda found: spelt.get(found[0].casefold(), _MASK), text, flags=re.IGNORECASE)


def _keeps_codes(labels: Sequence[str], masked: Sequence[str], lowest: int) -> bool:
    """Whether masks leave the codes as they were. Beside a word, a bank would misread 1, 2, 4, 5."""
    before, after = (codes_of(own, lowest, len(own)) for own in (labels, masked))
    return all(x == y or is_masked(label) for x, y, label in zip(before, after, masked, strict=True))
