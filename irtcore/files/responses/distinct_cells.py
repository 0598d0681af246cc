"""Number the distinct cells of each column as the rows come in."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count
from operator import itemgetter

import numpy as np

from ...arrays import Array
from ...columns import rows_alike
from ...limits import MOST_DISTINCT_CELLS
from ..separated import Block, decoded

_FEW = 255
_SLOT_BITS = 9


class _Cells:
    """A column as it is read: its distinct cells, and each row's place among them, counted from 1."""

    def __init__(self) -> None:
        self.written: dict[str, int] = defaultdict(count(1).__next__)
        self.places: bytearray | array[int] = bytearray()
        self.waiting = list[str]()
        """The later cells of a column such as an ID, where hardly any recur. They are numbered last."""

    def _look_up(self, cells: Sequence[str]) -> Array:
        places = itemgetter(*cells)(self.written) if len(cells) > 1 else [self.written[cells[0]]]
        if len(self.written) <= _FEW:
            return np.frombuffer(bytes(places), np.uint8)
        if isinstance(self.places, bytearray):
            self.places = array("I", iter(self.places))
        return np.array(places, "I")

    def append(self, places: Array) -> None:
        if isinstance(self.places, bytearray):
            self.places += places.tobytes()
        else:
            self.places.frombytes(places.astype("I").tobytes())

    @property
    def is_varied(self) -> bool:
        return len(self.written) > max(_FEW, 0.9 * len(self.places))

    def add(self, cells: Sequence[str]) -> None:
        if self.is_varied:
            self.waiting += cells
        else:
            self.append(self._look_up(cells))

    def add_with_known(self, places: Array, others: Sequence[str]) -> Array:
        """Add rows whose `places` are known, but for the zeros. It gives the places of those `others`."""
        found = self._look_up(others)
        places = places.astype(found.dtype)
        places[places == 0] = found
        self.append(places)
        return found

    def catch_up(self) -> None:
        if self.waiting:
            self.append(self._look_up(self.waiting))
            self.waiting = []

    def numbered(self) -> tuple[Array, list[str]]:
        """The places and the cells, with an empty cell in front."""
        texts, places = ["", *self.written], np.asarray(self.places)
        if self.waiting:
            cells = texts[1:] + self.waiting
            first, alike = np.arange(len(cells)), rows_alike(cells).tolist()
            first[alike] = list(map(dict[str, int]().setdefault, map(cells.__getitem__, alike), alike))
            is_first = first == np.arange(len(cells))
            places = np.append(places, np.cumsum(is_first)[first[len(self.written) :]])
            texts = ["", *(compress(cells, is_first.tolist()) if alike else cells)]
        return places.astype(np.min_scalar_type(len(texts) - 1)), texts


class _Cache:
    """The places of short cells that were met before: a hash table for each column, which may forget."""

    def __init__(self, short: Array) -> None:
        self.layout = columns, size = short.shape[1], short.itemsize
        word = np.dtype(f"u{min(size, 8)}")
        shape = columns, size // word.itemsize
        self.factors = np.random.default_rng(0).integers(np.iinfo(word).max, size=shape, dtype=word) | 1
        self.keys = np.zeros((columns << _SLOT_BITS, shape[1]), word)
        self.places = np.zeros(columns << _SLOT_BITS, np.uint8)

    def _keys_and_slots(self, cells: Array, columns: Array) -> tuple[Array, Array]:
        keys = cells[..., None].view(self.keys.dtype.newbyteorder("<"))
        hashes = keys[..., 0]  # A cell of one byte has a slot to itself.
        if cells.itemsize > 2:
            hashes = hashes * self.factors[columns, 0]
            for i in range(1, keys.shape[-1]):
                hashes += keys[..., i] * self.factors[columns, i]
            hashes >>= 8 * hashes.itemsize - _SLOT_BITS
        return keys, np.add(hashes, columns << _SLOT_BITS, dtype=np.intp, casting="unsafe")

    def places_of(self, short: Array) -> Array:
        """Rows × columns, with 0 for a cell that is not known."""
        keys, slots = self._keys_and_slots(short, np.arange(short.shape[1]))
        places = self.places.take(slots)
        if short.itemsize > 2:
            for are_equal in np.moveaxis(self.keys.take(slots, axis=0) == keys, -1, 0):
                places *= are_equal
        return places

    def keep(self, column: int, cells: Array, places: Array) -> None:
        keys, slots = self._keys_and_slots(cells, np.array([column]))
        slots, first = np.unique(slots, return_index=True)
        self.keys[slots], self.places[slots] = keys[first], places[first]


class DistinctCells:
    def __init__(self, width: int) -> None:
        self._columns = [_Cells() for _ in range(width)]
        self._cache: _Cache | None = None

    def different(self) -> int:
        """How many different cells are known. Those that wait are numbered before they are too many."""
        if sum(len(x.written) + len(x.waiting) + 1 for x in self._columns) > MOST_DISTINCT_CELLS:
            for column in self._columns:
                column.catch_up()
        return sum(len(column.written) + 1 for column in self._columns)

    def add_rows(self, rows: Sequence[Sequence[str]]) -> None:
        for column, cells in zip(self._columns, zip(*rows, strict=True), strict=True):
            column.add(cells)

    def add_block(self, block: Block) -> None:
        for i, cells in block.long.items():
            self._columns[i].add(decoded(cells))
        # A column that becomes long never comes back, so the same layout means the same columns.
        if not self._cache or self._cache.layout != (block.short.shape[1], block.short.itemsize):
            self._cache = _Cache(block.short)
        known = np.ascontiguousarray(self._cache.places_of(block.short).T)
        columns = (column for i, column in enumerate(self._columns) if i not in block.long)
        for i, (column, places) in enumerate(zip(columns, known, strict=True)):
            if column.is_varied:
                column.add(decoded(b"\0".join(block.short[:, i].tolist())))
            elif places.all():
                column.append(places)
            else:
                unknown = block.short[places == 0, i]
                found = column.add_with_known(places, decoded(b"\0".join(unknown.tolist())))
                if len(column.written) <= _FEW:
                    self._cache.keep(i, unknown, found)

    def pop(self) -> tuple[Array, list[str]]:
        """The places and the cells of the first column, whose memory is then free."""
        return self._columns.pop(0).numbered()
