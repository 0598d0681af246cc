"""Name the output of a program that is not read, and say how its items can be opened all the same."""

import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .cells import Sheet

_TEMPLATE = "Copy {} into a table with one item in each row, as in the template, and open that as a bank."


class _Output(NamedTuple):
    name: str
    sign: str
    """What only this program prints."""
    way_forward: str
    suffix: str = ""


_OUTPUTS = (
    _Output(
        "Mplus output",
        r"Mplus (DEMO )?VERSION \d[\d.]*( DEMO| \(\w+\))?\s*$|Est\./S\.E\.",
        _TEMPLATE.format("the discriminations and difficulties under IRT PARAMETERIZATION, as a and b,")
        + " For ratings, each boundary is a threshold divided by the loading, and a is the loading. That"
        " holds for the logit link, with a factor of mean 0 and variance 1.",
    ),
    _Output("IRTPRO output", r"IRTPRO Version \d[\d.]*\s*(<|$)", _TEMPLATE.format("a, b and g (as c)")),
    _Output(
        "flexMIRT's printed output",
        r"flexMIRT\S* Engine Version",
        "Set SavePRM = Yes, and open the -prm.txt file as a bank.",
    ),
    _Output(
        "A printed table of Winsteps",
        r"^TABLE \d+\.\d+ .*\n.*INPUT: \d+",
        "Write an IFILE, and for ratings an SFILE too, and open those as a bank.",
    ),
    _Output(
        "Facets output",
        r"Facets \(Many-Facet Rasch Measurement\) Version",
        _TEMPLATE.format("the items' measures, as b,"),
    ),
    _Output(
        "ConQuest's show file",
        r"ConQuest: Generalised Item Response",
        _TEMPLATE.format("its estimates"),
        ".shw",
    ),
    _Output("The .PAR file of BILOG-MG or PARSCALE", r"(?!)", _TEMPLATE.format("its parameters"), ".par"),
    _Output(
        "The output of BILOG-MG, PARSCALE or MULTILOG",
        r"(BILOG-MG|PARSCALE) V\d[\d.]*\s*$|MULTILOG--FOR MULTIPLE",
        _TEMPLATE.format("the slopes, thresholds and asymptotes, as a, b and c,") + " Give D if it used 1.7.",
    ),
    _Output(
        "The output of Stata's irt",
        r"(parameter logistic|[Gg]raded response|credit|[Rr]ating scale) model +Number of obs",
        _TEMPLATE.format("Discrim and Diff, as a and b,"),
    ),
    _Output(
        "The output of SAS's PROC IRT",
        r"The IRT Procedure\s*$",
        _TEMPLATE.format("Slope and Difficulty, as a and b,"),
    ),
    _Output(
        "lavaan's output",
        r"lavaan \(?\d\S* (ended|converged) normally",
        "Open the responses themselves on Data, since its loadings are not on the scale of IRT.",
    ),
)


def refuse_unread_output(sheet: Sheet, lines: int = 3000) -> None:
    """Refuse a program's output that cannot be read. So many `lines` at its start are searched."""
    text, suffix = "".join(islice(sheet.lines(), lines)) if sheet.lines else "", Path(sheet.file).suffix
    for output in _OUTPUTS:
        if suffix.lower() == output.suffix > "" or re.search(output.sign, text[:300_000], re.MULTILINE):
            raise InputError(f"{output.name} is not read. {output.way_forward}")
