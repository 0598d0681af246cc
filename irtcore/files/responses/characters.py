"""Answers that are written as one character each, without anything between them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from ...errors import InputError
from ...limits import MOST_ITEMS_FITTED
from ...reading import Reading
from ..cells import HEAD_ROWS, Sheet

_NO_ANSWER = " .-*_"
_FEWEST_ITEMS, _MOST_SYMBOLS = 5, 7
_SETTING = re.compile(r"^\s*(item1|ni|xwide|key1)\s*=\s*\"?([^\s;\"]+)", re.IGNORECASE | re.MULTILINE)
_END_OF_LABELS = re.compile(r"\s*end\s*(names|labels)\b", re.IGNORECASE)


def _run_of_answers(lines: Sequence[str]) -> tuple[int, int] | None:
    """The longest run of positions, counted from 1, at which the lines hold the same few symbols."""
    width = min(max(map(len, lines), default=0), 2 * MOST_ITEMS_FITTED)
    columns = [Counter(line[i : i + 1] for line in lines) for i in range(width)]
    given = [
        Counter({x: n for x, n in own.items() if x not in _NO_ANSWER and x.isalnum()}) for own in columns
    ]
    varied = [own for own in given if 1 < len(own) <= _MOST_SYMBOLS + 1]
    uses = Counter(symbol for own in varied for symbol in own)
    symbols = {symbol for symbol, times in uses.most_common(_MOST_SYMBOLS) if 4 * times > len(varied)}
    # An option or a rating that few choose is of the same kind as the others, and next to them.
    symbols |= {x for x in uses for y in symbols if abs(ord(x) - ord(y)) == 1 and x.isalpha()}

    def fits(position: int) -> bool:
        own = given[position]
        known = sum(own[symbol] for symbol in symbols)
        return 10 * known > len(lines) and known >= 0.85 * own.total()

    runs = [[*run] for is_in, run in groupby(range(width), fits) if is_in]
    run = max(runs, key=lambda run: sum(len(given[i]) > 1 for i in run), default=[])
    if sum(len(given[i]) > 1 for i in run) < max(_FEWEST_ITEMS, len(run) / 2):
        return None
    return run[0] + 1, run[-1] + 1


def _positions(given: object) -> tuple[int, int]:
    numbers = [int(x) for x in re.findall(r"\d{1,6}", str(given))]
    if len(numbers) != 2 or not 0 < numbers[1] - numbers[0] < MOST_ITEMS_FITTED or not numbers[0]:
        raise InputError(
            "Give the positions of the first and the last answer in a line, counted from 1, such as 6 and 17."
            f" A test here has 2 to {MOST_ITEMS_FITTED} items."
        )
    return numbers[0], numbers[1]


def _fields(lines: Sequence[str], start: int, end: int) -> list[slice]:
    """The parts of the lines between two positions. A sign that all lines have at one place parts them."""

    def is_filled(i: int) -> bool:
        signs = {line[i : i + 1] or " " for line in lines}
        return len(signs) > 1 or signs.pop().isalnum()

    runs = [[*run] for is_in, run in groupby(range(start, end), is_filled) if is_in]
    # The lines are a sample, and a longer name in another line fills the spaces after its field.
    limits = [run[0] for run in runs[1:]] + [end]
    is_spaced = [all(not line[run[-1] + 1 : run[-1] + 2].strip() for line in lines) for run in runs]
    return [
        slice(run[0], limit if spaced else run[-1] + 1)
        for run, limit, spaced in zip(runs, limits, is_spaced, strict=False)
    ]


def _without_a_title(lines: list[str], first: int, last: int, reading: Reading) -> list[str]:
    """A line at the top is no person if most of its answers are signs that nobody else has."""
    filled = [i for i, line in enumerate(lines[:500]) if line.strip()]
    symbols = set(_NO_ANSWER).union(*(lines[i][first - 1 : last] for i in filled[3:]))
    for i in filled[:3] * (len(filled) > 7):
        answers = lines[i][first - 1 : last].replace(" ", "")
        if 2 * sum(x not in symbols for x in answers) > len(answers):
            reading.caution(f"Row {i + 1} is a title, and no person.")
            lines[i] = ""
    return lines


def _of_lines(sheet: Sheet, lines: list[str], first: int, last: int, names: Sequence[str]) -> Sheet:
    filled = [line for line in lines if line.strip()]
    width = max(map(len, filled), default=0)
    if last > width:
        raise InputError(
            f"The answers cannot reach position {last}, since the longest line has {width} characters."
        )
    sample = filled[:: max(1, len(filled) // 2000)] + filled[-1:]
    labels = _fields(sample, 0, first - 1) + _fields(sample, last, min(width, last + 200))
    parts = [*labels, *(slice(i, i + 1) for i in range(first - 1, last))]
    # The field in which the persons differ most is their ID.
    varied = sorted(range(len(labels)), key=lambda i: -len({line[labels[i]] for line in sample}))
    titles = ["ID" if i == varied[0] else f"Label {chr(ord('A') + i % 26)}" for i in range(len(labels))]
    count = last - first + 1
    titles += names if len(set(names)) == len(names) == count else [f"Item {i + 1}" for i in range(count)]

    def rows() -> Iterator[list[str]]:
        return ([line[part].strip("_") for part in parts] if line.strip() else [] for line in lines)

    return replace(sheet, raw_rows=rows, titles=titles)


def _of_control_file(sheet: Sheet, lines: list[str], reading: Reading) -> Sheet | None:
    """Winsteps' settings say where the answers are. The items' names and the persons follow them."""
    end = next((i for i, line in enumerate(lines[:2000]) if line.strip().upper().startswith("&END")), None)
    settings = {key.lower(): value for key, value in _SETTING.findall("\n".join(lines[: end or 0]))}
    if end is None or not (settings.get("item1", "") + settings.get("ni", "-")).isdecimal():
        return None
    if settings.get("xwide", "1") != "1":
        raise InputError(
            "This Winsteps file has answers of several characters (XWIDE). Save them as a table."
        )
    start = next((i for i, line in enumerate(lines) if i > end and _END_OF_LABELS.match(line)), end) + 1
    names = [name for line in lines[end + 1 : start - 1] if (name := line.partition(";")[0].strip())]
    persons = [""] * start + [line * (not line.startswith(";")) for line in lines[start:]]
    if not any(map(str.strip, persons)):
        raise InputError("This Winsteps control file holds no answers. Open the file that its DATA= names.")
    first = int(settings.get("item1", 1))
    first, last = _positions(reading.answers.get("characters") or (first, first + int(settings["ni"]) - 1))
    reading.choices["characters"] = f"{first}-{last}", {}
    found = _of_lines(sheet, persons, first, last, names)
    if not (key := settings.get("key1")):
        return found
    if len(key) != last - first + 1 or len(found.titles) == len(key):
        reading.caution("The file's KEY1 was not used. Give the key yourself.")
        return found
    key_row = ["Key", *[""] * (len(found.titles) - len(key) - 1), *key]
    return replace(
        found, raw_rows=lambda: (key_row if i == start else x for i, x in enumerate(found.raw_rows(), 1))
    )


def _with_a_column_split(sheet: Sheet, rows: list[list[str]], reading: Reading) -> Sheet | None:
    """A table may hold all of a person's answers in one cell."""
    filled = [row for row in rows if any(row)]
    if len(filled) < 6 or max(map(len, filled)) > 8:
        return None
    for i in range(len(filled[-1])):
        cells = [row[i] for row in filled[1 : HEAD_ROWS + 1] if len(row) > i]
        run = _run_of_answers(cells)
        if run and run[0] == 1 and run[1] == max(map(len, cells)) >= 8:
            break
    else:
        return None
    count, symbols = run[1], set("".join(cells)) | set(_NO_ANSWER)
    items = [f"Item {k + 1}" for k in range(count)]
    if any(len(row) > i and len(row[i].rstrip()) > count for row in filled[1:]):
        return None
    head = filled[0] if not set("".join(filled[0][i : i + 1])) <= symbols else None

    def split() -> Iterator[list[str]]:
        for row in rows:
            answers = items if row is head else [x.strip("_") for x in "".join(row[i : i + 1]).ljust(count)]
            yield [*row[:i], *answers, *row[i + 1 :]] if len(row) > i else row

    reading.caution(f"Column {i + 1} holds one character for each item, and was read as {count} items.")
    return replace(sheet, raw_rows=split)


def by_characters(sheets: Sequence[Sheet], sheet: Sheet, reading: Reading) -> Sheet:
    """The same file with a cell for each character, if it is written so; otherwise the `sheet`."""
    given, is_narrow = reading.answers.get("characters"), all(len(row.cells) <= 8 for row in sheet.head)
    if given is not None and given != "none" and not sheet.lines:
        raise InputError("Only a text file can be read by the positions of its characters.")
    if given == "none" or sheet.frame is not None:
        return sheet
    if sheet.lines and any(x.upper().startswith("&END") for x in map(str.strip, islice(sheet.lines(), 2000))):
        lines = [line.rstrip("\r\n") for line in sheet.lines()]
        if found := _of_control_file(sheets[-1], lines, reading):
            return found
    if given is None and not sheet.is_console:
        if not is_narrow or not any(len(cell) >= 8 for row in sheet.head[1:] for cell in row.cells):
            return sheet
        # A space at the start of a cell is a blank answer here.
        rows = csv.reader(sheet.lines(), delimiter=sheet.separator) if sheet.lines else sheet.raw_rows()
        is_split = _with_a_column_split(sheet, list(islice(rows, HEAD_ROWS)), Reading({}))
        rows = csv.reader(sheet.lines(), delimiter=sheet.separator) if sheet.lines else sheet.raw_rows()
        if is_split and (found := _with_a_column_split(sheet, list(rows), reading)):
            return found
        # A comma after a surname makes no table.
        if not sheet.lines or any(len(row.cells) > 2 for row in sheet.head):
            return sheet
    assert sheet.lines
    if given is None:
        head = list(islice(filter(str.strip, sheet.lines()), 10 * HEAD_ROWS))
        run = _run_of_answers([line.rstrip("\r\n") for line in head]) if len(head) > 3 else None
        if not run:
            return sheet
        question = f"Each line seems to hold one character for each item, from position {run[0]} to {run[1]}."
        given = f"{run[0]}-{run[1]}"
        reading.assume(
            "characters", {given: "the first and the last position, also as a pair"}, question, given
        )
    first, last = _positions(given)
    reading.choices["characters"] = f"{first}-{last}", {}
    lines = [line.rstrip("\r\n\x1a") * (not line.startswith(";")) for line in sheet.lines()]
    return _of_lines(sheets[-1], _without_a_title(lines, first, last, reading), first, last, ())
