"""What the rules have to go on when they check parameters: a bank, or a fit with its standard errors."""

import sys
from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..fitting.fit import Fit
from ..items.features import never_likeliest
from ..items.item import Item
from ..items.models import ModelItem
from ..scoring.bank import Bank
from ..scoring.cache import cached_column
from ..stats.item_parameters import ItemParameters
from ..ties import falling_order
from .findings import Case, critical_z


def _hidden_in(items: ModelItem) -> Array | str:
    if not isinstance(items, Item) or items.n_categories < 3:
        return ""
    never = never_likeliest(items)
    hidden = np.full(len(never), "", object)
    for row in np.flatnonzero(never.any(axis=-1)).tolist():
        scores = [str(items.lowest_score + k) for k, on in enumerate(never[row].tolist()) if on]
        hidden[row] = sys.intern(f"{'categories' if scores[1:] else 'category'} {', '.join(scores)}")
    return hidden


class BankEvidence(ItemParameters):
    """A bank's parameters, which are taken as given."""

    def __init__(self, bank: Bank, checked: Collection[str] = ()) -> None:
        """The `checked` items were checked against responses, which overrules their estimates."""
        super().__init__(bank)
        self.checked = checked

    @cached_property
    def hidden_categories(self) -> Array:
        """For each item, the categories that are never the most likely, in words. It is empty for most."""
        return cached_column(self.bank, _hidden_in, object)

    def cases(self, is_found: Array, badness: Array, detail: Callable[[int], str]) -> list[Case]:
        """A case for each item that is found, the worst first."""
        places = np.flatnonzero(is_found)
        return [Case(self.bank.names[i], detail(i)) for i in places[falling_order(badness[places])].tolist()]


class FitEvidence(BankEvidence):
    """A fit's parameters, which count against an item only where chance cannot explain them."""

    def __init__(self, fit: Fit) -> None:
        super().__init__(fit.scored_bank)
        self.fit, self.z = fit, critical_z(len(fit.bank))

    @cached_property
    def errors(self) -> dict[str, Array]:
        """The columns of standard errors, which are worked out only if an item needs them."""
        return self.fit.columns(standard_errors=True)

    def item(self, i: int) -> Item:
        item = self.bank[self.bank.names[i]]
        assert isinstance(item, Item)
        return item

    def rows(self, i: int) -> slice:
        """The rows that an item's categories have in the fit's tables."""
        return slice(*self.fit.grid.data.starts[i : i + 2])

    def confirmed(
        self, is_found: Array, items: Collection[str], is_significant: Callable[[int], bool]
    ) -> Array:
        """Which of the items that were found are among `items`, and also pass a test of significance."""
        is_sure = np.zeros(len(is_found), bool)
        for i in np.flatnonzero(is_found & self.fit.converged).tolist():
            is_sure[i] = self.bank.names[i] in items and is_significant(i)
        return is_sure
