"""Rows are read in blocks, and the edges of those must not show."""

import numpy as np
import pytest

from irtcore import InputError, read_responses
from irtcore.files.cells import File

ANSWERS = np.random.default_rng(0).integers(0, 3, (601, 3))


def lines():
    return [f"P{i},{a},{b},{c}" for i, (a, b, c) in enumerate(ANSWERS)]


def read(rows):
    return read_responses(File("long.csv", "\n".join(["id,q1,q2,q3", *rows]).encode()))


@pytest.mark.parametrize("persons", [200, 201, 255, 256, 257, 601])
def test_each_person_keeps_their_id_and_their_answers(persons):
    found = read(lines()[:persons])
    assert found.persons == [f"P{i}" for i in range(persons)]
    assert found.answers.tolist() == ANSWERS[:persons].tolist()


@pytest.mark.parametrize(("at", "count"), [(199, 1), (200, 1), (198, 4), (150, 450)])
def test_rows_of_empty_cells_keep_their_place_between_persons_and_go_at_the_end(at, count):
    rows = [*lines()[:at], *[",,,"] * count, *lines()[at:], *[",,,"] * 300]
    found = read(rows)
    assert found.answers.tolist() == np.insert(ANSWERS, [at] * count, -1, axis=0).tolist()


def test_a_fault_in_a_later_block_is_named_by_its_row_in_the_file():
    rows = lines()
    rows[450] += ",2"
    with pytest.raises(InputError, match="Row 453 has 5 cells"):
        read([*rows[:100], "", *rows[100:]])
