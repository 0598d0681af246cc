"""How each item works in each group, and what that does at a cut. It holds no person's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, finite_array
from ..errors import InputError
from ..fitting.booklets import FEWEST_PERSONS
from ..markup import html_table
from ..numerals import quoted, some
from ..scoring.bank import Bank
from ..scoring.decisions import wrong_decisions
from ..stats.dif_gaps import GroupCurves
from ..ties import falling_order, first_largest

if TYPE_CHECKING:
    import pandas as pd

TOO_FEW_TO_NAME = f"too small, with fewer than {FEWEST_PERSONS} persons"
UNEVEN = -1
"""It stands for the boundary of an item that differs at several."""


class Group(NamedTuple):
    name: str
    persons: int
    mean: float
    sd: float


class Differences(NamedTuple):
    """How each group (rows) differs from the others on each item; NaN or False where it was not tested."""

    signed: Array
    """What the group's persons gain by its own curve, in score points and on average."""
    unsigned: Array
    """The same with gains and losses both counted."""
    p: Array
    is_named: Array
    is_open: Array
    """Not named, yet the answers do not rule out a large shift."""
    crossing: Array
    """The θ at which the curves clearly cross, or else NaN."""
    gains_above: Array
    """Whether the group does better above that θ."""
    boundary: Array
    """The one that differs, from 1; 0 if none stands out, and `UNEVEN` if several do."""


class Shifts(NamedTuple):
    """How much easier each item is for a group than the median item is. That needs no anchor."""

    items: Sequence[str]
    """The one on which the group gains most comes first."""
    sizes: Array
    errors: Array
    """Both are in standard deviations of θ."""

    @classmethod
    def ranked(cls, items: Sequence[str], sizes: Array, errors: Array) -> "Shifts":
        order = falling_order(sizes)
        return cls([items[i] for i in order], sizes[order] - np.median(sizes), errors[order])


class AtTheCut(NamedTuple):
    """What the items that were named for a group do to it. Each has the shape of the cut."""

    points: Array
    """What a person whose θ is the cut gains on the whole test."""
    pass_mark: Array
    """The sum that is expected at the cut."""
    passing: Array
    passing_if_fair: Array
    """The share of the group that would reach the mark if those items worked as they do for the others."""


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison:
    """The DIF analysis: the groups' `populations`, the `items`, and what happens `at_the_cut`."""

    title: str
    """The title of the column that held the groups."""
    bank: Bank
    """The test, for all groups together. θ is on its scale."""
    problem: str = ""
    """Why no groups could be compared, or "" if some were."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """For each group that gets no verdict, the reason."""
    groups: Sequence[Group] = ()
    curves: Sequence[GroupCurves] = ()
    """There is one for each item."""
    band_theta: Array = field(default_factory=lambda: np.empty((0, 0)))
    differences: Differences = field(default_factory=lambda: Differences(*np.empty((8, 0, 0), bool)))
    reaching: Sequence[Array] = ()
    """For each group, the share that reaches each sum: as it is, and if fair. Empty if no item is named."""
    shifts: Mapping[str, Shifts] = field(default_factory=dict)
    """For each group without an anchor."""
    unnamed: int = 0
    """How many more groups get no verdict, which are so small that their names could single a person out."""

    def __repr__(self) -> str:
        return f"<Groups by {quoted(self.title)}: {self.problem or some(self.names)}>"

    def _repr_html_(self) -> str:
        notes = [self.problem, *self.anonymous.without_a_verdict]
        return html_table(f"Groups by {self.title}", Group._fields, self.groups, len(self.groups), notes)

    @property
    def anonymous(self) -> "GroupComparison":
        """A copy to pass on, in which the smallest groups are only counted."""
        named = {name: reason for name, reason in self.left_out.items() if reason != TOO_FEW_TO_NAME}
        return replace(self, left_out=named, unnamed=self.unnamed + len(self.left_out) - len(named))

    @property
    def without_a_verdict(self) -> list[str]:
        """The groups that were left out and why, in a sentence for each reason."""
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(name)
        texts = [f"No verdict on {some(names)}: {reason}." for reason, names in by_reason.items()]
        small = f"{self.unnamed:,} group{'s' * (self.unnamed > 1)} of fewer than {FEWEST_PERSONS} persons"
        return texts + [f"No verdict on {small}. Groups so small are not named."] * bool(self.unnamed)

    @cached_property
    def names(self) -> list[str]:
        return [group.name for group in self.groups]

    def others_of(self, group: int, item: int) -> str:
        """What a group is held against on an item, in words."""
        others = [k for k in np.flatnonzero(self.curves[item].answers).tolist() if k != group]
        return self.names[others[0]] if len(others) == 1 else "the others"

    def favoured(self, group: int, item: int) -> str:
        """Who does better on an item at equal θ, over the persons of the `group`."""
        return self.names[group] if self.differences.signed[group, item] > 0 else self.others_of(group, item)

    @cached_property
    def worst(self) -> Array:
        """For each item, the group that differs the most; first among those named, then among the open."""
        found = self.differences
        sizes = np.nan_to_num(found.unsigned, nan=-1)
        return first_largest(sizes + (2 * found.is_named + found.is_open) * (sizes.max() + 1), 0)

    @cached_property
    def populations(self) -> "pd.DataFrame":
        """Each group's `persons`, and the `mean` and `sd` of its θ by the anchor."""
        import pandas as pd

        return pd.DataFrame(self.groups, columns=Group._fields).set_index("name").rename_axis("group")

    @cached_property
    def by_group(self) -> "pd.DataFrame":
        """A row for each item and each group that was held against the others on it."""
        import pandas as pd

        found, (items, groups) = self.differences, np.nonzero(~np.isnan(self.differences.p.T))
        pairs = list(zip(groups.tolist(), items.tolist(), strict=True))
        columns = {
            "item": [self.bank.names[i] for _, i in pairs],
            "group": [self.groups[g].name for g, _ in pairs],
            "dif": found.is_named[groups, items],
            "undecided": found.is_open[groups, items],
            **{name: getattr(found, name)[groups, items] for name in ("signed", "unsigned", "p")},
            "favours": [self.favoured(g, i) for g, i in pairs],
            **{name: getattr(found, name)[groups, items] for name in ("crossing", "boundary")},
            "in_anchor": [self.curves[i].in_anchor[g] for g, i in pairs],
        }
        return pd.DataFrame(columns).set_index(["item", "group"])

    @cached_property
    def items(self) -> "pd.DataFrame":
        """For each item that was compared, the row of `by_group` that differs the most."""
        worst: list[int] = self.worst.tolist() if self.groups else []
        pairs = [(item, self.names[g]) for item, g in zip(self.bank.names, worst, strict=False)]
        return self.by_group.loc[[x for x in pairs if x in self.by_group.index]].reset_index("group")

    def gain(self, group: int, theta: Array) -> Array:
        """What a person of a group gains on the whole test by the items that were named for it."""
        total = np.zeros(theta.size)
        for i in np.flatnonzero(self.differences.is_named[group]).tolist():
            own = self.curves[i].items.expected(theta.ravel())
            total += (own - self.curves[i].of_the_others(own))[group]
        return total.reshape(theta.shape)

    def at_the_cut(self, group: str, cut: ArrayLike) -> AtTheCut:
        """What DIF does to a `group` at a cut. The shares are NaN if no item was named for it."""
        if group not in self.names:
            raise InputError(
                self.problem or f"{quoted(group)} was not compared. Choose from {some(self.names)}."
            )
        cut, place = finite_array("cut", cut), self.names.index(group)
        mark, reaching = wrong_decisions(self.bank, cut).pass_mark, self.reaching[place]
        reaching = reaching if reaching.size else np.full((2, 1), np.nan)
        shares = reaching.take(mark - self.bank.score_range[0], axis=1, mode="clip")
        return AtTheCut(self.gain(place, cut), mark, *shares)
