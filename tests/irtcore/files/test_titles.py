"""Long titles, titles that sound like background, and the columns that are left out."""

import numpy as np
import pandas as pd
import pytest

from irtcore import ChoiceNeeded, read_responses
from irtcore.files.responses.parts import stated_worth
from irtcore.names import told_apart

RATINGS = pd.DataFrame(np.random.default_rng(5).integers(1, 5, (60, 6)))
FILLER = "Thinking of the lessons of this term, and of the work that you did at home and in the library, "


@pytest.mark.parametrize("most", [24, 40, 120])
@pytest.mark.parametrize("title", ["{0}{0}how was it? [{1}]", "{1}: {0}{0}", "{0}{0}was the {1} right? {0}"])
def test_a_shortened_name_keeps_the_part_that_tells_it_apart(title, most):
    parts = ["pace", "room", "reading"]
    short = told_apart([title.format(FILLER, part) for part in parts], most)
    assert max(map(len, short)) <= most
    assert all(part in name for part, name in zip(parts, short, strict=True))


def test_two_grids_with_the_same_rows_keep_apart():
    titles = [
        f"{FILLER}how was {x} for you in each of these ways? [{y}]" for x in ("Latin", "Greek") for y in "abc"
    ]
    names = read_responses(RATINGS.set_axis(titles, axis=1)).items
    assert [(name[:5], name[-3:]) for name in names] == [
        (x, f"[{y}]") for x in ("Latin", "Greek") for y in "abc"
    ]


@pytest.mark.parametrize(
    "titles",
    [
        ["Tall", "Reach", "AgeUnderestim", "Stoop", "Shelf", "Bed"],
        ["Rome", "Ice Age", "Vikings", "Bronze age", "Egypt", "Troy"],
        ["Age1", "Age2", "Age3", "Work1", "Work2", "Work3"],
        [f"Bias [{x}]" for x in ("Age", "Looks", "Accent", "Gender", "Faith", "Wealth")],
    ],
)
def test_an_item_is_not_dropped_for_a_word_in_its_title(titles):
    assert read_responses(RATINGS.set_axis(titles, axis=1)).items == titles


@pytest.mark.parametrize("title", ["age", "Age group", "age_cat", "AgeBand"])
def test_an_age_is_still_no_item(title):
    with pytest.raises(ChoiceNeeded, match=title):
        read_responses(RATINGS.set_axis(["Tall", "Reach", "Stoop", "Shelf", "Bed", title], axis=1))


@pytest.mark.parametrize(
    ("title", "worth"),
    [
        *(
            (x, 2.5)
            for x in ("1.1 (2.5 pts)", "Q. 1 /2,50", "Essay [2.5 marks]", "Q1（max 2.5）", "A1 (2,5 Punkte)")
        ),
        *((x, None) for x in ("What is 3/4", "Q1 (2)", "Week 1/2", "Which of the 3 points is highest?")),
    ],
)
def test_a_title_may_say_what_its_question_is_worth(title, worth):
    assert stated_worth(title) == worth


def test_every_column_that_is_left_out_is_named():
    others = {f"gym___{k}": np.arange(60) // (k + 1) % 2 for k in range(8)}
    with pytest.warns(UserWarning, match=", ".join(f"“{title}”" for title in others)):
        assert len(read_responses(RATINGS.add_prefix("mood").assign(**others), odd_columns="drop").items) == 6
