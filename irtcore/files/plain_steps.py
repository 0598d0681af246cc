"""What the category parameters of a table mean: whether, and with which sign, they join the location."""

from statistics import fmean

from ..errors import InputError
from .bank_reading import BankReading
from .table import Record, Table, key_of

_ROUNDING = 0.03
_STEP_OPTIONS = {
    "plus": "plus: boundary = location + step",
    "minus": "minus: boundary = location − step",
    "boundaries": "the steps are the boundaries themselves",
}
_ZERO_OPTIONS = {
    "placeholder": "the first 0 is a placeholder, as in Winsteps",
    "step": "the first 0 is a real step",
}


def refuse_fillers(record: Record, steps: list[float]) -> None:
    """Refuse a list of steps that a program has filled up with 0 or 999."""
    if max(map(abs, steps), default=0) >= 999 or (len(steps) > 2 and steps[-2:] == [0, 0] and any(steps)):
        raise InputError(
            f"{record.where} seems to be filled up with {steps[-1]:g}."
            " Leave the cells of steps that an item lacks empty."
        )


def without_fillers(table: Table, steps: list[list[float]], reading: BankReading) -> list[list[float]]:
    """The steps without the 0 with which some programs start each list."""
    for record, own in zip(table.records, steps, strict=True):
        refuse_fillers(record, own)
    listed = [own for own in steps if len(own) > 1]
    if not listed or any(own[0] for own in listed):
        return steps
    are_centred = all(len(own) > 2 and abs(fmean(own)) < _ROUNDING for own in listed)
    if are_centred or len(listed) > 2 or reading.answers.get("zero"):
        question = "Every list of steps starts with 0."
        if reading.choose("zero", _ZERO_OPTIONS, question, "placeholder" * are_centred) == "placeholder":
            return [own[1:] for own in steps]
    return steps


def average_to_b(table: Table, steps: list[list[float]]) -> bool:
    pairs = zip(table.records, steps, strict=True)
    return all(abs(fmean(own) - r.number("b")) < _ROUNDING for r, own in pairs if own and "b" in r.cells)


def _doubt_of_sign(located: list[tuple[Record, list[float]]], reading: BankReading) -> str:
    """Why steps that look like our own may be those of NAEP, TIMSS or PARSCALE; or else ""."""
    rises = [(r, r.number("a", 1) * (own[-1] - own[0])) for r, own in located if any(own[1:])]
    # A graded item's boundaries must be in order, so it shows the sign. Any other's may be out of order.
    graded = [rise for r, rise in rises if key_of(r.cells.get("model", "")) in ("grm", "graded")]
    if not rises or min(graded, default=0) > 0:
        return ""
    falling = [r.number("a", 1) for r, rise in rises if rise < 0]
    if 2 * len(falling) >= len(rises) or set(falling) - {1}:
        return (
            f"The steps fall in {len(falling):,} of {len(rises):,} rating items. Either they are out of"
            " order, or they have the sign of NAEP, TIMSS and PARSCALE, which subtract them."
        )
    if any((reading.D or r.number("scaling_D", 1)) != 1 for r, _ in rises):
        return "D is not 1, as in NAEP, TIMSS and PARSCALE. They subtract their steps, and others add them."
    return ""


def meaning_of_steps(table: Table, steps: list[list[float]], usual: str, reading: BankReading) -> str:
    """How the steps join b. `usual` is what they mean in tables with these titles, if that is known."""
    located = [(r, own) for r, own in zip(table.records, steps, strict=True) if own and "b" in r.cells]
    if not located:
        reading.note("With no location beside them, the steps are the boundaries themselves.")
        return "boundaries"
    family = key_of(table.titles.get("step1", "")).rstrip("0123456789").removesuffix("s")
    are_centred = all(abs(fmean(own)) < _ROUNDING for _, own in located)
    question = "Programs differ in the sign with which steps join the location, and the columns do not tell."
    is_export = family == "step" and {"categories", "ogive", "lowest_score"} <= set(table.titles)
    if usual or is_export or (family == "tau" and are_centred):
        evident = usual or "plus"
    elif family in ("step", "f", "threshold") and are_centred:
        doubt = _doubt_of_sign(located, reading)
        question, evident = doubt or question, "" if doubt else "plus"
    else:
        evident = "boundaries" if family in ("b", "threshold", "delta") and average_to_b(table, steps) else ""
    return reading.choose("steps", _STEP_OPTIONS, question, evident)
