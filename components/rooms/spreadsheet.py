"""A room's tallies as a file, with a row for each different prediction."""

import base64

from irtcore.files.sheets import csv_bytes
from irtcore.numerals import as_number

from .record import Poll, Record


def _cell(text: str, poll: Poll) -> float | str:
    """Options stay text, whatever they look like."""
    number = None if poll.asked.options else as_number(text)
    return text if number is None else number


def tallies_file(record: Record) -> dict[str, str]:
    """As assets/saving.js takes it. The answer is empty if it was never revealed."""
    rows = [
        [
            poll.asked.lesson,
            poll.asked.step,
            poll.asked.prompt,
            _cell(poll.asked.answer, poll),
            _cell(text, poll),
            count,
        ]
        for poll in record.polls.values()
        if poll.predictions
        for text, count in poll.counts.items()
    ]
    content = csv_bytes([["lesson", "step", "question", "answer", "prediction", "count"], *rows])
    return {"name": "room-tallies.csv", "content": base64.b64encode(content).decode()}
