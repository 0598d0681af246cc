"""Items that look flat because weak persons guess at them."""

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter

from ..fitting.fit import Fit
from ..numerals import number
from . import fits
from .evidence import Evidence, Stage
from .findings import Case, Finding, Tag, dropping
from .flat_items import NO_CORRELATION, SOUND_SLOPE, correlates_less, flat_cases, has_slopes
from .floors import floors
from .rule import Rule


def _hard_items(names: Sequence[str], sloped: Fit, flexible: Fit) -> Finding:
    rows = zip(*itemgetter("a", "b", "c")(flexible.columns()), sloped.columns()["a"], strict=True)
    of_item = dict(zip(flexible.bank, rows, strict=True))
    cases = [
        Case(
            name,
            f"a = {number(flat)} if guessing is ignored, but {number(a)} with a c of its own ({number(c)})",
        )
        for name in names
        for a, b, c, flat in [of_item[name]]
        if a > 0.8 * SOUND_SLOPE and b > -0.5 and a > 1.25 * flat
    ]
    return Finding(
        "guessing",
        "Guessed at",
        "Weak persons guess at these items, so they look flatter than they are in any model that ignores"
        " guessing. They tell the able apart, so keep them.",
        cases,
        "the item is flat or misfits under the 2PL, and rises well from its floor under the 3PL.",
        "note",
    )


def _blind_guesses(names: Sequence[str], item_rest: Mapping[str, float]) -> Finding:
    return Finding(
        "guessing",
        "Nearly everyone guesses",
        "Only the very best do better than a guess, so for the others the item adds only luck to the marks."
        " Check its key. Then make it easier, unless the test is meant to pick out the very best.",
        [Case(name, f"correlates {number(item_rest[name])} with the other items") for name in names],
        f"the item rises from a floor under the 3PL, but so late that it correlates below {NO_CORRELATION}"
        " with the rest score.",
        remedies=dropping(names),
    )


def _on_responses(evidence: Evidence) -> Iterator[Finding]:
    if has_slopes(evidence):
        found, sloped = floors(evidence), fits.for_slopes(evidence)
        seeming = {case.name for case in flat_cases(evidence)}.union(found.beyond_doubt)
        hard = seeming.intersection(found.shown, evidence.unexplained)
        r = dict(zip(sloped.bank, correlates_less(sloped.responses)[0], strict=True))
        flat = [case.name for case in flat_cases(evidence) if case.name in found.guessed]
        blind = [name for name in flat if r[name] < NO_CORRELATION]
        yield _blind_guesses(blind, r)
        if names := [name for name in sloped.bank if name in hard and name not in blind]:
            yield _hard_items(names, sloped, fits.for_own_curves(evidence))


RULE = Rule("guessed-at", Stage.ITEMS, _on_responses, tags=[Tag.GUESSING, Tag.FLATTENED])
