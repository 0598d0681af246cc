"""What a lesson can ask about the item on the card."""

import numpy as np

from irtcore.results.scale import Scale
from irtcore.ties import first_largest

from ...live.page import Fact

_LISTS = ("findings", "every-item")


def facts_of(scale: Scale, name: str) -> dict[str, Fact]:
    figures, answers = ["item-figures", *_LISTS], ["its-answers", *_LISTS]
    facts = {
        "mean": Fact("The item's share right, or its mean", scale.means[name], told_by=figures),
        "item-rest": Fact(
            "Its item-rest correlation", scale.item_rest[name], bounds=(-1, 1), told_by=figures
        ),
    }
    if not (options := scale.options.get(name)):
        return facts
    best = int(first_largest(options.rest_means))
    holds = "yes" if options.remarks[best] == "key" else "no"
    return facts | {
        "best": Fact(
            "The option with the highest mean rest score", options.names[best], options.names, told_by=answers
        ),
        "key-holds": Fact("Whether those who chose the key did best", holds, ("yes", "no"), told_by=answers),
        "rarest": Fact(
            "The option that fewest chose",
            options.names[np.argmin(options.counts)],
            options.names,
            told_by=answers,
        ),
    }
