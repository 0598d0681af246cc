"""Tell a question that a person skipped from one that she was not given."""

from collections.abc import Collection, Sequence

import numpy as np

from ..arrays import Array, some_rows
from ..columns import Column, meaning
from ..reading import Reading

_FEWEST_ALIKE = 5
"""Fewer persons may well have skipped the same questions."""
_PERSONS_SAMPLED = 5000
_MOST_NEAR_MISSES = 0.2


def _by_versions(blank: Array, versions: Array) -> Array:
    """What nobody with her version answered."""
    not_given = np.zeros_like(blank)
    for version in np.unique(versions).tolist():
        if (rows := versions == version).sum() > 2:
            not_given[rows] = blank[rows].all(axis=0)
    return not_given


def _by_alternatives(blank: Array) -> Array:
    """The other of two questions that hardly anybody answered both of, though many should have."""
    given = (~blank[some_rows(len(blank), _PERSONS_SAMPLED)]).astype(np.float32)
    together = given.T @ given
    expected = np.outer(together.diagonal(), together.diagonal()) / len(given)
    excludes = (10 * together <= expected) & (expected >= _FEWEST_ALIKE)
    not_given = np.zeros_like(blank)
    for item in np.flatnonzero(excludes.any(axis=1)).tolist():
        not_given[:, item] = blank[:, item] & ~blank[:, excludes[item]].all(axis=1)
    return not_given


def _by_booklets(blank: Array) -> Array:
    """A large set of questions that many persons lack, and exactly that set.

    Those who run out of time lack the last questions too, but each stops somewhere else. Where many skip the
    same hard questions, many others skip all of them but one.
    """
    sample = blank[some_rows(len(blank), _PERSONS_SAMPLED)]
    packed = np.ascontiguousarray(np.packbits(sample, axis=1))
    _, first, times = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True)
    patterns = sample[first]
    sizes, items = patterns.sum(axis=1), blank.shape[1]
    is_large = sizes >= max(3, 0.15 * items)
    is_an_end = is_large & (patterns == (np.arange(items) >= items - sizes[:, None])).all(axis=1)
    is_booklet = is_large & (times >= max(_FEWEST_ALIKE, len(sample) / 50))
    is_booklet &= ~is_an_end | (times > 0.8 * times[is_an_end].sum()) & (times > len(sample) / 5)
    not_given, is_placed = np.zeros_like(blank), np.zeros(len(blank), bool)
    for booklet in np.flatnonzero(is_booklet)[np.argsort(-times[is_booklet], kind="stable")].tolist():
        answered = sizes[booklet] - blank[:, patterns[booklet]].sum(axis=1)
        if (answered == 1).sum() > _MOST_NEAR_MISSES * (answered == 0).sum():
            continue
        rows = (answered == 0) & ~is_placed
        not_given[rows], is_placed = patterns[booklet], is_placed | rows
    return not_given


def not_given(blank: Array, versions: Array | None = None) -> Array:
    """Which `blank` cells, of persons × items, are questions that the person never had.

    If hardly anybody has answered most of the rest, each had a draw of her own, and no blank is her fault.
    """
    if not blank.any():
        return blank
    found = _by_alternatives(blank) | _by_booklets(blank)
    if versions is not None:
        found |= _by_versions(blank, versions)
    left = (blank & ~found).sum(axis=1, dtype=np.int16) / np.maximum((~found).sum(axis=1, dtype=np.int16), 1)
    return blank if len(blank) >= 2 * _FEWEST_ALIKE and np.quantile(left, 0.1) >= 0.2 else found


def _is_marked(column: Column) -> Array | None:
    """Whether the file has points for each person, if it has them beside the answers."""
    points = column.marking and column.marking.points
    return None if points is None else ~np.isnan(points)[column.cells]


def skipped_items(
    items: Sequence[Column], missing: Collection[str], rule: str, version: Column | None, reading: Reading
) -> tuple[dict[str, Array], bool]:
    """Who left a blank on each item that counts as wrong by the `rule`, and whether every blank does.

    Someone who answered nothing was absent, rather than wrong throughout.
    """
    if rule == "missing":
        return {}, False
    blank, is_marked = (
        np.array([x.is_empty for x in items]),
        np.zeros((len(items), len(items[0].cells)), bool),
    )
    is_present = np.zeros(blank.shape[1], bool)
    for i, column in enumerate(items):
        if (marked := _is_marked(column)) is not None:
            is_marked[i] = marked
        is_answer = [
            bool(x) and meaning(x) not in missing for x in map(column.answer, range(len(column.texts)))
        ]
        if struck := [place for place, text in enumerate(column.texts) if text and meaning(text) in missing]:
            blank[i] &= ~np.isin(column.cells, struck)
        is_present |= np.take(is_answer, column.cells) | is_marked[i]
    blank &= is_present
    spared = 0
    if rule == "if_given":
        versions = version.cells[is_present] if version else None
        unmarked = (blank & ~is_marked).compress(is_present, axis=1)
        unasked = not_given(unmarked.T, versions).T
        if (blank & is_marked).any():  # The file gives a skipped question its nought.
            unasked = unasked | unmarked & is_marked.any(axis=1, keepdims=True)
        if spared := int(np.count_nonzero(unasked)):
            blank[:, is_present] &= ~unasked
    tell = reading.note if reading.answers.get("blanks") else reading.caution
    if blank.any():
        tell(f"{np.count_nonzero(blank):,} empty cells count as wrong.")
    if spared:
        tell(
            f"{spared:,} empty cells are taken for questions that the person was not given, and do not count."
        )
    return dict(zip((column.title for column in items), blank, strict=True)), not spared
