"""The table of marks, with who passes and whose marks have changed. Only the tab holds it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from irtcore.arrays import Array
from irtcore.numerals import number, quoted, write_number
from irtcore.progress import stage
from irtcore.scoring.marks import Marks
from irtcore.ties import rounded

from ...live.nodes import Node, el
from ...live.page import Outcome, Upload
from ...live.scene import Scene
from ...widgets.controls import button, setting
from ...widgets.tables import note, scrolling, sentence
from ...widgets.terms import explained
from ...widgets.words import listed
from .marking import Marking, ScaleScores, has_a_total, marking, scale_scores, what_changed
from .state import ANALYSIS

ROWS = 500
"""The number of persons that are drawn at a time."""
_MOST_CELLS_TO_FIT = 1_000_000
"""For more answers, θ would hold the table up, and is left to the download."""
_NO_TOTAL = "Each scale has its own sum, out of the most that a person's answers to it could give."


def points_text(points: float) -> str:
    return write_number(float(rounded(points, 2))).replace("-", "−")


def _out_of(marks: Marks, i: int) -> str:
    return (
        ""
        if np.isnan(marks.points[i])
        else f"{points_text(marks.points[i])}/{points_text(marks.possible[i])}"
    )


def _count(who: Array, verb: str, ending: str = "s") -> str:
    """A count with its verb, such as "3 pass", "1 passes" or "nobody passes"."""
    count = int(who.sum())
    return f"{f'{count:,}' if count else 'nobody'} {verb}{ending * (count < 2)}"


def _overview(found: Marking) -> str:
    marks, present = found.marks, ~found.sheet.absent
    text = f"The mean is {number(float(np.nanmean(marks.points)), 1)}"
    if is_out_of_one := np.ptp(marks.possible[present]) == 0:
        text += f" of {points_text(possible := marks.possible[present][0])}"
    text += f" points, or {number(float(np.nanmean(marks.percent)), 0)}%."
    if found.pass_mark is None:
        return text
    passes = marks.passes(found.pass_mark)
    needed = f", which is {points_text(possible * found.pass_mark / 100)} points" if is_out_of_one else ""
    outcome = f"{_count(passes, 'pass', 'es')} and {_count(present & ~passes, 'fail')}"
    return f"{text} At {write_number(found.pass_mark)}%{needed}, {outcome}."


def _effect(found: Marking) -> str:
    moved = found.changes
    if not (moved.rises | moved.falls).any():
        return "No mark changes."
    text = f"So {_count(moved.rises, 'gain')} and {_count(moved.falls, 'lose')}."
    if found.pass_mark is None:
        return text
    if not (moved.now_passes | moved.now_fails).any():
        return f"{text} The same persons pass."
    up, down = _count(moved.now_passes, "now pass", "es"), _count(moved.now_fails, "now fail")
    return f"{text} Of these, {up} and {down}."


def effect(scene: Scene, upload: Upload) -> Outcome:
    return Outcome(scene, rows=el("p", _effect(marking(scene, upload))))


def _results(found: Marking, pass_mark: float) -> Array:
    moved, passes = found.changes, found.marks.passes(pass_mark)
    kinds = [found.sheet.absent, moved.now_passes, moved.now_fails, passes]
    return np.select(kinds, ["", "now passes", "now fails", "passes"], "fails")


def _columns(
    found: Marking, scales: Sequence[ScaleScores], rows: Array, with_total: bool
) -> Iterator[tuple[str, str, list[str]]]:
    """The title, the class and the cells of each column."""
    marks, moved, absent = found.marks, found.changes, found.sheet.absent

    def cells(write: Callable[[int], str], otherwise: str = "") -> list[str]:
        return [otherwise if absent[i] else write(i) for i in rows.tolist()]

    for title, names in found.sheet.identity.items():
        yield title, "who", [names[i] for i in rows.tolist()]
    if with_total:
        percent = marks.percent
        yield "Points", "points", cells(lambda i: _out_of(marks, i), "absent")
        yield "Percent", "", cells(lambda i: f"{number(percent[i], 1)}%")
    if with_total and (before := found.before):
        arrows = np.select([moved.rises, moved.falls], ["↑", "↓"], "")
        is_out_of_other = np.nan_to_num(before.possible - marks.possible).any()

        def was(i: int) -> str:
            out_of = f"/{points_text(before.possible[i])}" * bool(is_out_of_other)
            return f"{points_text(before.points[i])}{out_of} {arrows[i]}" * bool(arrows[i])

        yield "Was", "change", cells(was)
    if found.pass_mark is not None:
        yield "Result", "result", _results(found, found.pass_mark)[rows].tolist()
    yield "Answered", "minor", cells(lambda i: f"{marks.answered[i]:,}")
    for name, own, theta, se in scales:
        if name:
            yield name, "", [_out_of(own, i) for i in rows.tolist()]
        if theta is not None and se is not None:
            pairs = zip(theta[rows], se[rows], strict=True)
            yield (
                "θ ± standard error",
                "minor theta",
                ["" if np.isnan(x) else f"{number(x, 1)} ± {number(e, 1)}" for x, e in pairs],
            )


def _table(found: Marking, scales: Sequence[ScaleScores], rows: Array, with_total: bool) -> Node:
    columns, moved = list(_columns(found, scales, rows, with_total)), found.changes
    crosses = moved.now_passes | moved.now_fails
    head = (
        el("th", *([title] if kind == "who" else explained(title)), scope="col", classes=kind)
        for title, kind, _ in columns
    )
    body = (
        el(
            "tr",
            *(el("td", own[k], classes=kind) for _, kind, own in columns),
            classes="crosses" * bool(crosses[row]),
        )
        for k, row in enumerate(rows)
    )
    return el("table.marks", el("thead", el("tr", *head)), el("tbody", *body))


def _pages(first: int, count: int) -> Node:
    if count <= ROWS:
        return None
    last = min(first + ROWS, count)
    return el(
        "div.row",
        el("span.note", f"{first + 1:,} to {last:,} of {count:,}"),
        button("Earlier", setting(row=max(first - ROWS, 0)), disabled=not first),
        button("Later", setting(row=last), disabled=last == count),
    )


def _notes(found: Marking, has_theta: bool, with_total: bool) -> str:
    sheet, responses = found.sheet, found.responses
    blanks, gaps = ~np.isnan(sheet.points) & ~sheet.answered, np.isnan(sheet.points[~sheet.absent])
    stated = {*responses.full_marks, *responses.chosen}
    guessed = [
        quoted(x)
        for x, top in zip(sheet.items, sheet.full_marks, strict=True)
        if x not in stated and top != 1
    ]
    texts = [
        (sheet.absent.any(), "Someone without any answer is absent, and gets no mark."),
        (blanks.any(), "A blank counts as wrong."),
        (
            gaps.any(),
            "Each mark is out of the questions that count for that person, which some blanks do not.",
        ),
        (
            guessed and with_total,
            f"The file gives no full marks for {listed(guessed, most=3)}, so the top score stands for them.",
        ),
        (
            has_theta and responses.marks,
            "θ does not count each question by its points, so it may put two persons in another order.",
        ),
        (responses.answers.size > _MOST_CELLS_TO_FIT, "The download also has θ."),
    ]
    return " ".join(text for applies, text in texts if applies)


def marks(scene: Scene, upload: Upload) -> Outcome:
    opened, found = scene.document(ANALYSIS), marking(scene, upload)
    # A class is marked by its points, and a rough θ beside them would only seem to dispute them.
    is_a_class = opened.of_a_class and opened.of_a_class.is_marked
    has_theta = not is_a_class and found.responses.answers.size <= _MOST_CELLS_TO_FIT
    scales = scale_scores(opened, found, stage(upload.report, 0.5, 1) if has_theta else None)
    moved = found.changes
    chosen = {"changed": moved.rises | moved.falls, "crossed": moved.now_passes | moved.now_fails}
    is_chosen = chosen.get(scene["who"]) if found.before else None
    rows = np.arange(len(found.sheet.absent)) if is_chosen is None else np.flatnonzero(is_chosen)
    first = scene["row"] if scene["row"] < len(rows) else 0
    with_total = has_a_total(opened, found)
    table = _table(found, scales, rows[first : first + ROWS], with_total)
    tree = el(
        "div.marking",
        el("p.all-clear", what_changed(opened) + f" {_effect(found)}" * with_total, id="changed")
        if found.before
        else None,
        sentence(_overview(found) if with_total else _NO_TOTAL),
        scrolling("Marks", table, classes="fills"),
        _pages(first, len(rows)),
        note(text) if (text := _notes(found, has_theta, with_total)) else None,
    )
    return Outcome(scene, rows=tree)
