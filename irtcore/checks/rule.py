"""What a rule consists of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from .bank_evidence import BankEvidence
from .evidence import Evidence, Stage
from .findings import Finding, Tag


def _nothing(evidence: object) -> Iterable[Finding]:
    return ()


@dataclass(frozen=True)
class Rule:
    """One check, which gives findings on responses, on a bank, or on both. One without cases is dropped."""

    name: str
    """Its findings have this as their `check`."""
    stage: Stage
    on_responses: Callable[[Evidence], Iterable[Finding]] = _nothing
    on_bank: Callable[[BankEvidence], Iterable[Finding]] = _nothing
    tags: Sequence[Tag] = ()
    runs_when_blocked: bool = False
    urgency: int = 0
    """Among findings of one severity, the more urgent come first."""
    obstacle: str = ""
    """Why there is no verdict while its finding blocks. Without this, the finding's title is given."""
    caveat: str = ""
    """What the verdict says of its fault, in place of listing the items."""
    assumption: str = ""
    """The same, for a fault that only matters once a model is chosen."""

    def findings(self, evidence: Evidence | BankEvidence) -> list[Finding]:
        found = self.on_responses(evidence) if isinstance(evidence, Evidence) else self.on_bank(evidence)
        return [replace(each, check=self.name, tags=self.tags) for each in found if each.cases]
