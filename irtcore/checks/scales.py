"""The scales of a test: which items each has, and what it is called."""

from .dimensionality import _titles, traits
from .evidence import Evidence


def find_scales(evidence: Evidence, count: int | None = None) -> dict[str, list[str]]:
    """The items of each scale by its name."""
    found, items = traits(evidence), evidence.responses.items
    sets = [[items[i] for i in own] for own in found.clusters] if found.are_several_scales else [list(items)]
    return {title.removeprefix("scale "): own for title, own in zip(_titles(sets), sets, strict=True)}
