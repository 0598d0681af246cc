"""What was done to some responses, which their DataFrame carries along so that it can be read again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .answer_scales import Recoding
from .stacks import Rule

if TYPE_CHECKING:
    import pandas as pd

_ATTRIBUTE = "irtcore.history"


@dataclass(frozen=True)
class History:
    """What reading did to one item, as `Responses` has it."""

    codes: Sequence[float]
    """The codes of the scale. Any other in its column shows that the table was changed since."""
    turned: float | None
    labels: Mapping[float, str]
    recoding: Recoding
    rule: Rule

    @property
    def is_empty(self) -> bool:
        return self.turned is None and not (self.labels or self.recoding or any(self.rule))


def attach(frame: "pd.DataFrame", histories: Mapping[str, History]) -> None:
    """Put the items' histories into a DataFrame's attributes.

    They are one text, since pandas copies the attributes deeply at every step, and may save them as JSON.
    """
    stored = [
        [name, x.codes, x.turned, [*x.labels.items()], [*x.recoding.items()], x.rule]
        for name, x in histories.items()
        if not x.is_empty
    ]
    if stored:
        frame.attrs[_ATTRIBUTE] = json.dumps(stored, default=float)


def histories_of(frame: "pd.DataFrame") -> dict[str, History]:
    return {
        name: History(codes, turned, dict(labels), dict(recoding), Rule.from_list(rule))
        for name, codes, turned, labels, recoding, rule in json.loads(frame.attrs.get(_ATTRIBUTE, "[]"))
    }
