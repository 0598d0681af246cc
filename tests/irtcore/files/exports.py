"""One simulated class, as exam tools write it."""

import csv
import io

import numpy as np

from irtcore.files.cells import File

PUPILS, QUESTIONS = 28, 8
_RANDOM = np.random.default_rng(26)
KEY = np.array([*"BDACCABD"])
OTHER_KEY = np.array([*"CDBACDAB"])
WORTH = np.array([1, 1, 2, 1, 1, 3, 1, 2])
RIGHT = _RANDOM.logistic(size=(PUPILS, QUESTIONS)) < _RANDOM.normal(0.4, 1, (PUPILS, 1))
POINTS = RIGHT * WORTH
IDS = [f"{7100 + 3 * i}" for i in range(PUPILS)]
NAMES = [f"P{i + 1:02}" for i in range(PUPILS)]
MAILS = [f"{name.lower()}@example.org" for name in NAMES]
WORDS = {"A": "nucleus", "B": "ribosome", "C": "membrane", "D": "vacuole"}
WORDING = [
    f"Which part is the key to {x}?"
    for x in ["growth", "repair", "storage", "transport", "shape", "signals", "heat", "division"]
]
_SLIPS = _RANDOM.integers(1, 4, RIGHT.shape)


def chosen(keys):
    """The letters that give `RIGHT` under these keys, of one version or of each pupil."""
    places = np.searchsorted([*"ABCD"], np.broadcast_to(keys, RIGHT.shape))
    return np.array([*"ABCD"])[(places + _SLIPS * ~RIGHT) % 4]


LETTERS = chosen(KEY)
VERSIONS = np.array(["A", "B"] * (PUPILS // 2))
KEYS = np.where(VERSIONS[:, None] == "A", KEY, OTHER_KEY)


def saved(rows, name="exam.csv", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return File(name, text.getvalue().encode())


def table(person, question, totals=lambda p: {}):
    """From the titles and cells of a pupil's own columns, and those of her answer to one question."""

    def pairs(p):
        yield from person(p).items()
        for q in range(QUESTIONS):
            yield from question(p, q)
        yield from totals(p).items()

    return [[title for title, _ in pairs(0)], *([cell for _, cell in pairs(p)] for p in range(PUPILS))]


def word(p, q):
    return WORDS[LETTERS[p, q]]


def zipgrade(keys=KEYS, version=True):
    letters, keys = chosen(keys), np.broadcast_to(keys, RIGHT.shape)
    return table(
        lambda p: (
            {"Quiz Name": "Cells", "Class": f"Block {p % 3}", "Student Last Name": NAMES[p]}
            | {"Student ID": IDS[p], "Earned Points": POINTS[p].sum(), "Possible Points": WORTH.sum()}
            | ({"Key Version": VERSIONS[p]} if version else {})
        ),
        lambda p, q: [
            (f"#{q + 1} Student Response", letters[p, q]),
            (f"#{q + 1} Primary Answer", keys[p, q]),
            (f"#{q + 1} Grade Mark", "XC"[int(RIGHT[p, q])]),
            (f"#{q + 1} Points Earned", POINTS[p, q]),
            (f"#{q + 1} Points Possible", WORTH[q]),
        ],
    )


def canvas():
    return table(
        lambda p: {
            "name": NAMES[p],
            "id": IDS[p],
            "section": "Biology",
            "submitted": "2031-03-01 10:00:00 UTC",
        },
        lambda p, q: [(f"{8800 + q}: {WORDING[q]}", word(p, q)), (f"{WORTH[q]:.1f}", f"{POINTS[p, q]:.1f}")],
        lambda p: {"n correct": RIGHT[p].sum(), "n incorrect": (~RIGHT[p]).sum(), "score": POINTS[p].sum()},
    )


def canvas_new_quizzes():
    return table(
        lambda p: {"Name": NAMES[p], "ID": IDS[p], "Attempt": 1},
        lambda p, q: [
            ("ItemID", 8800 + q),
            ("ItemType", "choice"),
            (WORDING[q], word(p, q)),
            ("EarnedPoints", POINTS[p, q]),
            ("Status", "Graded"),
        ],
        lambda p: {
            "NumberOfCorrect": RIGHT[p].sum(),
            "PointsPossible": WORTH.sum(),
            "OverallScore": POINTS[p].sum(),
        },
    )


def microsoft_forms():
    return table(
        lambda p: (
            {"ID": p + 1, "Start time": f"3/1/31 10:{p:02}:00", "Email": MAILS[p], "Name": NAMES[p]}
            | {"Total points": POINTS[p].sum(), "Quiz feedback": ""}
            | {"Your class": f"9{'ab'[p % 2]}", "Points - Your class": "", "Feedback - Your class": ""}
        ),
        lambda p, q: [
            (WORDING[q], word(p, q)),
            (f"Points - {WORDING[q]}", POINTS[p, q]),
            (f"Feedback - {WORDING[q]}", ""),
        ],
    )


def google_forms():
    long = "Read the passage on the cell, and look at the drawing beside it. " * 2 + "Now:"
    return table(
        lambda p: (
            {"Timestamp": f"2031/03/01 9:{p:02}:11 AM GMT", "Username": MAILS[p]}
            | {"Total score": f"{POINTS[p].sum():.2f} / {WORTH.sum()}"}
            | {"Name": NAMES[p], "Name [Score]": "-- / 0", "Name [Feedback]": ""}
        ),
        lambda p, q: [
            (f"{long} {WORDING[q]}", word(p, q)),
            (f"{long} {WORDING[q]} [Score]", f"{POINTS[p, q]:.2f} / {WORTH[q]}"),
            (f"{long} {WORDING[q]} [Feedback]", ""),
        ],
    )


def _moodle(p):
    return {
        "Last name": NAMES[p],
        "Email address": MAILS[p],
        "State": "Finished",
        "Grade/12.00": POINTS[p].sum(),
    }


def moodle_grades():
    rows = table(_moodle, lambda p, q: [(f"Q. {q + 1} /{WORTH[q]:.2f}", f"{POINTS[p, q]:.2f}")])
    return [*rows, ["Overall average", "", "", POINTS.sum(axis=1).mean(), *POINTS.mean(axis=0).round(2)]]


def moodle_responses():
    return table(
        _moodle,
        lambda p, q: [
            (f"Question {q + 1}", WORDING[q]),
            (f"Response {q + 1}", word(p, q)),
            (f"Right answer {q + 1}", WORDS[KEY[q]]),
        ],
    )


def _listed(titles, cells):
    return [titles, *(cells(p, q) for q in range(QUESTIONS) for p in range(PUPILS))]


def blackboard_by_question():
    titles = "Username,Last Name,Question ID,Question,Answer,Possible Points,Auto Score,Manual Score"
    return _listed(
        titles.split(","),
        lambda p, q: [
            IDS[p],
            NAMES[p],
            f"Question ID {(p + q) % QUESTIONS}",
            WORDING[q],
            word(p, q),
            WORTH[q],
            POINTS[p, q],
            "",
        ],
    )


def kahoot():
    """Its score also rewards speed."""
    titles = "Question Number,Question,Correct Answers,Player,Answer,Correct,Incorrect,Score (points)"
    return _listed(
        titles.split(","),
        lambda p, q: [
            f"{q + 1} Quiz",
            WORDING[q],
            WORDS[KEY[q]],
            NAMES[p],
            word(p, q),
            int(RIGHT[p, q]),
            int(not RIGHT[p, q]),
            RIGHT[p, q] * (900 - p),
        ],
    )


def blackboard():
    return table(
        lambda p: {"Username": IDS[p], "Last Name": NAMES[p]},
        lambda p, q: [
            (f"Question ID {q + 1}", f"Question ID {q + 1}"),
            (f"Question {q + 1}", WORDING[q]),
            (f"Answer {q + 1}", word(p, q)),
            (f"Possible Points {q + 1}", WORTH[q]),
            (f"Auto Score {q + 1}", POINTS[p, q] * (q != 2)),
            (f"Manual Score {q + 1}", POINTS[p, q] if q == 2 else ""),
        ],
    )


def bubble_sheets():
    letters = chosen(KEYS)
    return table(
        lambda p: {"Name": NAMES[p], "Student ID": IDS[p], "Version": VERSIONS[p]},
        lambda p, q: [
            (f"Question {q + 1} Score", POINTS[p, q]),
            (f"Question {q + 1} Weight", WORTH[q]),
            (f"Question {q + 1} Student Response(s)", letters[p, q]),
            (f"Question {q + 1} Correct Response", KEYS[p, q]),
        ],
    )


def by_hand():
    return table(
        lambda p: {"Pupil": NAMES[p]},
        lambda p, q: [(f"Q{q + 1}", LETTERS[p, q]), (f"Q{q + 1}_points", POINTS[p, q])],
    )


def with_key_rows(labels=("Key", "Key"), versions=("A", "B")):
    keys = [
        [label, version, *key] for label, version, key in zip(labels, versions, (KEY, OTHER_KEY), strict=True)
    ]
    pupils = ([name, version, *own] for name, version, own in zip(NAMES, VERSIONS, chosen(KEYS), strict=True))
    return [["Name", "Version", *(f"Q{q + 1}" for q in range(QUESTIONS))], *keys, *pupils]
