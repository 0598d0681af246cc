"""Technical terms, which explain themselves where they appear."""

import re

from ..live.nodes import Node, el

TERMS = {
    "boundary curve": "The share of people above one boundary, at each θ. It is also called a CBRF.",
    "CBRF": "Category boundary response function: the curve of the chance of being on the upper side of one"
    " boundary between answers.",
    "ICRF": "Item category response function: the curve of the chance of giving one particular answer.",
    "IRF": "Item response function: the curve of an item's average score at each level. For a"
    " right-or-wrong item, it is the chance of being right.",
    "logit": "A scale for chances that has no ends: 50% is 0 logits, 73% is 1, 88% is 2 and 27% is −1. It"
    " turns an S-curve into a straight line. For a chance P it is log(P / (1 − P)).",
    "threshold": "The level at which the two sides of a boundary between answers are equally likely.",
    "Andrich": "Andrich threshold: the level at which two neighbouring answers are equally likely.",
    "Thurstone": "Thurstone threshold: the level at which half of the persons give this answer or a higher"
    " one.",
    "half-point": "Half-point threshold: the level at which the average score is midway between two answers.",
    "information": "How well the answers tell apart persons whose levels are close. More information means"
    " a smaller error.",
    "standard error": "How far an estimate typically lies from the truth. About two in three estimates lie"
    " within one standard error of it. For θ it is 1 / √information, or the posterior's SD.",
    "dichotomization": "A way of cutting several ordered answers into two sides.",
    "hidden response": "How strongly a person feels: θ plus some chance. The steps cut it into the answers.",
    "ogive": "An S-shaped curve that climbs from one level to another.",
    "likelihood": "The chance that a person would give exactly these answers, worked out for each level.",
    "posterior": "Where a person's level probably lies, going by the answers and by how common each level"
    " is.",
    "stochastically ordered": "Whichever level you pick, each next group has no larger a share below it"
    " than the group before.",
    "ordinal sufficiency": "More marks always point to a higher level, whichever items they were earned on.",
    "reliability": "How much of the real differences between these persons the test picks up, from 0 (none)"
    " to 1 (all). It is the share of the variance in θ that the EAP estimates recover.",
    "test characteristic curve": "The curve of the total that persons get on average, at each level.",
    "Wright map": "Persons and items on one scale, to show whether the items are where the persons are.",
    "impact": "A gap between two groups' scores that comes from their levels. A fair item shows it too.",
    "DIF": "Differential item functioning: persons at the same level have different chances, depending on"
    " their group.",
    "ML": "Maximum likelihood: the level at which these answers are most likely. It goes by the answers"
    " alone.",
    "EAP": "Expected a posteriori: the average of the levels that the person may have. Extreme levels are"
    " rare, so it leans towards the middle.",
    "WLE": "Warm's weighted likelihood estimate: the best-fitting level, corrected for tending to be too"
    " extreme. Even full marks get one.",
    "AIC": "Akaike's criterion compares models: how badly one fits, plus a penalty for each number that it"
    " estimates. Lower is better.",
    "BIC": "The Bayesian criterion compares models: how badly one fits, plus a heavy penalty for each"
    " number that it estimates. Lower is better.",
    "Vuong": "Vuong's test asks whether one of two rival models fits better by more than chance would give.",
    "infit": "Misfit among persons near the item's level. Near 1 is as expected; above 1 is noisy.",
    "outfit": "Misfit that is sensitive to surprises far from the item's level. Near 1 is as expected.",
    "item-rest": "How well an item's score goes with the total on the other items, as a correlation. Below"
    " 0.2 is low.",
    "likelihood-ratio": "This test asks whether a freer model fits better by more than chance would give.",
    "D⁻": "The widest gap by which A's curve lies above B's: the thick bar. A fair sum leaves it near 0.",
    "corrected for the scan": "The p-value times the number of comparisons, since among many, some look"
    " bad by chance.",
    "likely departure": "From the Rasch curve. Steep or flat: its slope. Guessing: weak persons pass"
    " too often. Careless: strong persons fail too often.",
    "skewed": "Lopsided: persons reach further out on one side of the mean than on the other.",
    "one c": "All items have the same chance that the weakest persons guess right.",
    "rest score": "A person's total on all the other items.",
}
_MEANINGS = {name.lower(): meaning for name, meaning in TERMS.items()}
_PATTERN = re.compile(rf"\b({'|'.join(sorted(TERMS, key=len, reverse=True))})s?(?!\w)", re.IGNORECASE)


def term(text: str, meaning: str) -> Node:
    return el("span.term", text, tabIndex=0, role="term", aria_description=meaning)


def terms_in(text: str) -> dict[str, str]:
    """The terms that a text uses, with their meanings."""
    used = {match[1].lower() for match in _PATTERN.finditer(text)}
    return {name: meaning for name, meaning in TERMS.items() if name.lower() in used}


def explained(text: str) -> list[Node]:
    """The text, with the first use of each term made into one that explains itself."""
    parts: list[Node] = []
    seen, end = set(), 0
    for match in _PATTERN.finditer(text):
        name = match[1].lower()
        if name in _MEANINGS and name not in seen:
            seen.add(name)
            parts += [text[end : match.start()], term(match[0], _MEANINGS[name])]
            end = match.end()
    return [*parts, text[end:]]
