"""A room's tallies as a file, with a row for each different prediction."""

from irtcore.numerals import as_number

from ..live.page import Download
from ..live.requests import to_save
from ..plots.sketches import Sheet, heights_in
from .record import Poll, Record


def _cell(text: str, poll: Poll) -> float | str:
    """A prediction as a cell: a number, an option's text, or a sketch's heights from left to right."""
    if poll.asked.sheet and (heights := heights_in(text)) is not None:
        values = Sheet(*poll.asked.sheet).values(heights)
        return "Heights: " + " ".join("?" if x != x else f"{x:.2g}" for x in values)
    number = None if poll.asked.options else as_number(text)
    return text if number is None else number


def tallies_file(record: Record, decimal_comma: bool) -> dict[str, object]:
    """The file of a room's tallies. A question's answer is empty if it was never revealed."""
    rows = [
        [
            poll.asked.lesson,
            poll.asked.step,
            poll.asked.prompt,
            _cell(poll.asked.answer, poll),
            _cell(text, poll),
            count,
            poll.asked.vote,
        ]
        for poll in record.polls.values()
        if poll.predictions
        for text, count in poll.counts.items()
    ]
    titles = ["lesson", "step", "question", "answer", "prediction", "count", "vote"]
    return to_save(Download("room-tallies.csv", rows=[titles, *rows]), decimal_comma)
