"""What a lesson can ask about the item on the card."""

import numpy as np

from irtcore.ties import first_largest

from ...live.page import Fact
from .advice import Advice
from .summary import Summary

_LISTS = ("findings", "every-item")


def facts_of(summary: Summary, advice: Advice, index: int) -> dict[str, Fact]:
    figures, answers = ["item-figures", *_LISTS], ["its-answers", *_LISTS]
    facts = {
        "mean": Fact("The item's share right, or its mean", advice.means[index], told_by=figures),
        "item-rest": Fact(
            "Its item-rest correlation", advice.item_rest[index], bounds=(-1, 1), told_by=figures
        ),
    }
    if not (options := advice.options.get(summary.items[index])):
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
