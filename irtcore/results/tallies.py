"""The results that need no model, which a whole test and each of its scales both have."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress

from ..checks.findings import Finding, blocks
from ..checks.model_choice import Verdict
from ..fitting.fit import NEARLY_COMPLETE
from ..scoring.responses import Responses
from ..stats.classical import Classical, classical
from .storing import Result, stored


class Tallies(Result):
    """Some items' counts and classical results, with the findings and the verdict on them."""

    findings: list[Finding]
    """The worst comes first."""
    verdict: Verdict
    """A `headline` and its `reasons`, in words."""

    def __init__(self, responses: Responses, findings: list[Finding], verdict: Verdict) -> None:
        self.responses, self.findings, self.verdict = responses, findings, verdict

    @property
    def best(self) -> str | None:
        """The name of the model to use, or None while no verdict can be given."""
        return self.verdict.model

    @property
    def is_blocked(self) -> bool:
        """Whether a finding must be dealt with before models or items can be judged."""
        return blocks(self.findings)

    def about(self, item: str) -> list[Finding]:
        """The findings that single an `item` out.

        >>> found.about("q1")
        []
        """
        return [x for x in self.findings if item in x.items and any(case.name for case in x.cases)]

    @stored
    def names(self) -> list[str]:
        """The items, in the order of the test."""
        return list(self.responses.items)

    @stored
    def n_persons(self) -> int:
        """How many persons gave an answer."""
        return int(self.responses.answered.sum())

    @stored
    def codes(self) -> list[float]:
        """The codes in use, in ascending order."""
        return list(self.responses.codes)

    @stored
    def counts(self) -> list[list[int]]:
        """How often each item got each code."""
        return self.responses.counts.tolist()

    @stored
    def turned(self) -> Mapping[str, float]:
        """For each reversed item, the sum of any code and the one that was written for it."""
        return self.responses.turned

    @stored
    def key(self) -> Mapping[str, Sequence[str]]:
        """The right options of the items that were scored by a key."""
        return {name: chosen.key for name, chosen in self.responses.chosen.items()}

    @stored
    def classical(self) -> Classical:
        """What `stats.classical` gives for the real marks."""
        return classical(self.responses.unbanded)

    @cached_property
    def counts_of(self) -> dict[str, list[int]]:
        """The rows of `counts` by item."""
        return dict(zip(self.names, self.counts, strict=True))

    def _classical_column(self, title: str) -> dict[str, float]:
        """A column of the classical table, by item."""
        return dict(zip(self.names, self.classical.item_columns[title].tolist(), strict=True))

    @cached_property
    def means(self) -> dict[str, float]:
        """Each item's mean mark, or its share right if it is either right or wrong."""
        return self._classical_column("mean") | {
            name: own[self.codes.index(1)] / sum(own)
            for name, own in self.counts_of.items()
            if self.is_right_or_wrong(name)
        }

    @property
    def is_partial(self) -> bool:
        """Whether so many answers are missing that figures for the whole test do not suit these persons."""
        return sum(map(sum, self.counts)) < NEARLY_COMPLETE * self.n_persons * len(self.names)

    def used_codes(self, item: str) -> list[float]:
        """The codes that an `item` got.

        >>> found.used_codes("q1")
        [0, 1]
        """
        return list(compress(self.codes, self.counts_of[item]))

    def is_right_or_wrong(self, item: str) -> bool:
        """Whether an `item` got the codes 0 and 1, and no other.

        >>> found.is_right_or_wrong("q1")
        True
        """
        return self.used_codes(item) == [0, 1]
