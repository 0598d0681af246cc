"""The largest items and tests that are read, simulated or fitted."""

MOST_CATEGORIES = 31
MOST_ITEMS_FITTED = 500
MOST_PERSONS = 1_000_000
MOST_CELLS = 50_000_000
MOST_DISTINCT_CELLS = 3_000_000
MOST_GROUPS = 120
