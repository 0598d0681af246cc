"""The columns of an analysis's tables, described once for the page, the report, the workbook and pandas."""

import re
from typing import NamedTuple

from ..numerals import number
from .statistics import LOW_LZ


class Heading(NamedTuple):
    title: str
    meaning: str = ""
    digits: int | None = 2
    """The decimals that tell something, or None for a column of text."""
    is_p: bool = False


_HEADINGS = {
    "scale": Heading("Scale", digits=None),
    "item": Heading("Item", digits=None),
    "other_item": Heading("With", digits=None),
    "items": Heading("Items", digits=0),
    "persons": Heading("Persons", digits=0),
    "percent": Heading("Percent", digits=1),
    "at_or_below": Heading("Percent so far", "The percent of persons with this sum or a lower one.", 1),
    "sum": Heading("Sum", "A person's marks added up. Only those who answered every item count.", None),
    "sum_mean": Heading("Mean sum", digits=1),
    "sum_sd": Heading("SD", "Standard deviation: how far the sums typically lie from their mean.", 1),
    "sem": Heading(
        "SEM", "Standard error of measurement: how far a sum typically lies from its true value.", 1
    ),
    "alpha": Heading(
        "Alpha",
        "Cronbach's alpha: how much of the spread in sums is real, and not chance, from 0 (none) to 1 (all).",
    ),
    "alpha_as_answered": Heading(
        "Alpha as answered",
        "Alpha for as many items as a person answered on average. The other figures on sums are those of all"
        " the items together.",
    ),
    "omega": Heading("Omega", "McDonald's omega: like alpha, but it lets some items tell more than others."),
    "reliability": Heading(
        "Reliability of θ", "Like alpha, for the model's EAP scores in place of the sums."
    ),
    "n": Heading("n", "How many persons answered the item.", 0),
    "mean": Heading("Mean", "The average mark. For a question that is worth 1 or 0, it is the share right."),
    "item_rest": Heading("Item-rest", "The item's correlation with the sum of the others. Below 0.2 is low."),
    "alpha_if_dropped": Heading("Alpha without", "The scale's alpha if this item were left out."),
    "factor": Heading("Loading", "The item's correlation with the one trait that all the items share."),
    "component2": Heading(
        "Second loading",
        "Its loading on the second principal component. Items with large values of one sign go together.",
    ),
    "a": Heading(
        "a", "Slope: how sharply the item tells persons apart. Below 0.5 is weak, and above 1.5 steep."
    ),
    "b": Heading("b", "Location: the θ at which the item works. Higher is harder, or harder to agree with."),
    "c": Heading("c", "Floor: the chance that the weakest persons get the item right, as by guessing."),
    "d": Heading("d", "Ceiling: the chance that the strongest persons get the item right."),
    "s_x2": Heading(
        "S-X²", "How far the item's answers at each sum lie from those that the model expects.", 1
    ),
    "df": Heading("df", "Degrees of freedom: the size that the statistic before it has by chance alone.", 0),
    "p": Heading(
        "p",
        "The chance of so large a statistic if nothing is wrong. With many persons, even a trifle has a"
        " small p.",
        3,
        is_p=True,
    ),
    "infit": Heading(
        "Infit", "Misfit among persons near the item's level. 1 is as expected; above it is noisy."
    ),
    "outfit": Heading("Outfit", "The same, but sensitive to surprises far from the item's level."),
    "findings": Heading("Findings", digits=None),
    "model": Heading("Model", digits=None),
    "statistic": Heading(
        "Test", "M2, or C2 for ratings, tests the model on the items and all their pairs.", None
    ),
    "m2": Heading("Value", digits=1),
    "rmsea": Heading(
        "RMSEA", "The misfit for each degree of freedom. Below 0.05 is commonly called close.", 3
    ),
    "cfi": Heading(
        "CFI", "How much better the model fits than unrelated items do. Above 0.95 is called good.", 3
    ),
    "srmsr": Heading("SRMSR", "How far the items' correlations lie from the model's. Below 0.05 is good.", 3),
    "misfitting": Heading(
        "Misfitting persons, %",
        "Person fit: the percent of persons whose answers are unlikely for their level, with lz below"
        f" {number(LOW_LZ, 3)}. Chance alone gives up to 5.",
        1,
    ),
    "loglik": Heading("Log-likelihood", "How probable the model makes the answers. Higher is better.", 1),
    "parameters": Heading("Parameters", "How many numbers the model estimates.", 0),
    "aic": Heading("AIC", "Misfit plus a penalty for each parameter. Lower is better.", 0),
    "bic": Heading("BIC", "Like AIC, with a heavier penalty. Lower is better.", 0),
    "skewed_bic": Heading(
        "BIC, skewed", "The BIC if θ need not be normal. Each model is judged by the lower of its two.", 0
    ),
    "component": Heading("Component", digits=0),
    "eigenvalue": Heading(
        "Eigenvalue", "How many items' worth of the differences between persons it carries."
    ),
    "by_chance": Heading(
        "By chance",
        "What unrelated answers stay below in 95 of 100 samples of this size. Among many persons, items that"
        " only differ much in how hard they are can lift a second component above it; the findings allow"
        " for that.",
    ),
    "q3": Heading("Q3", "Yen's Q3: how two items still correlate once θ is allowed for."),
    "q3_excess": Heading(
        "Above the mean", "Its Q3 less that of the average pair. Over 0.2 hints at local dependence."
    ),
    "focal": Heading("Group", digits=None),
    "reference": Heading("Against", digits=None),
    "odds_ratio": Heading(
        "Odds ratio", "The second group's odds of a higher mark over the first's, at equal sums."
    ),
    "delta": Heading(
        "Delta", "The same on the scale of ETS. Below 0, the item is harder for the first group."
    ),
    "ets": Heading("Class", "The ETS class of DIF: A is negligible, B moderate and C large.", None),
    "other_scale": Heading("With", digits=None),
    "correlation": Heading("Correlation", "How closely the persons' scores on the two scales go together."),
    "true_correlation": Heading("Without error", "The same if neither score had any error of measurement."),
}
ERROR_OF = "se_"


def heading_of(key: str) -> Heading:
    """The description of a column. Those of boundaries and standard errors follow from their keys."""
    if key.startswith(ERROR_OF):
        meaning = "Standard error: about two in three such estimates lie this near the truth."
        return Heading(f"SE of {heading_of(key.removeprefix(ERROR_OF)).title}", meaning)
    if found := re.fullmatch(r"boundary(\d+)", key):
        meaning = (
            "The θ at which an answer gives way to the next. In the graded response model, half of the"
            " persons"
            " there give the higher answer or one above it. In the others, the two answers are equally"
            " likely."
        )
        return Heading(f"Step {found[1]}", meaning)
    return _HEADINGS[key]
