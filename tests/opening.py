"""Open a file of responses for a bank in one step, as the Bank page does in two."""

from irtcore.files.responses.for_banks import open_table_for, responses_for, roles_for
from irtcore.progress import quietly
from irtcore.reading import Reading


def open_responses_for(bank, source, answers):
    """Responses in the bank's own codes, and an account of how they were read."""
    reading = Reading(answers)
    table, outline, known = open_table_for(bank, source, reading, quietly)
    roles = roles_for(outline, known, reading)
    reading.raise_doubts()
    return responses_for(bank, table, roles, reading), reading
