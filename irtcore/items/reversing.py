"""An item whose answers are scored the other way round."""

from .item import Item
from .models import ModelItem


def can_be_reversed(item: ModelItem) -> bool:
    """Whether it stays an item of its kind when read from the top, which a sequential item does not."""
    if not isinstance(item, Item):
        return False
    count, sides = item.n_categories, item.rule.sides
    mirrored = (
        [sorted(count - 1 - x for x in side) for side in sides(count - k, count)] for k in range(1, count)
    )
    return all(own[::-1] == list(map(list, sides(k, count))) for k, own in enumerate(mirrored, 1))


def reversed_item(item: Item) -> Item:
    """The same answers, scored the other way round. Its labels are the codes that people still write."""
    return item.replace(
        a=-item.a, c=1 - item.d, d=1 - item.c, steps=item.steps[::-1], labels=item.codes[::-1]
    )
