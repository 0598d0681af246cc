"""Files that were damaged in their bytes or retyped in their cells."""

import io
import zipfile

from hypothesis import strategies as st

from tests.bad_input.values import JUNK, NUMBERS

PIECES = [
    b",",
    b";",
    b"\t",
    b" ",
    b"\n",
    b'"',
    b"NA",
    b"-",
    b"0",
    b"9",
    b"99999",
    b"1e-320",
    b"1e9",
    b".",
    b"a1",
    b"d",
    b"b",
    b"$",
    b"\xff",
    b"\xc2\xb2",
    b"{",
    b"null",
    b"[]",
]


@st.composite
def damaged(draw, samples):
    content = bytearray(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, max(0, len(content) - 1)))
        content[start : start + draw(st.sampled_from([0, 1, 1, 3, 17, 200]))] = draw(
            st.sampled_from([b"", *PIECES])
        )
    return bytes(content)


@st.composite
def overwritten(draw, content):
    """Binary formats count their bytes, so these stay in place."""
    content = bytearray(content)
    for _ in range(draw(st.integers(1, 4))):
        content[draw(st.integers(0, len(content) - 1))] = draw(st.sampled_from([0, 1, 2, 48, 127, 128, 255]))
    return bytes(content[: draw(st.none() | st.integers(0, len(content)))])


@st.composite
def damaged_inside(draw, content):
    """The checksums of an archive would stop any damage before it reached the reader."""
    archive, repacked = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    hit = draw(st.sampled_from([name for name in archive.namelist() if name.endswith(".xml")]))
    with zipfile.ZipFile(repacked, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, draw(damaged([archive.read(name)])) if name == hit else archive.read(name))
    return repacked.getvalue()


CELLS = NUMBERS | JUNK | st.sampled_from(["A", "b", "AB", "Key", "Total", "1 / 2", "1,5", "Version", "=1+1"])


@st.composite
def retyped(draw, tables):
    """It stays a table, so the damage reaches what lies beyond the splitting into cells."""
    rows = [list(row) for row in draw(st.sampled_from(tables))]
    for _ in range(draw(st.integers(0, 3))):
        i, j = draw(st.integers(0, len(rows) - 1)), draw(st.integers(0, len(rows[0]) - 1))
        match draw(st.sampled_from(["cell", "title", "row", "column", "repeat", "double", "drop", "end"])):
            case "cell":
                rows[i][j] = draw(CELLS)
            case "title":
                rows[0][j] = draw(CELLS | st.sampled_from(rows[0]))
            case "row":
                rows[i] = [draw(CELLS)] * len(rows[0])
            case "column":
                cell = draw(CELLS)
                rows[1:] = [[*row[:j], cell, *row[j + 1 :]] for row in rows[1:]]
            case "repeat":
                rows += [list(row) for row in rows[i:]]
            case "double":
                rows = [[*row, row[j]] for row in rows]
            case "drop" if len(rows[0]) > 1:
                rows = [row[:j] + row[j + 1 :] for row in rows]
            case "end":
                del rows[i + 1 :]
    return rows
