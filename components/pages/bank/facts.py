"""What a lesson can ask about the open bank."""

from ...live.nodes import held
from ...live.page import Fact
from .figures import Figures


def facts_of(figures: Figures) -> dict[str, Fact]:
    test = figures.after
    return {
        "information": Fact(
            "The information at the cut",
            held(test.value("information")),
            told_by=["information", "error", "error-at-cut"],
        ),
        "error": Fact(
            "The standard error at the cut",
            held(test.value("error")),
            told_by=["error", "error-at-cut", "from-sum-score-*"],
        ),
        "expected": Fact(
            "The expected sum score at the cut",
            held(test.value("expected")),
            told_by=["expected*", "from-sum-score-*"],
        ),
        "reliability": Fact(
            "The reliability", held(test.reliability), bounds=(0, 1), told_by=["reliability"]
        ),
    }
