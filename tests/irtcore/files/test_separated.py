"""Blocks of text that NumPy parses hold what the `csv` module reads there."""

import csv
import io
import random
from collections import Counter

import numpy as np
import pytest

from irtcore import InputError, read_responses
from irtcore.columns import cell_value, cell_values
from irtcore.files import separated
from irtcore.files.cells import File
from irtcore.files.responses import distinct_cells
from irtcore.files.responses.distinct_cells import DistinctCells
from irtcore.files.separated import Block, SeparatedText
from irtcore.files.sheets import unguarded
from irtcore.texts import clean

ANSWERS = [
    ["0", "1"],
    ["A", "B", "C", "", "NA"],
    ["0,5", "1.0", "1", "01", " 1", "1 ", "-9"],
    ["Stimme zu", "Stimme zu, völlig", "Никогда", "à\x85", "同意", "#1", "'=x", "'", "a\\"],
    ["x" * 7, "x" * 8, "x" * 9, "x" * 63, "x" * 64, "x" * 70],
    ['5" wide', '"', "one\ntwo", "one\r\n\r\ntwo", "a\rb", "a;b|c\td", "", " '-1"],
]
SLIPS = ['"', ' "', '""', "\n", "\r", "\r\n", " ", ",", ";", "\t", "|", "\n\n"]


def any_text(chance):
    separator, width = chance.choice(",;\t|"), chance.randint(2, 9)
    usual = chance.choice(ANSWERS)
    kinds = [chance.choice([usual] * 12 + ANSWERS + [range(10), range(10**5)]) for _ in range(width)]
    text, quoting = io.StringIO(), chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending, spare = chance.choice(["\n", "\r\n", "\r", "\r\r\n"]), [""] * (chance.random() < 0.2)
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerows([*map(chance.choice, kinds), *spare] for _ in range(chance.randint(2, 60)))
    written = text.getvalue()[: chance.choice([None, -1])]
    for _ in range(chance.choice([0, 0, 1, 4])):
        at = chance.randrange(len(written))
        written = written[:at] + chance.choice(SLIPS) + written[at + chance.randint(0, 1) :]
    return written, separator, width


def in_blocks(text, width, ways):
    """The numbers and the cells of the rows below the first, cut or filled to the width."""
    read, numbers = DistinctCells(width), []
    for part in text.blocks(1, width):
        ways[type(part)] += 1
        if isinstance(part, Block):
            numbers += part.numbers.tolist()
            read.add_block(part)
            continue
        for number, cells in enumerate(part[1], part[0]):
            if cells:
                numbers.append(number)
                read.add_rows([(cells + [""] * width)[:width]])
    columns = [read.pop() for _ in range(width)]
    for places, texts in columns:
        assert len(set(texts[1:])) == len(texts) - 1
        assert list(dict.fromkeys(places.tolist())) == list(range(1, len(texts)))
    cells = ([texts[place].lstrip(" ") for place in places] for places, texts in columns)
    return list(zip(numbers, map(list, zip(*cells, strict=True)), strict=True))


def test_blocks_hold_the_cells_and_the_row_numbers_that_csv_reads(monkeypatch):
    ways = Counter()
    for seed in range(800):
        chance = random.Random(seed)
        monkeypatch.setattr(separated, "_BYTES_AT_ONCE", chance.choice([1, 60, 300, 10**6]))
        monkeypatch.setattr(distinct_cells, "_FEW", chance.choice([3, 255]))
        written, separator, width = any_text(chance)
        text = SeparatedText(written.encode(), separator)
        try:
            list(text())
        except InputError as refusal:
            with pytest.raises(InputError, match=str(refusal)):
                in_blocks(text, width, ways)
            ways[InputError] += 1
            continue
        rows = csv.reader(io.StringIO(written, newline=""), delimiter=separator, skipinitialspace=True)
        expected = [
            (number, [unguarded(cell).lstrip(" ") for cell in (cells + [""] * width)[:width]])
            for number, cells in enumerate(rows, 1)
            if cells and number > 1
        ]
        assert in_blocks(text, width, ways) == expected, seed
    assert ways[Block] > ways[tuple] > 500 and ways[InputError] > 10


def test_many_codes_and_ids_that_recur_keep_their_cells(monkeypatch):
    monkeypatch.setattr(separated, "_BYTES_AT_ONCE", 2000)
    chance = random.Random(0)
    rows = [
        [f"P{i % 2500}", *(str(chance.randrange(top)) for top in (2, 200, 300, 9999))] for i in range(3000)
    ]
    text = SeparatedText("\n".join(map(",".join, rows)).encode(), ",")
    assert in_blocks(text, 5, Counter()) == list(enumerate(rows, 1))[1:]


@pytest.mark.parametrize(
    ("odd", "message"),
    [("1,0,1,1", "Row 702 has 4 cells"), (f"{'x' * 131_073},0,1", "before line 702")],
    ids=["a further cell", "a long cell"],
)
def test_a_fault_after_many_blocks_is_named_by_its_row(monkeypatch, odd, message):
    monkeypatch.setattr(separated, "_BYTES_AT_ONCE", 500)
    lines = ["id,q1,q2", *(f"P{i},{i % 2},{i // 2 % 2}" for i in range(700)), odd, "Q,1,1"]
    with pytest.raises(InputError, match=message):
        read_responses(File("many.csv", "\n".join(lines).encode()))


def test_the_values_of_many_cells_are_those_of_each():
    chance, parts = (
        random.Random(0),
        [*"0011959+-−.,eE*_ x٣", "NA", "true", "null", "#NULL!", "inf", "9" * 200],
    )
    texts = [clean("".join(chance.choices(parts, k=chance.randint(0, 5)))) for _ in range(4000)]
    for some in [texts, ["-1e999", "1e3", "007", "0" * 401], *(texts[i : i + 4] for i in range(0, 4000, 4))]:
        np.testing.assert_array_equal(cell_values(some), list(map(cell_value, some)))
