"""Everyone's sketches lie under the true curve."""

import json

import pytest

from irt_explorer.pages.lessons.questions import NO_SKETCH
from irt_explorer.rooms.limits import LARGEST_MESSAGE, MOST_FOLLOWERS, MOST_QUESTIONS
from irt_explorer.rooms.messages import read, write
from irt_explorer.rooms.record import Record
from tests.components.test_sketches import CLOSE, ogive, sketch_of
from tests.rooms.people import SKETCH_QUESTION, Follower, Presenter, props_in, rows_of, words
from tests.rooms.test_predictions import crowd

NO_FLOOR = sketch_of(ogive(2, 0, 0, 0.9))


@pytest.fixture
def presenter(post):
    return Presenter(post).open(SKETCH_QUESTION)


def test_sketches_are_marked_drawn_first_and_saved(presenter):
    first, *_ = crowd(presenter, CLOSE, NO_FLOOR, NO_FLOOR)
    late = Follower(presenter.post, presenter.code)
    assert CLOSE not in json.dumps([late.look(), late.news])
    assert NO_SKETCH in late.predict(CLOSE[:-2])
    presenter.turn()
    shown = first.look()
    assert "3 sketches. 1 kept close to the curve. 2 were too low on the left." in words(shown["banner"])
    looks = [each.split()[0] for each in props_in(shown["frame"], "className")]
    assert looks[looks.index("paths") :][:5].count("sketch") == looks.count("sketch") == 3
    assert list(props_in(first.news["strip"], "data-own")) == [CLOSE]
    rows = rows_of(presenter.lead(then="download")["download"])[1:]
    assert sorted((row[4].split()[1], row[5]) for row in rows) == [("0", "2"), ("0.2", "1")]


def test_her_copy_of_a_room_full_of_sketches_fits_a_message(presenter):
    crowd(presenter, CLOSE)
    presenter.turn()
    (poll,) = read(Record, presenter.kept).polls.values()
    browsers = [f"{k:012}" for k in range(MOST_FOLLOWERS)]
    poll.predictions = dict.fromkeys(browsers, CLOSE)
    kept = write(Record(browsers, {f"{k:012}": poll for k in range(MOST_QUESTIONS)}))
    assert len(json.dumps(presenter.message(kept=kept))) < LARGEST_MESSAGE
