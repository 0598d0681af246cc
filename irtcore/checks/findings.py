"""What a check reports, and how sure it must be."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from scipy.special import ndtri

from ..numerals import quoted
from ..ties import falling_order

Severity = Literal["blocks", "fault", "note"]
"""While a finding blocks, nothing can be said of models or items."""
SEVERITIES: tuple[Severity, ...] = ("blocks", "fault", "note")
AS_REVERSED = "The item is reversed, so a higher score is a lower answer in the file"
FALSE_ALARMS = 0.01
"""How often one check may find something in a whole sound test."""
_CASES_IN_TEXT = 8


def critical_z(comparisons: int) -> float:
    """What one of so many z must pass, by Bonferroni's correction."""
    return float(-ndtri(FALSE_ALARMS / max(comparisons, 1)))


def these(count: int) -> str:
    return {1: "it", 2: "both"}.get(count, f"all {count:,}")


class Tag(StrEnum):
    """What a finding means for other rules and for the pages, which never ask for its kind or title."""

    NO_TRAIT = "no trait"
    """While it blocks, the fit's θ stands for nothing."""
    SEVERAL_TRAITS = "several traits"
    """The user may take the items as one scale in spite of it."""
    DIRECTION = "direction"
    """Its items only run the other way, so a fit with slopes measures as well in spite of it."""
    EXPLAINS_ITEMS = "explains items"
    """The later rules on single items leave its items alone."""
    KEY = "key"
    """It doubts the key of its items."""
    GUESSING = "guessing"
    """Weak persons guess at its items."""
    FLATTENED = "flattened"
    """Its items look flatter than they are, in a model that gives them no floor of their own."""
    GROUPS = "groups"
    """It is about groups, and says nothing against an item within any one of them."""
    QUOTES_ANSWERS = "quotes answers"
    """Its words may hold an answer that only a few persons gave."""
    FROM_ESTIMATES = "from estimates"
    """On a bank, it gives way to a check of the responses, even if the population has been changed since."""


class Case(NamedTuple):
    name: str
    """The name of an item, or "" for the whole test."""
    evidence: str


def worst_first(rated: Sequence[tuple[float, Case]]) -> list[Case]:
    """The cases in the order of their badness. Those that tie keep their order."""
    return [rated[i][1] for i in falling_order([badness for badness, _ in rated])]


class Remedy(NamedTuple):
    """Another way to read the responses, or a change to a bank."""

    label: str
    change: Mapping[str, Any]
    """What it adds to the keywords of `read_responses`. For a bank, it is an edit with its arguments."""
    item: str = ""
    """The case that it belongs to, unless it is for the whole finding."""
    is_a_guess: bool = False
    """Then someone who knows the test should look at it first."""

    def added_to(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The `keywords` that the responses were read with, and the remedy."""
        merged, sums = dict(keywords), keywords.get("sums") or {}

        def in_the_file(names: Sequence[str]) -> list[str]:
            return [part for x in names for part in sums.get(x, [x])]

        for name, asked in self.change.items():
            old = keywords.get(name)
            value: Any = in_the_file(asked) if name in ("reverse", "ignore", "items") else asked
            if name in ("reverse", "ignore", "missing"):
                old = [old] if isinstance(old, str | int | float) else list(old or ())
                twice = [x for x in value if x in old and name == "reverse"]
                value = [x for x in dict.fromkeys([*old, *value]) if x not in twice]
            elif name == "recode" and old:
                value = {**old, **{item: {**old.get(item, {}), **new} for item, new in value.items()}}
            elif name == "sums" and old:
                taken_in = {x for own in value.values() for x in own if x in old}
                value = {x: in_the_file(own) for x, own in {**old, **value}.items() if x not in taken_in}
            elif name == "key":
                value = {
                    **(old if isinstance(old, Mapping) else {"": "row"} if old == "row" else {}),
                    **value,
                }
            merged[name] = value
        return merged


@dataclass(frozen=True)
class Finding:
    """Something that needs a look: its `kind` and `severity`, the `items` that it concerns, and its `text`.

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
    """The worst comes first."""
    rule: str = ""
    severity: Severity = "fault"
    remedies: Sequence[Remedy] = ()
    sets: Sequence[Sequence[str]] = ()
    """The items that go together: in a scale, a pair or a form. Then there is one case for each set."""
    leaves_out: Sequence[str] = ()
    """The items that would bend every fit, and so are in none."""
    check: str = ""
    """The name of the rule that made it. Several rules may give one `kind`."""
    tags: Sequence[Tag] = ()
    scale: str = ""
    """The name of the scale that it is about, if the test has several."""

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
    return any(each.severity == "blocks" for each in findings)


def key_change(key: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """A remedy's change that gives these items these right options. It is empty if there are none."""
    return {"key": {name: "|".join(options) for name, options in key.items()}} if key else {}


def dropping(names: Sequence[str]) -> list[Remedy]:
    """The remedies that drop these items. That is the last resort, so each drops only one."""
    return [Remedy("Drop", {"ignore": [name]}, name) for name in names]


def summing(sets: Sequence[Sequence[str]]) -> Remedy:
    """The remedy that makes one item of each set, by adding up its items' scores."""
    sums = {f"{own[0]}{' to ' if own[2:] else ' + '}{own[-1]}": list(own) for own in sets}
    return Remedy("Sum each into one item" if sets[1:] else "Sum them into one item", {"sums": sums})


def noting_reversal(cases: Iterable[Case], reversed_items: Collection[str]) -> list[Case]:
    """The cases of a finding that speaks of higher and lower scores, with a remark on each reversed item."""
    return [Case(name, text + f". {AS_REVERSED}" * (name in reversed_items)) for name, text in cases]
