"""The options of multiple choice as people write them: B, b), a full-width Ｂ or a Cyrillic В."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from ..columns import Column, cell_value, meaning
from ..numerals import quoted, some
from ..reading import Reading

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_CYRILLIC = str.maketrans("АВЕІЈКМНОРСЅТХаеіјорсѕух", "ABEIJKMHOPCSTXaeijopcsyx")
_GREEK = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo")
_AS_LATIN = _FULL_WIDTH | _CYRILLIC | _GREEK
_AMONG_CYRILLIC = {code: to for code, to in _AS_LATIN.items() if chr(code) not in "ВЕе"}
"""Beside Б, these are the third and the sixth option, and so neither B nor E."""
_MARKED = re.compile(r"[(\[]?([^\W\d_]) ?[).:\]]|(\d)\)")
_ALPHABETS = ("abcdefghij", "абвгдежзик", "αβγδεζηθικ", "123456789")
_COMMON = 0.02


def _look(answer: str, is_among_cyrillic: bool = False) -> str:
    """One spelling for the answers that look alike, or differ only by the brackets around a letter."""
    text = answer.translate(_AMONG_CYRILLIC if is_among_cyrillic else _AS_LATIN)
    return meaning(marked[1] or marked[2] if (marked := _MARKED.fullmatch(text)) else text)


def _are_cyrillic(options: Iterable[str]) -> bool:
    return "б" in map(_look, options)


def is_chosen(right: Collection[str], answers: Collection[str]) -> bool:
    """Whether any of the answers is one of the `right` options, or looks like one."""
    look = partial(_look, is_among_cyrillic=_are_cyrillic([*right, *answers]))
    return any({*map(spelling, right)} & {*map(spelling, answers)} for spelling in (meaning, look))


def _given(column: Column) -> dict[int, str]:
    """The answers by their places, the commonest last."""
    places = sorted(column.used, key=column.used.__getitem__)
    return {place: column.answer(place) for place in places if column.answer(place)}


def _respelled(column: Column, options: Collection[str], is_among_cyrillic: bool) -> dict[int, str]:
    given, known = _given(column), set(map(meaning, options))
    plainest_last = sorted(given.values(), key=lambda text: (text.isalnum(), text.isascii()))
    spellings = {_look(text, is_among_cyrillic): text for text in (*plainest_last, *options)}
    wanted = {place: spellings[_look(text, is_among_cyrillic)] for place, text in given.items()}
    return {x: to for x, to in wanted.items() if meaning(given[x]) not in {meaning(to), *known}}


def respelled(
    columns: Sequence[Column], options: Sequence[Collection[str]], reading: Reading
) -> list[Column]:
    """The columns with each answer respelled that only looks like an option, or like a plainer answer."""
    texts = set().union(*options, *(_given(column).values() for column in columns))
    is_among_cyrillic, found, changes = _are_cyrillic(texts), [], Counter[tuple[str, str]]()
    for column, own in zip(columns, options, strict=True):
        if spellings := _respelled(column, own, is_among_cyrillic):
            for place, to in spellings.items():
                changes[column.texts[place], to] += column.used[place]
            written = [spellings.get(place, text) for place, text in enumerate(column.texts)]
            values = column.values.copy()
            values[list(spellings)] = list(map(cell_value, spellings.values()))
            column = replace(column, texts=written, values=values)
        found.append(column)
    if changes:
        (text, to), _ = changes.most_common(1)[0]
        alphabet = "" if (text + to).isascii() else " in other letters"
        reading.caution(
            f"Some answers were read as the option that they look like,"
            f" such as {quoted(text)}{alphabet} as {quoted(to)}."
        )
    return found


def letters_up_to(options: Iterable[str], least: int = 0) -> set[str]:
    """The options of one letter or digit, and those before them: A to D for B and D. There are `least`."""
    letters = {text for text in map(meaning, options) if len(text) == 1}
    for alphabet in _ALPHABETS:
        # Only a run is an alphabet. T and F are none.
        if (places := [alphabet.find(x) for x in letters if x in alphabet]) and min(places) < 4:
            letters.update(alphabet[: max(max(places) + 1, least)])
    return letters


def not_among(answers: Collection[str], letters: Collection[str]) -> set[str]:
    """The answers that neither are one of the `letters` nor look like one."""
    look = partial(_look, is_among_cyrillic=_are_cyrillic([*answers, *letters]))
    known = {*letters, *(look(letter.upper()) for letter in letters)}
    return {text for text in answers if meaning(text) not in known and look(text) not in known}


def tell_of_non_options(
    columns: Sequence[Column], keys: Iterable[str], missing: Collection[str], reading: Reading
) -> None:
    """Count the odd answers in a test of lettered options. None is named: it may be a person's own words."""
    keys, given = list(keys), Counter[str]()
    if not all(len(key) == 1 for key in keys):
        return
    for column in columns:
        for place, text in _given(column).items():
            given[text] += column.used[place] * (meaning(text) not in missing)
    scripts, floor = {key.isascii() for key in keys}, _COMMON * given.total()
    common = (text for text, times in given.items() if times > floor and text.isascii() in scripts)
    letters = letters_up_to([*keys, *common])
    # Under a key of nothing but A, an easy test leaves no other option common enough to be known.
    letters = letters if len(letters) > 1 else letters_up_to([*keys, *(x for x in +given if len(x) == 1)])
    if odd := not_among(+given, letters):
        titles = [column.title for column in columns if not odd.isdisjoint(_given(column).values())]
        reading.caution(
            f"Some answers to {some(titles)} are none of the options {', '.join(sorted(letters)).upper()}"
            f" ({sum(given[text] for text in odd):,} in all). They count as wrong, unless you say that"
            " they mean no answer."
        )
