"""Find a bank's items among the columns of new persons' answers, and read them for scoring."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..columns import Column, cell_value, check_different
from ..errors import InputError
from ..frames import columns_of_frame, is_frame, titles_of_frame
from ..numerals import every, some
from ..reading import Reading
from ..texts import clean
from .categorising import categories_of
from .coding import BLANK, Coding, codings_of
from .history import histories_of
from .likelihood import Likelihoods
from .patterns import ManyPersons
from .real_marks import as_right_or_wrong
from .responses import NO_ANSWER, Chosen, Responses
from .stacks import Stacked, moved


def match_names(
    titles: Sequence[str], names: Sequence[str], reading: Reading, wanted: int | None = None
) -> dict[int, int]:
    """For each of the first `wanted` columns that is named after an item, that item's position.

    The others are noted.
    """
    position_of = {clean(str(name)): position for position, name in enumerate(names)}
    # Letter case counts only where it tells two items, or two columns, apart.
    times = Counter(text.casefold() for text in [*position_of, *titles])
    alike = {
        name.casefold(): position for name, position in position_of.items() if times[name.casefold()] == 2
    }
    found = (position_of.get(title, alike.get(title.casefold())) for title in titles[:wanted])
    matched = {i: position for i, position in enumerate(found) if position is not None}
    if not matched:
        raise InputError(
            f"No column is named after an item of the bank. The columns are {some(titles) or 'none'};"
            f" the items are {some(list(position_of)) or 'none'}."
        )
    check_different([titles[i] for i in matched])
    strangers = [title for i, title in enumerate(titles) if title and i not in matched]
    present = set(matched.values())
    absent = [name for name, position in position_of.items() if position not in present]
    notes = [
        f"These columns are no items of the bank and were left out: {every(strangers)}." * bool(strangers),
        f"These items have no column and count as not given: {some(absent)}." * bool(absent),
    ]
    if all(notes):  # Either is usual by itself. Together they may be a misspelt name.
        reading.caution(" ".join(notes))
    else:
        reading.note("".join(notes))
    return matched


def _as_chosen(scored: Column, chosen: Chosen, has_blank: bool) -> Column:
    """The options behind a column of scores, which is what a nominal item takes."""
    texts = ["", BLANK * has_blank, *chosen.options]
    cells = np.where(np.isnan(scored.values)[scored.cells], 0, chosen.picks.astype(int) + 2)
    return Column(scored.title, cells, texts, np.array(list(map(cell_value, texts))), scored.row_names)


def _once_read(coding: Coding, is_scored: bool) -> Coding:
    """The coding for answers whose reading has settled the empty cells, and applied any key."""
    rule = coding.rule._replace(key=() if is_scored else coding.rule.key, blanks_are_wrong=False)
    return coding if rule == coding.rule else replace(coding, rule=rule)


def _columns_by_item(
    responses: object, names: Sequence[str], codings: list[Coding], reading: Reading
) -> tuple[dict[int, Column], Mapping[str, float]]:
    """The columns by their item's place in the bank, and the `Responses.turned` that they come with."""
    if is_frame(responses):
        matched = match_names(titles_of_frame(responses), names, reading)
        columns = dict(zip(matched.values(), columns_of_frame(responses, matched), strict=True))
        histories = histories_of(responses)
        for position, column in columns.items():
            if history := histories.get(column.title):
                if history.rule.key and not column.tally.keys() <= {0, 1}:
                    columns[position] = as_right_or_wrong(column, column.values)
                codings[position] = _once_read(codings[position], is_scored=bool(history.rule.key))
        return columns, {name: x.turned for name, x in histories.items() if x.turned is not None}
    if not isinstance(responses, Responses):
        raise InputError(
            f"scores takes a DataFrame or what read_responses gives, not a {type(responses).__name__}."
        )
    # A bank that was fitted to other persons has other bands.
    real = (
        {x.title: x for x in responses.unbanded.columns if x.title not in responses.chosen}
        if responses.marks
        else {}
    )
    own = [real.get(column.title, column) for column in responses.columns]
    matched = match_names([column.title for column in own], names, reading)
    for i, position in matched.items():
        coding, chosen = codings[position], responses.chosen.get(own[i].title)
        if chosen and not coding.is_ordered and not set(coding.labels).isdisjoint(chosen.options):
            own[i] = _as_chosen(own[i], chosen, BLANK in coding.labels)
    scored = {*responses.chosen, *(name for name, rule in responses.earlier_rules.items() if rule.key)}
    for position, (name, coding) in enumerate(zip(names, codings, strict=True)):
        codings[position] = _once_read(coding, is_scored=name in scored)
    return {position: own[i] for i, position in matched.items()}, responses.turned


def persons_on(bank: Stacked, responses: object, reading: Reading) -> tuple[ManyPersons, Array]:
    """Those persons of a DataFrame or of `Responses` who gave any answer, and who they are."""
    codings = codings_of(bank)
    columns, turned = _columns_by_item(responses, bank.names, codings, reading)
    categories = categories_of(columns, bank, codings, reading, turned)
    column_of, answered = np.full(len(bank.names), -1), categories.max(axis=1) > NO_ANSWER
    column_of[list(columns)] = range(len(columns))
    data = Likelihoods(categories[answered], [len(codings[position].codes) for position in columns])
    return ManyPersons(moved(bank.stacks, column_of), data), answered
