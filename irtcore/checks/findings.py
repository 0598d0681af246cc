"""What a check reports, and how sure it must be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from scipy.special import ndtri

from ..numerals import quoted
from ..ties import falling_order

FALSE_ALARMS = 0.01
"""How often one check may find something in a whole sound test."""
_CASES_IN_TEXT = 8


def critical_z(comparisons: int) -> float:
    """What one of so many z must pass, by Bonferroni's correction."""
    return float(-ndtri(FALSE_ALARMS / max(comparisons, 1)))


def these(count: int) -> str:
    return {1: "it", 2: "both"}.get(count, f"all {count:,}")


class Weight(IntEnum):
    """The worst comes first."""

    BLOCKS = 0
    """Nothing can be said of models or items until it is mended."""
    FAULT = 1
    NOTE = 2


class Case(NamedTuple):
    name: str
    """An item's, or "" for the whole test."""
    evidence: str


def worst_first(rated: Sequence[tuple[float, Case]]) -> list[Case]:
    """From each case's badness. Those that tie keep their order."""
    return [rated[i][1] for i in falling_order([badness for badness, _ in rated])]


class Remedy(NamedTuple):
    """Another way to read the responses."""

    label: str
    change: Mapping[str, Any]
    """What it adds to the keywords of `read_responses`."""
    item: str = ""
    """The case that it belongs to, unless it is for the whole finding."""
    is_a_guess: bool = False
    """Then someone who knows the test should look at it first."""

    def added_to(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The `keywords` that the responses were read with, and the remedy."""
        merged = dict(keywords)
        for name, value in self.change.items():
            old = keywords.get(name)
            if name in ("reverse", "ignore", "missing"):
                old = [old] if isinstance(old, str | int | float) else list(old or ())
                twice = [x for x in value if x in old and name == "reverse"]
                value = [x for x in dict.fromkeys([*old, *value]) if x not in twice]
            elif name == "recode" and old:
                value = {**old, **{item: {**old.get(item, {}), **new} for item, new in value.items()}}
            elif name == "key":
                value = {
                    **(old if isinstance(old, Mapping) else {"": "row"} if old == "row" else {}),
                    **value,
                }
            merged[name] = value
        return merged


@dataclass(frozen=True)
class Finding:
    """Something that needs a look: its `kind`, the `items` that it concerns, and its `text`.

    `cases` holds the evidence, and `remedies` what may be done, the most fitting first.

    >>> finding = Finding("weak", "Weak slope", "It tells little.", [("q1", "a = 0.20")])
    >>> finding.items, finding.text
    (['q1'], 'Weak slope. It tells little. “q1”: a = 0.20.')
    """

    kind: str
    title: str
    meaning: str
    """What is wrong and what to do, in plain words."""
    cases: Sequence[Case]
    """The worst first."""
    rule: str = ""
    weight: Weight = Weight.FAULT
    remedies: Sequence[Remedy] = ()
    sets: Sequence[Sequence[str]] = ()
    """The items that go together: in a scale, a pair or a form. Then there is one case for each set."""

    def __repr__(self) -> str:
        return f"<Finding {self.kind!r}: {self.text}>"

    @property
    def items(self) -> list[str]:
        """The names of all the items that it concerns."""
        names = [name for name, _ in self.cases] + [name for each in self.sets for name in each]
        return list(dict.fromkeys(filter(None, names)))

    @property
    def text(self) -> str:
        """All of it in a few sentences."""
        cases = [
            f"{quoted(name)}: {evidence}." if name else f"{evidence}."
            for name, evidence in self.cases[:_CASES_IN_TEXT]
        ]
        more = len(self.cases) - len(cases)
        return " ".join([f"{self.title}.", self.meaning, *cases, *[f"And {more:,} more."] * (more > 0)])


def blocks(findings: Iterable[Finding]) -> bool:
    return any(each.weight == Weight.BLOCKS for each in findings)


def key_change(key: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """A remedy's change that gives these items these right options. It is empty if there are none."""
    return {"key": {name: "|".join(options) for name, options in key.items()}} if key else {}


def dropping(names: Sequence[str]) -> list[Remedy]:
    """The last resort, so it is offered for one item at a time."""
    return [Remedy("Drop", {"ignore": [name]}, name) for name in names]
