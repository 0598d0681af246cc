"""Verdicts and findings are those on record. `python -m tests.recorded` renews the record."""

import json

import pytest

from tests.recorded import BANKS, RECORD, TESTS, outcome
from tests.sampling import usually

RECORDED = json.loads(RECORD.read_text(encoding="utf-8"))


def test_every_case_is_on_record():
    assert list(RECORDED) == [*TESTS, *BANKS]


@pytest.mark.parametrize("name", usually([*TESTS, *BANKS], *list(TESTS)[::12], *list(BANKS)[::4]))
def test_the_verdict_and_the_findings_are_as_recorded(name):
    assert outcome(name) == RECORDED[name]
