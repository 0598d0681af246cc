"""Technical terms, which explain themselves where they appear."""

import re

from ..live.nodes import Node, el

TERMS = {
    "CBRF": "Category boundary response function: the chance of being on the upper side of one boundary.",
    "boundary curve": "The share of people above one boundary, at each θ. It is also called a CBRF.",
    "ICRF": "Item category response function: the chance of giving one particular answer.",
    "IRF": "Item response function: the average score at each θ. For a right-or-wrong item, P(right).",
    "logit": "Log odds, log(P / (1 − P)). It is the unit of θ, and it turns an S-curve into a straight line.",
    "threshold": "The θ at which a boundary curve reaches one half.",
    "Andrich": "Andrich threshold: the θ at which two neighbouring answers are equally likely.",
    "Thurstone": "Thurstone threshold: the θ at which “this answer or higher” has a chance of one half.",
    "half-point": "Half-point threshold: the θ at which the expected score is midway between two answers.",
    "information": "How sharply the answers tell nearby values of θ apart. More means a smaller error.",
    "standard error": "The typical error in an estimate. For θ: 1 / √information, or the posterior's SD.",
    "dichotomization": "A way of cutting several ordered answers into two sides.",
    "hidden response": "How strongly a person feels: θ plus some chance. The steps cut it into the answers.",
    "ogive": "An S-shaped curve that climbs from one level to another.",
    "likelihood": "The chance of exactly these answers, at each θ.",
    "posterior": "Where a person's θ probably lies, given the answers and a normal population.",
    "stochastically ordered": "Each distribution lies wholly to the right of the one before: no two cross.",
    "ordinal sufficiency": "Every pattern with a higher sum points to a higher θ than any with a lower sum.",
    "monotone homogeneity": "One trait, independent answers given θ, and curves that never fall.",
    "reliability": "The share of the variance in θ that the test's EAP scores recover, in this population.",
    "test characteristic curve": "The expected sum score at each θ.",
    "Wright map": "Persons and items on one scale, to show whether the items are where the persons are.",
    "impact": "A gap in scores that comes from the groups' θ. A fair item shows it too.",
    "DIF": "Differential item functioning: persons of equal θ have different chances, by their group.",
    "ML": "Maximum likelihood: the θ that makes the answers most likely.",
    "EAP": "Expected a posteriori: the mean of the posterior.",
    "WLE": "Warm's weighted likelihood estimate: like ML, with less bias, and finite for perfect scores.",
    "AIC": "Akaike's criterion: misfit plus a charge for each parameter. Lower is better.",
    "BIC": "The Bayesian criterion: like AIC, with a higher charge for each parameter. Lower is better.",
    "Vuong": "Vuong's test asks whether one of two rival models fits better by more than chance would give.",
    "infit": "Misfit among persons near the item's level. Near 1 is as expected; above 1 is noisy.",
    "outfit": "Misfit that is sensitive to surprises far from the item's level. Near 1 is as expected.",
    "item-rest": "The correlation of an item with the sum of the other items. Below 0.2 is low.",
    "likelihood-ratio": "This test asks whether a freer model fits better by more than chance would give.",
    "D⁻": "The widest gap by which A's curve lies above B's: the thick bar. A fair sum leaves it near 0.",
    "corrected for the scan": "The p-value times the number of comparisons, since among many, some look"
    " bad by chance.",
    "likely departure": "From the Rasch curve. Steep or flat: its slope. Guessing: weak persons pass"
    " too often. Careless: strong persons fail too often.",
    "skewed": "Lopsided: persons reach further out on one side of the mean than on the other.",
    "one c": "All items have the same lower asymptote: the chance that the weakest persons guess right.",
    "rest score": "A person's sum score on all the other items.",
}
_MEANINGS = {name.lower(): meaning for name, meaning in TERMS.items()}
_PATTERN = re.compile(rf"\b({'|'.join(sorted(TERMS, key=len, reverse=True))})s?(?!\w)", re.IGNORECASE)


def explained(text: str) -> list[Node]:
    """The text, with the first use of each term made into one that explains itself."""
    parts: list[Node] = []
    seen, end = set(), 0
    for match in _PATTERN.finditer(text):
        name = match[1].lower()
        if name in _MEANINGS and name not in seen:
            seen.add(name)
            meaning = _MEANINGS[name]
            term = el("span.term", match[0], tabIndex=0, role="term", aria_description=meaning)
            parts += [text[end : match.start()], term]
            end = match.end()
    return [*parts, text[end:]]
