"""What the rules have to go on when they check responses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import wraps
from typing import Any, TypeVar

from ..progress import Progress, quietly
from ..scoring.responses import Responses
from .findings import Finding, Tag, blocks

T = TypeVar("T")


class Stage(IntEnum):
    """The steps of an analysis. Each takes for granted that no finding of an earlier one blocks."""

    SCORING = auto()
    """The answers may not be scores yet."""
    COMMON_TRAIT = auto()
    """The items may have nothing in common."""
    STRUCTURE = auto()
    """The codes, the keys, the traits and the links are in question."""
    WITHIN_SCALE = auto()
    """The items make one scale, and no model has been chosen for it."""
    ITEMS = auto()
    """A model has been chosen, and its fit has converged."""
    GROUPS = auto()
    """The groups can be compared on the scale."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """The responses, and what the rules have found in them so far."""

    responses: Responses
    as_one: bool
    """Whether the user wants one scale in spite of several traits."""
    progress: Progress
    scale: str = ""
    """The name of the scale that the responses are to, if the test has several."""
    left_out: Sequence[str] = ()
    """The items that findings have taken out of the responses, since they would bend every fit."""
    whole: "Evidence | None" = None
    """That on the whole test, if these responses are one scale of it."""
    found: list[tuple[Stage, Finding]] = field(default_factory=list)
    cache: dict[object, Any] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        """An analysis can be pickled, but whoever listened to its progress cannot."""
        return vars(self) | {"progress": quietly}

    def reaches(self, stage: Stage) -> bool:
        """Whether no finding of an earlier stage blocks."""
        return not blocks(finding for own, finding in self.found if own < stage)

    def items_with(self, tag: Tag) -> set[str]:
        """The items of the findings so far that have this tag."""
        return {name for _, finding in self.found if tag in finding.tags for name in finding.items}

    @property
    def unexplained(self) -> set[str]:
        """The items whose trouble, if they have any, no finding has yet accounted for."""
        return set(self.responses.items) - self.items_with(Tag.EXPLAINS_ITEMS)


def once(work: Callable[[Evidence], T]) -> Callable[[Evidence], T]:
    """The same function, which works for the first rule that asks, and keeps its result for the rest."""

    @wraps(work)
    def cached(evidence: Evidence) -> T:
        if cached not in evidence.cache:
            evidence.cache[cached] = work(evidence)
        return evidence.cache[cached]

    return cached
