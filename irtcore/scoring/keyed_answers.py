"""Score the options that new persons chose by the key of a bank."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ..columns import Column, cell_value, meaning
from ..numerals import some
from ..reading import Reading
from .coding import Coding
from .options import letters_up_to, not_among
from .responses import NO_ANSWER

_KEYED_ITEMS = {"options": "they are the options that were chosen", "scores": "they are scored already"}
_UNKNOWN_OPTIONS = {"wrong": "they count as wrong", "missing": "they mean no answer"}
_FEWEST_OPTIONS = 4
"""A test whose bank holds only its key is taken to have at least so many options."""


def hold_options(keyed: Sequence[tuple[Column, Coding]], missing: Collection[str], reading: Reading) -> bool:
    """Whether the columns of the items that have a key are still to be scored by it."""
    given, keys = Counter[str](), list[float]()
    for column, coding in keyed:
        places = [x for x, k in coding.category_by_key(column, missing).items() if k != NO_ANSWER]
        keys += map(cell_value, coding.rule.key if places else ())
        for place, value in zip(places, column.values[places].tolist(), strict=True):
            given["score" if value in (0, 1) else "number" if np.isfinite(value) else "word"] += column.used[
                place
            ]
    if not given:
        return False
    options, evident = dict(_KEYED_ITEMS), ""
    question = "The bank has a key, and the answers to its items could be options or scores."
    if not given["word"] and not np.isfinite(keys).any():
        question = "The bank's key has letters or words, but the answers to its items are numbers."
        del options["options"]
    if given["score"] == given.total() and not np.isfinite(keys).all():
        evident = "scores"
    elif given["score"] < 0.8 * given.total():  # Otherwise the rest may be slips among scores.
        evident = "options"
    return reading.choose("keyed_items", options, question, evident) == "options"


def scores_by_key(
    keyed: Sequence[tuple[Column, Coding]],
    whole_bank: Sequence[Coding],
    missing: Collection[str],
    reading: Reading,
) -> list[dict[int, int]]:
    """For each column, the category of each of its distinct cells. No unknown answer is wrong in silence."""
    keys = [option for coding in whole_bank for option in coding.rule.key]
    wrong = [option for coding in whole_bank for option in coding.rule.wrong]
    letters = letters_up_to([*keys, *wrong], 0 if letters_up_to(wrong) else _FEWEST_OPTIONS)
    # Among longer answers, a digit is no option but a result, which may be any number.
    are_digits_options = all(len(key) == 1 for key in keys)
    scores = [coding.category_by_key(column, missing) for column, coding in keyed]
    odd = not_among({column.answer(place) for column, _ in keyed for place in column.used}, letters)
    unknown, written_out, is_any_known = list[tuple[int, int]](), list[tuple[int, int]](), False
    for i, (column, coding) in enumerate(keyed):
        known = set(map(meaning, (*coding.rule.key, *coding.rule.wrong)))
        is_lettered = all(len(x) == 1 and (x.isalpha() or are_digits_options) for x in coding.rule.key)
        for place in (place for place, k in scores[i].items() if k != NO_ANSWER):
            answer = column.answer(place) or column.texts[place]
            if meaning(answer) in known:
                is_any_known |= not is_lettered
            elif not is_lettered or answer in odd:
                (unknown if is_lettered else written_out).append((i, place))

    def listed(cells: Sequence[tuple[int, int]]) -> str:
        times = Counter[str]()
        for i, place in cells:
            times[keyed[i][0].texts[place]] += keyed[i][0].used[place]
        return f"{some([text for text, _ in times.most_common()])} ({times.total():,} in all)"

    # A bank cannot list all the wrong words, so they are asked about only if no word at all is known.
    if not is_any_known or reading.answers.get("unknown_options"):
        unknown += written_out
    elif written_out:
        reading.caution(
            f"These answers are no options that the bank knows, and count as wrong: {listed(written_out)}."
        )
    if unknown:
        (column, coding), place = keyed[unknown[0][0]], unknown[0][1]
        question = (
            f"{column.cell_of(int((column.cells == place).argmax()))}, which is no option that the bank"
            f" knows. The key there is {some(coding.rule.key)}. The unknown answers are {listed(unknown)}."
        )
        said = "missing" if reading.answers.get("stray_codes") == "missing" else ""
        answer = reading.choose("unknown_options", _UNKNOWN_OPTIONS, question, said)
        reading.note(f"Read as {'wrong' if answer == 'wrong' else 'no answer'}: {listed(unknown)}.")
        for i, place in unknown:
            scores[i][place] = 0 if answer == "wrong" else NO_ANSWER
    return scores
