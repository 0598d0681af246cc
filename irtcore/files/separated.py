"""Text whose cells a separator parts, as the `csv` module reads it.

Making a string of each of a million persons' answers would take most of the time. So NumPy's parser reads
many lines at once into an array, and `csv` takes the lines on which the two might differ. NumPy's byte
strings hold only Latin-1, so lines are read as that, and cells are decoded afterwards.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .sheets import GUARDED, unguarded

_BYTES_AT_ONCE = 400_000
_WIDEST_FIELD = 64
_SPACE_BEFORE_A_QUOTE = re.compile(b"\0 +[\"']")


class Block(NamedTuple):
    """Some rows, with their cells in UTF-8. `decoded` turns those into text."""

    numbers: Array
    short: Array
    """Rows × the columns that are not `long`, as byte strings that end in a zero."""
    long: dict[int, bytes]
    """By column, its cells with zeros between them."""


def decoded(cells: bytes) -> list[str]:
    """The cells that zeros part, without the spaces before them or an apostrophe that guards them."""
    texts = cells.decode().split("\0")
    if b" " in cells and b"\0 " in b"\0" + cells:
        texts = [text.lstrip(" ") for text in texts]
    return list(map(unguarded, texts)) if b"'" in cells else texts


@dataclass(frozen=True)
class SeparatedText:
    """A text in UTF-8, without a byte-order mark or any zero byte. Calling it gives its rows."""

    encoded: bytes
    separator: str

    def __call__(self) -> Iterator[list[str]]:
        return _Parser(self.separator).rows(self._lines())

    def _lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.encoded), encoding="latin-1", newline="")

    def blocks(self, after: int, width: int) -> Iterator[Block | tuple[int, Iterator[list[str]]]]:
        """The rows below row `after`: as blocks of that `width`, or else singly from some row's number on."""
        parser, rest, has_quotes = _Parser(self.separator), self._lines(), b'"' in self.encoded
        list(islice(parser.rows(rest), after))
        while lines := rest.readlines(_BYTES_AT_ONCE):
            if has_quotes and "".join(lines).count('"') % 2:
                lines += _until_a_quote_closes(rest)
            yield parser.block(lines, width) or (
                parser.row + 1,
                parser.rows(chain(lines, rest), until=parser.line + len(lines)),
            )


def _until_a_quote_closes(lines: Iterator[str]) -> Iterator[str]:
    for line in islice(lines, 100):
        yield line
        if line.count('"') % 2:
            return


def _has_a_space_before_a_quote(cells: bytes) -> bool:
    """NumPy would keep such a quotation mark as a part of the cell."""
    has_both = b" " in cells and (b'"' in cells or b"'" in cells)
    return has_both and bool(_SPACE_BEFORE_A_QUOTE.search(b"\0" + cells))


class _Parser:
    """A parser that counts the lines and the rows that it has read, by either way."""

    def __init__(self, separator: str) -> None:
        self.separator, self.line, self.row = separator, 0, 0
        self.widest, self.latest = 0, 0
        """How many cells the widest row had, and the latest."""
        self.field, self.long = 2, set[int]()
        """The bytes that an array has for a cell, and the columns whose cells do not fit in them."""

    def _swallows_rows(self, cells: Iterable[str]) -> bool:
        """Whether a stray quotation mark has made one cell of several rows."""
        least = max(1, self.widest - 2)
        suspects = [cell for cell in cells if cell.count(self.separator) >= least]
        return any(text.count(self.separator) >= least for x in suspects for text in x.splitlines()[1:])

    def rows(self, lines: Iterable[str], until: float = np.inf) -> Iterator[list[str]]:
        """The rows by `csv`, up to the one that reaches line `until`."""
        has_guards, first = False, self.line

        def texts() -> Iterator[str]:
            nonlocal has_guards
            for line in lines:
                has_guards = has_guards or ("'" in line and bool(GUARDED.search(line)))
                yield line if line.isascii() else line.encode("latin-1").decode()

        reader = csv.reader(texts(), delimiter=self.separator, skipinitialspace=True)
        try:
            for cells in reader:
                self.widest, self.latest = max(self.widest, len(cells)), len(cells) or self.latest
                if first + reader.line_num > self.line + 1 and self._swallows_rows(cells):
                    raise csv.Error
                self.line, self.row = first + reader.line_num, self.row + 1
                yield list(map(unguarded, cells)) if has_guards else cells
                if self.line >= until:
                    break
        except csv.Error:
            raise InputError(
                f"A quotation mark before line {first + reader.line_num} is never closed, or a cell is past"
                " the limit of 131,072 characters."
            ) from None

    def _arrays(self, lines: list[str], width: int) -> tuple[Array, dict[int, list[str]]]:
        """The short cells and the long ones. It raises ValueError if a row has another `width`."""
        runs = [(is_long, [*run]) for is_long, run in groupby(range(width), self.long.__contains__)]
        fields = [(str(run[0]), "O" if is_long else f"S{self.field}", (len(run),)) for is_long, run in runs]
        table = np.loadtxt(lines, fields, comments=None, delimiter=self.separator, quotechar='"', ndmin=1)
        parts = [table[str(run[0])] for is_long, run in runs if not is_long]
        short = np.hstack(parts or [np.zeros((len(table), 0), f"S{self.field}")])
        if (last_bytes := short.ravel().view(np.uint8)[self.field - 1 :: self.field]).any():
            self._make_room(width, np.asarray((last_bytes > 0).reshape(short.shape).mean(axis=0)))
            return self._arrays(lines, width)
        long = ((run, table[str(run[0])].T.tolist()) for is_long, run in runs if is_long)
        return short, {column: own for run, cells in long for column, own in zip(run, cells, strict=True)}

    def _make_room(self, width: int, cut: Array) -> None:
        """Take a few columns such as IDs for long, or else widen all. `cut` has their shares of misfits."""
        is_long = cut > (0.5 if self.field < 8 else 0)
        if self.field < _WIDEST_FIELD and not 0 < is_long.sum() <= len(cut) / 4:
            self.field += min(self.field, 8)
        else:
            self.long.update(np.setdiff1d(range(width), list(self.long))[is_long].tolist())

    def _filled(self, lines: list[str], rows: int, long: Iterable[bytes]) -> Array | None:
        """Whether each row is no empty line. It is None if cells that span lines put that in doubt."""
        if rows < len(lines):
            filled = np.array([line[0] not in "\r\n" for line in lines])
            if filled.sum() == rows:
                return filled
            broken = b"\0".join(cells for cells in long if b"\n" in cells or b"\r" in cells)
            breaks = broken.count(b"\n") + broken.count(b"\r") - broken.count(b"\r\n")
            if rows + breaks < len(lines) or self._swallows_rows(filter(None, decoded(broken))):
                return None
        return np.ones(rows, bool)

    def block(self, lines: list[str], width: int) -> Block | None:
        """The rows in these lines, or None if `csv` must read them."""
        # Whether a row of empty cells is a person depends on what follows, so none may end a block.
        last = next((line for line in reversed(lines) if line[0] not in "\r\n"), "")
        if width < 2 or not any(map(str.isalnum, last.encode("latin-1").decode())):
            return None
        written = max(width, self.latest)  # Some programs end each line with a separator.
        try:
            # A quotation mark that is still open would swallow this further row.
            short, cells = self._arrays([*lines, self.separator * (written - 1)], written)
        except ValueError:
            return None
        if any(short[-1]) or any(own.pop() for own in cells.values()) or max(cells, default=0) >= width:
            return None
        short, beyond = np.hsplit(short[:-1], [width - len(cells)])
        long = {column: "\0".join(own).encode("latin-1") for column, own in cells.items()}
        limit, filled = csv.field_size_limit(), self._filled(lines, len(short), long.values())
        if (
            filled is None
            or beyond.any()
            or any(len(long[x]) > limit < max(map(len, cells[x])) for x in long)
            or any(map(_has_a_space_before_a_quote, [short.tobytes(), *long.values()]))
        ):
            return None
        numbers, self.widest = self.row + 1 + np.flatnonzero(filled), max(self.widest, written)
        self.line, self.row = self.line + len(lines), self.row + len(filled)
        return Block(numbers, np.ascontiguousarray(short), long)
