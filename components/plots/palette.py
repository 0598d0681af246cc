"""Which colour each curve takes. The colours themselves are in styles.py."""

import numpy as np

_ORDERED = {2: (2, 8), 3: (2, 5, 8), 4: (1, 4, 6, 9), 5: (1, 4, 5, 6, 9)}


def ordered(count: int) -> list[str]:
    """Colours from blue to red, for categories or scores."""
    return [f"ordered-{i}" for i in _ORDERED.get(count) or np.linspace(0, 10, count).round().astype(int)]


def unordered(count: int) -> list[str]:
    """Colours for separate items or nominal options."""
    return [f"apart-{i % 8}" for i in range(count)]
