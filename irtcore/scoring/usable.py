"""What is left of responses for a fit, with a note on all that is left out."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress

from ..errors import InputError
from ..limits import MOST_CATEGORIES
from ..numerals import some, they_were
from .answer_scales import as_code, step_of
from .responses import Responses


def _unused_categories(responses: Responses) -> list[str]:
    codes, step = responses.codes, step_of(responses.codes)
    steps = range(min(round((codes[-1] - codes[0]) / step) + 1, MOST_CATEGORIES))
    scale = [as_code(codes[0] + k * step) for k in steps]
    scale = scale if set(codes) <= set(scale) else list(codes)
    share_a_top = 2 * (responses.counts[:, -1] > 0).sum() > len(responses.items)
    gone = {code for name in responses.items for code in responses.recoding_of(name)} - set(codes)
    scale = [code for code in scale if code not in gone]
    skipped: dict[tuple[str, bool], list[str]] = {}
    for name, used in zip(responses.items, responses.used_codes, strict=True):
        if name in responses.full_marks or name in responses.marks:  # It has a scale of its own.
            continue
        if len(used) == 2 and used[0] == codes[0] == 0:  # Wrong or right, whatever the marks.
            continue
        top = codes[-1] if share_a_top and len(used) > 2 else used[-1]
        accounted = {*used, *responses.recoding_of(name)}
        for is_shared in (True, False):
            unused = [x for x in scale if x <= top and x not in accounted and (x in codes) == is_shared]
            if unused:
                skipped.setdefault((", ".join(responses.labels_of(name, unused[:8])), is_shared), []).append(
                    name
                )
    return [
        f"Nobody chose {labels} on {'any item' if len(names) == len(responses.items) else some(names)}."
        " That category was left out; the others keep their labels."
        + " Only the RSM keeps it, since its items share their steps."
        * is_shared
        for (labels, is_shared), names in list(skipped.items())[:6]
    ]


def _why_alike(responses: Responses, names: list[str]) -> list[str]:
    """Why an item tells nothing of the persons.

    Under a key, persons may have the same score and yet have given different answers.
    """
    keyed = [name for name in names if name in responses.chosen]
    unchosen = [x for x in keyed if set(responses.chosen[x].key).isdisjoint(responses.chosen[x].options)]
    easy, others = [x for x in keyed if x not in unchosen], [x for x in names if x not in keyed]
    kept = "left out of the models, but not of the marks."
    texts = [
        (unchosen, f"Nobody chose the key of {some(unchosen)}, so {they_were(unchosen)} {kept}"),
        (easy, f"Everyone was right on {some(easy)}, so {they_were(easy)} {kept}"),
        (others, f"Everyone gave the same answer to {some(others)}, so {they_were(others)} left out."),
    ]
    return [text for own, text in texts if own]


def usable(responses: Responses, leave_out: Callable[[str], None] = lambda text: None) -> Responses:
    """Leave out the items that tell nothing, and note all that a fit will do with the rest."""
    notes, varied = list(responses.notes), (responses.counts > 0).sum(axis=1) > 1
    if not varied.all():
        for text in _why_alike(responses, list(compress(responses.items, ~varied))):
            notes.append(text)
            leave_out(text)
        responses = replace(
            responses,
            answers=responses.answers[:, varied],
            items=list(compress(responses.items, varied)),
            constant=list(compress(responses.columns, ~varied)),
        )
    if len(responses.items) < 2:
        raise InputError("Fewer than two items got differing answers, so there is nothing to fit.")
    if not set(responses.items) <= {*responses.chosen, *responses.full_marks}:
        low, high = responses.codes[0], responses.codes[-1]
        notes.append(f"The codes run from {low} to {high}; a higher code is a higher answer.")
    notes += _unused_categories(responses)
    if gaps := responses.answers.size - int(responses.counts.sum()):
        notes.append(f"{gaps:,} answers are missing. They are skipped, not scored as wrong.")
    if silent := int((~responses.answered).sum()):
        notes.append(f"Persons without any answer ({silent:,}) are not fitted and get no score.")
    return replace(responses, notes=notes)
