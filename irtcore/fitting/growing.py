"""Grow a bank from new responses: hold what can be held, and say why the other common items are not."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ..errors import InputError
from ..items.item import Item
from ..items.models import MODELS, model_of
from ..progress import Progress
from ..scoring.bank import Bank
from ..scoring.coding import codings_of
from ..scoring.responses import Responses
from .anchoring import common_slope
from .calibration import anchored_fit
from .common_items import ItemsDiffer, names_in_bank, under_names
from .fit import Fit


class Growth(NamedTuple):
    fit: Fit
    model: str
    models: list[str]
    """Those that suit the items that are fitted."""
    in_bank: Mapping[str, str]
    """For each common item, its name in the bank."""
    differing: Mapping[str, str]
    """For each common item that cannot be held, why not."""
    freed: list[str]
    new: list[str]


def _models(responses: Responses, held: Collection[str]) -> list[str]:
    sizes = {len(own) for x, own in zip(responses.items, responses.used_codes, strict=True) if x not in held}
    if max(sizes, default=2) == 2:
        return ["rasch", "2pl", "3pl", "4pl"]
    return ["pcm", "gpcm", "grm", "sequential", *["3pl", "4pl"] * (2 in sizes), "nominal"]


def _model_like(bank: Bank, models: list[str]) -> str:
    """The freest kind among a bank's items, as far as it is one of the `models`."""
    kinds = set(bank.column(model_of, object).tolist())
    if common_slope(bank) and kinds <= {"rasch", "2pl", "pcm", "gpcm"}:
        return models[0]
    return next((x for x in reversed(MODELS) if x in kinds and x in models[1:]), models[1])


def grown(responses: Responses, bank: Bank, freed: Collection[str], model: str, progress: Progress) -> Growth:
    """The fit with the common items held, but for the `freed` ones. By default the `model` is the bank's."""
    in_bank, differing = names_in_bank(responses, bank), dict[str, str]()
    shared = under_names(bank, in_bank)
    backwards = {x for x, coding in zip(shared, codings_of(shared), strict=True) if coding.is_reversed}
    while held := [x for x in in_bank if x not in freed and x not in differing]:
        models = _models(responses, held)
        chosen = model if model in models else _model_like(shared, models)
        own = responses.reversed(backwards - {*held, *responses.turned}) if backwards else responses
        try:
            fit = anchored_fit(own, chosen, under_names(shared, {x: x for x in held}), progress=progress)
        except ItemsDiffer as error:
            differing |= error.reasons
            continue
        let_go, new = [x for x in in_bank if x in freed], [x for x in responses.items if x not in in_bank]
        return Growth(fit, chosen, models, in_bank, differing, let_go, new)
    if differing:
        raise ItemsDiffer(differing)
    raise InputError(
        "At least one common item must keep its values, or nothing ties the new ones to the bank."
    )


def renewed(growth: Growth, bank: Bank) -> dict[str, Item]:
    """The freed items with their new values, under the bank's names and with its labels.

    One is left out if nobody chose one of its categories this time, since it would lose that.
    """
    pairs = ((growth.in_bank[x], growth.fit.bank[x]) for x in growth.freed)
    return {
        name: item.replace(labels=bank[name].labels, lowest_score=bank[name].lowest_score)
        for name, item in pairs
        if isinstance(item, Item)
        and isinstance(bank[name], Item)
        and item.n_categories == bank[name].n_categories
    }
