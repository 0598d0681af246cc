"""Where a test runs through all cases of a kind, `make test` takes a few and CI takes all."""

import pytest


def usually(cases, *these):
    """As parameters, of which all but `these` are left to the thorough run."""
    assert set(these) <= set(cases)
    return [pytest.param(x, marks=() if x in these else pytest.mark.thorough) for x in cases]
