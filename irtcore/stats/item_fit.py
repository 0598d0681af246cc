"""How well each item fits: S-X², infit and outfit."""

from typing import TYPE_CHECKING

from ..fitting.fit import Fit
from .item_scores import check_is_fit
from .mean_squares import mean_squares
from .s_x2 import s_x2
from .tables import Columns, frame_of

if TYPE_CHECKING:
    import pandas as pd


def item_fit_columns(fit: Fit) -> Columns:
    """The columns of `item_fit`, as arrays."""
    test = s_x2(fit)
    columns = {"s_x2": test.s_x2, "df": test.df, "p": test.p}
    return columns | mean_squares(fit)._asdict() | {"s_x2_persons": test.persons}


def item_fit(fit: Fit) -> "pd.DataFrame":
    """A row for each item: `s_x2` with its `df` and `p`, `infit`, `outfit` and `s_x2_persons`.

    S-X² = Σ (O − E)² / E, over the counts of each category at each sum score. Cells are joined until each
    expects one person. It is from the `s_x2_persons` who answered their whole test or booklet, and NaN if no
    degree of freedom is left.

    With x for a score, infit = Σ (x − E x)² / Σ var x, and outfit is the mean of (x − E x)² / var x.
    They are from all answers, at the persons' ML estimates, so extreme scores do not count.

    Orlando, M., & Thissen, D. (2000). Likelihood-based item-fit indices for dichotomous item response theory
    models. Applied Psychological Measurement, 24, 50–64.
    Kang, T., & Chen, T. T. (2008). Performance of the generalized S-X² item fit index for polytomous IRT
    models. Journal of Educational Measurement, 45, 391–406.
    Wright, B. D., & Masters, G. N. (1982). Rating scale analysis. MESA Press.

    >>> bank = {f"q{b}": make_item("2pl", a=2, b=b / 2) for b in range(-3, 4)}
    >>> fit = calibrate(simulate_responses(bank, 500, seed=1), "2pl")
    >>> stats.item_fit(fit).loc["q0", ["df", "s_x2_persons"]].tolist()
    [4.0, 500.0]
    """
    check_is_fit(fit, "item_fit")
    return frame_of(item_fit_columns(fit), fit.bank.names)
