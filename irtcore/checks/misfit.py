"""Items whose scores do not follow any curve of the model."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..stats.banded_item_fit import BandedItemFit
from ..ties import falling_order
from . import fits
from .evidence import Evidence, Stage
from .findings import FALSE_ALARMS, Case, Finding, Tag, dropping
from .flat_items import flat_cases
from .item_evidence import item_fits
from .rule import Rule

MISFIT = 0.1
"""The gap that counts, in standard deviations of the item: about 0.05 in the chance of a right answer."""


def is_off_its_curve(found: BandedItemFit) -> Array:
    return (found.p < FALSE_ALARMS / len(found.p)) & (found.gap > MISFIT)


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    under, names = item_fits(evidence), fits.reported(evidence).bank.names
    chosen, own = under[fits.reported(evidence)], under[fits.for_own_curves(evidence)]
    # A steep or flat item is no misfit, so an item must also misfit with parameters of its own.
    is_misfit, gaps = is_off_its_curve(chosen) & is_off_its_curve(own), np.maximum(chosen.gap, own.gap)
    # A curve that rises and falls again looks flat. That singles it out, so its p counts alone.
    flat = [case.name for case in flat_cases(evidence)]
    is_misfit |= np.isin(names, flat) & (own.p < FALSE_ALARMS) & (gaps > MISFIT)
    is_misfit &= np.isin(names, list(evidence.unexplained))
    places = [i for i in falling_order(gaps).tolist() if is_misfit[i]]
    yield Finding(
        "misfit",
        "Does not follow its curve",
        "At some levels of θ, persons score clearly higher or lower than any curve of this kind allows."
        " See where on its card, and ask what misleads those persons.",
        [Case(names[i], f"off by {gaps[i]:.2f} of the SD of its scores") for i in places],
        f"observed and predicted scores lie over {MISFIT} of that SD apart on average, even with a slope"
        " of its own.",
        remedies=dropping([names[i] for i in places]),
    )


RULE = Rule("misfit", Stage.ITEMS, _on_responses, tags=[Tag.EXPLAINS_ITEMS])
