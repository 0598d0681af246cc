"""What to propose where nobody has said what a column or a code is."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise, takewhile

from ...columns import cell_value, meaning
from ...limits import MOST_CATEGORIES
from ...scoring.absences import ABSENT
from ...scoring.answer_scales import step_of
from ..table import key_of
from .header import ID_TITLE
from .outline import Profile, stem_of
from .top_codes import top_of_the_scale

_GROUP = (
    "sex|gender|male|female|girl|boy|group|class|school|country|region|condition|treatment|cohort|geschlecht"
    "|sexo|sexe"
)
_BACKGROUND = re.compile(
    f"{_GROUP}|age|grade|year|education|income|wave|booklet|form|weight|total|sum|score|alter|summe|edad"
    "|leeftijd|geslacht"
)
_QUALIFIER = re.compile(
    "is|at|in|of|f|m|r|years|yrs|cat|category|code|band|level|range|pupil|student|child|type|n[or]"
)
_BOOKKEEPING = re.compile(
    r".+___\w+|.+\(choice=.*\)|.+_complete|complete\?|redcap_.+|attempts?|label [a-z]", re.IGNORECASE
)
_COUNT = re.compile("freq|frequency|counts?|n|obs|observed|anzahl|häufigkeit")
_DATE = re.compile(r"\d+[-./]\d+[-./]\d+|.*\d:\d\d")
NO_OPINION = re.compile(
    r"(i )?(don.?t|do not) know|not applicable|does not apply|no (answer|opinion|response)"
    r"|prefer not.*|refused|wei(ß|ss) nicht",
    re.IGNORECASE,
)
# The first that a word matches gives its rank.
_RANKS = {
    r"(strongly|completely|totally|very) (dis|un)|never|not at all|very (poor|bad|low)": -3,
    r"neither|neutral|undecided|sometimes|maybe|fair|moderate|partl|partial|medium": 0,
    r"(slightly|somewhat) (dis|un)|a little": -1,
    r"(dis|un)|no\b|not |none|nein|rarely|seldom|poor|bad|low|wrong|incorrect": -2,
    r"slightly|somewhat": 1,
    r"strongly|completely|totally|very|always|extremely|excellent": 3,
    r"": 2,
}


def _names_a_few(column: Profile) -> bool:
    """Whether a column names the persons of a small class.

    In a small class, answers may all differ too. But they seldom count upwards, or are long words.
    """
    counts_up = all(high == low + 1 for low, high in pairwise(map(cell_value, column.first)))
    is_named = column.is_worded and len(column.words[0]) > 1 and not stem_of(column.title)
    return is_named or column.different > 11 or (counts_up and column.different > 3)


def is_row_number(column: Profile) -> bool:
    """R and pandas save them in a first column without a title. After filtering, they have gaps."""
    return not column.written_title and column.different == column.filled > 7 and not column.words


def likely_id(columns: Sequence[Profile], rows: int) -> str:
    """A column so titled, IDs before names and row numbers; or else one whose cells hardly ever recur."""
    varied = [x for x in columns if 2 * x.different > x.filled and not _DATE.match(next(iter(x.answers)))]
    titled = [
        x
        for x in columns
        if ID_TITLE.fullmatch(key := key_of(x.written_title))
        and (key or x is columns[0])
        and (x in varied or (x.filled and key.endswith("id")))
    ]
    untitled = [
        x
        for x in varied
        if x.different >= 0.9 * x.filled > 0.45 * rows
        and not (x.is_sum or any(map(_is_fraction, x.numbers)))
        and (x.different > (7 if x.is_worded else MOST_CATEGORIES) or (x is columns[0] and _names_a_few(x)))
    ]
    titled.sort(key=lambda x: (is_row_number(x), "name" in x.title.lower()))
    return next((x.title for x in [*titled, *untitled]), "")


def likely_counts(columns: Sequence[Profile], patterns: Sequence[str]) -> list[str]:
    """A column so titled; or else, in a list of patterns, any that hold whole numbers from 0."""
    top = max(
        (max(x.numbers, default=0) for x in columns if not _COUNT.fullmatch(key_of(x.title))), default=0
    )
    titled = (x for x in columns if _COUNT.fullmatch(key_of(x.title)) and not x.words and x.filled)
    named = [x.title for x in titled if len(x.title) > 1 or max(x.numbers) > top]
    if named or not patterns:
        return named
    whole = (x for x in likely_items(columns)[1] if all(n >= 0 and not _is_fraction(n) for n in x.numbers))
    return [
        x.title
        for x in whole
        if x.different > 1
        and not (x.title in patterns or x.words or x.is_sum or ID_TITLE.fullmatch(key_of(x.written_title)))
    ]


def likely_group(columns: Iterable[Profile]) -> str:
    return next(
        (x.title for x in columns if re.fullmatch(_GROUP, key_of(x.title)) and 1 < x.different < 21), ""
    )


def _usual_codes(columns: Sequence[Profile]) -> list[float]:
    """The codes that at least half of the columns use."""
    uses = Counter(code for x in columns if x.different <= MOST_CATEGORIES for code in x.numbers)
    return sorted(code for code, times in uses.items() if 2 * times >= len(columns)) or sorted(uses) or [0]


def _background_words(column: Profile) -> list[bool]:
    """For each word of a short title, whether it is such as age. A long title is an item's wording."""
    words = [x.lower() for x in re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+", column.title.partition("(")[0])]
    told = [bool(_BACKGROUND.fullmatch(word)) for word in words if not _QUALIFIER.fullmatch(word)]
    return told * (len(words) <= 2)


def _has_background_title(column: Profile) -> bool:
    """Whether its title is such as age or AgeGroup, and not such as AgeUnderestim."""
    words = _background_words(column)
    return (bool(words) and all(words)) or bool(ID_TITLE.fullmatch(key_of(column.written_title)))


def is_a_wording(title: str) -> bool:
    return "?" in title or len(title.split()) > 3


def _is_bookkeeping(column: Profile) -> bool:
    """Whether it is one box of a list to tick, or says that a form is complete, or numbers an attempt."""
    return bool(_BOOKKEEPING.fullmatch(column.written_title))


def likely_items(columns: Sequence[Profile]) -> tuple[list[Profile], list[Profile]]:
    """The items, and the columns of numbers that do not look like them."""
    others = [x for x in columns if not _is_bookkeeping(x)]
    if len(others) < len(columns) and len(items := _likely_items(others)[0]) > 2:
        return items, [x for x in columns if x.filled and not x.is_worded and x not in items]
    return _likely_items(columns)


def _likely_items(columns: Sequence[Profile]) -> tuple[list[Profile], list[Profile]]:
    stems = {x.title: re.sub(r"\d+", "#", stem_of(x.title)) for x in columns}
    sizes = Counter(filter(None, stems.values()))
    alike = {title for title, stem in stems.items() if sizes[stem] > 1}
    numeric = [x for x in columns if x.filled and not x.is_worded]
    usual = _usual_codes([x for x in numeric if x.title in alike] or numeric)
    # If most titles sound so, as Score1, Score2, … do, the titles tell nothing.
    titles_tell = 2 * sum(map(_has_background_title, columns)) <= len(columns) or not alike

    def is_odd(x: Profile) -> bool:
        outside = sum(times for code, times in x.numbers.items() if not usual[0] <= code <= usual[-1])
        is_unlike = x.different > 2 * len(usual) + 4 or (
            x.different == 2 and len(usual) > 3 and x.filled >= 30
        )
        is_unlike |= (
            any(map(_is_fraction, x.numbers)) and not any(map(_is_fraction, usual)) and x.different < 3
        )
        # A word such as age counts against a column only with its values, or among numbered items.
        is_like = not outside and 2 * x.different > len(usual)
        is_in_a_scale = x.title in alike and (sizes[stems[x.title]] > 2 or not _has_background_title(x))
        sounds_odd = _has_background_title(x) or (
            any(_background_words(x)) and (not is_like or len(alike) >= 0.8 * len(numeric))
        )
        return (
            (titles_tell and sounds_odd and not (is_like and is_in_a_scale))
            or x.different > MOST_CATEGORIES
            or x.is_sum
            or (2 * outside > x.filled and usual[0] not in x.numbers)
            or (is_unlike and x.title not in alike)
        )

    kept = {x.title for x in numeric if not is_odd(x)}
    few = [
        x for x in columns if x.is_worded and x.different <= MOST_CATEGORIES and not _DATE.match(x.words[0])
    ]
    few = [x for x in few if x.title in alike or (x.different > 1 and not _has_background_title(x))]
    uses = Counter(word for x in few for word in set(map(meaning, x.words)))
    worded = {x.title for x in few if 2 * sum(uses[meaning(word)] > 1 for word in x.words) >= len(x.words)}
    worded |= {
        x.title
        for x in few
        if x.title in alike and all(len(word) == 1 or ABSENT.fullmatch(word) for word in x.words)
    }
    # In a quiz whose options are written out, some are numbers, and some questions all answer alike.
    if len(worded) < max(2, len(few) / 3) and len(kept) < max(2, len(few) / 2):
        asked = [x for x in columns if x.filled and is_a_wording(x.title) and not x.is_sum] * (len(few) > 2)
        worded |= kept | {x.title for x in (*few, *asked) if 2 * x.different <= x.filled}
    kept = worded | (kept & alike) if len(worded) > max(1, len(kept)) else kept | (worded & alike)
    # Survey tools put a status or two among dates and addresses, far from the questions.
    runs = [
        [*run] for is_in, run in groupby((x.title for x in columns if x.filled), kept.__contains__) if is_in
    ]
    if max(map(len, runs), default=0) > 2:
        kept -= {title for run in runs if len(run) < 3 for title in run} - alike
    kept -= _before_the_numbered([x.title for x in columns if x.title in kept], alike)
    return [x for x in columns if x.title in kept], [x for x in numeric if x.title not in kept]


def _before_the_numbered(titles: Sequence[str], alike: set[str]) -> set[str]:
    """The titles such as "migrant" before Q1 to Q20.

    Those after them are as likely to be an essay or a bonus.
    """
    leading = set(takewhile(lambda title: not re.search(r"\d", title), titles))
    return leading - alike if len(alike.intersection(titles)) >= max(5, 0.8 * len(titles)) else set()


def _is_fraction(code: float) -> bool:
    return not float(code).is_integer()


def are_options(items: Sequence[Profile]) -> bool:
    """Letters, or texts that differ from item to item. The words of a rating scale recur."""
    uses = Counter(
        meaning(word) for x in items if x.is_worded for word in x.words if not ABSENT.fullmatch(word)
    )
    return bool(uses) and (max(map(len, uses)) == 1 or 2 * sum(n == 1 for n in uses.values()) > len(uses) > 5)


def are_written_out(items: Sequence[Profile]) -> bool:
    """Whether the answers are options, and most items spell theirs out in place of a letter or a digit."""
    spelt = [x for x in items if x.is_worded and sum(len(word) > 2 for word in x.words) > 1]
    return 2 * len(spelt) > len(items) and are_options(spelt)


def likely_order(words: Iterable[str]) -> list[str]:
    """The words in order of the numbers in them, or of their sense in English. The user confirms it."""

    def rank(word: str) -> tuple[float, int, str]:
        sense = next(rank for start, rank in _RANKS.items() if re.match(start, word, re.IGNORECASE))
        number = re.search(r"\d{1,9}", word)
        return (int(number[0]) if number else math.copysign(math.inf, sense), sense, word.casefold())

    return sorted(words, key=rank)


def stray_codes(items: Sequence[Profile], out_of_line: Collection[int]) -> list[float]:
    """Codes cut off from the scale, an 8 or 9 that is out of line, negative ones, and very rare ones."""
    # An item that is marked 0 or 2.5 has no stray code.
    marked = [
        x for x in items if len(x.numbers) == 2 and min(x.numbers) == 0 and max(x.numbers) % 10 not in (1, 9)
    ]
    items = [x for x in items if len(x.numbers) > 1 and x not in marked]
    totals = sum((Counter(x.numbers) for x in items), Counter[float]())
    if not totals:
        return []
    usual, rare = _usual_codes(items), max(2, totals.total() / 2000)
    step = max(1, step_of(usual))
    step = 1 if step == 2 and len({code % 2 for code in totals}) > 1 else step
    place, steps = {code: math.ceil(round(code / step, 6)) for code in totals}, Counter[int]()
    for code, times in totals.items():
        steps[place[code]] += times
    runs = [[min(steps)]]
    for low, high in pairwise(sorted(steps)):
        runs[-1].append(high) if high == low + 1 else runs.append([high])
    scale = max(runs, key=lambda run: (len(run) > 1, sum(steps[k] for k in run)))
    for run in runs:
        # One unused code between two parts of a scale, as in 1, 2, 4, 5.
        if len(run) > 1 and run[-1] != 9 and 2 in (run[0] - scale[-1], scale[0] - run[-1]):
            scale = sorted(scale + run)
    if scale[-1] == 9 and len(scale) > 4 and step == 1:
        top = top_of_the_scale(steps, out_of_line)
        scale = [k for k in scale if k <= top]
    is_centred = scale[0] == -scale[-1] and 7 * sum(n for k, n in steps.items() if k < 0) > steps.total()
    fractions = sum(times for code, times in totals.items() if _is_fraction(code))

    def is_a_slip(code: float) -> bool:
        """Whether a code is rare and beyond the usual ones.

        But the ends of a long scale may thin out gradually.
        """
        nearest = min(max(code, usual[0]), usual[-1])
        is_a_tail = len(usual) > 5 and totals[nearest] < 30 * totals[code]
        return code != nearest and totals[code] <= rare and not is_a_tail

    return [
        code
        for code in sorted(totals)
        if place[code] not in scale
        or (step > 1 and (code - usual[len(usual) // 2]) % step > 0)
        or (code < 0 and not is_centred)
        or (_is_fraction(code) and fractions <= rare)
        or is_a_slip(code)
    ]
