"""The largest items and tests that are read, simulated or fitted."""

MOST_CATEGORIES = 31
MOST_ITEMS_FITTED = 500
MOST_PERSONS = 1_000_000
MOST_CELLS = 50_000_000
MOST_DISTINCT_CELLS = 3_000_000
MOST_GROUPS = 120
MOST_MARGINS = 5500
"""M2's margins in one population are the items' categories above the lowest, and the pairs of items."""
MOST_MARGIN_PRODUCTS = 500_000_000_000
"""M2's work is the square of the margins, times the different sets of items that persons answered."""
