"""The choice of a model, as the findings withhold or qualify it."""

from collections.abc import Sequence

from ..numerals import some
from . import fits
from .adding_up import TOO_FEW, on_adding_up
from .evidence import Evidence, Stage
from .findings import Finding, Tag
from .model_choice import Verdict
from .rule import Rule


def verdict_on(evidence: Evidence, found: Sequence[tuple[Rule, Finding]]) -> Verdict:
    """The verdict, given each finding with the rule that made it."""
    obstacles = [
        rule.obstacle or x.title[:1].lower() + x.title[1:] for rule, x in found if x.severity == "blocks"
    ]
    if obstacles:
        why = ", and ".join(dict.fromkeys(obstacles))
        return Verdict(None, f"No verdict yet: {why}.", on_sums=f"Not yet: {why}.")
    model, headline, reasons, _ = fits.model_choice(evidence)
    reasons = list(reasons)
    if left_out := evidence.left_out:
        reasons.append(f"This and the reliability leave out {some(left_out)}.")
    faults = [(rule, x) for rule, x in found if x.severity == "fault" and rule.stage < Stage.ITEMS]
    names = [name for rule, x in faults if not (rule.caveat or rule.assumption) for name in x.items]
    if model and names:
        reasons.append(f"This may change once you have dealt with {some(list(dict.fromkeys(names)))}.")
    reasons += [rule.caveat for rule, _ in faults if rule.caveat]
    reasons += [rule.assumption for rule, _ in faults if rule.assumption and model]
    has_parts = bool(evidence.items_with(Tag.SEVERAL_TRAITS))
    on_sums = (
        on_adding_up(fits.reported(evidence), fits.for_slopes(evidence), has_parts=has_parts)
        if model
        else TOO_FEW
    )
    if left_out:
        on_sums = f"Not with every item as it is. Without {some(left_out)}: {on_sums[0].lower()}{on_sums[1:]}"
    return Verdict(model, headline, reasons, on_sums)
