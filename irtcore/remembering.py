"""Results that are worked out once, and last as long as what they were made from."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Source = TypeVar("Source")
Others = ParamSpec("Others")
Result = TypeVar("Result")


def remembered(
    work: Callable[Concatenate[Source, Others], Result],
) -> Callable[Concatenate[Source, Others], Result]:
    """The same function, which keeps each result for as long as its first argument lives.

    Callers share a result, so they must not change it. It must not hold that argument, or neither is freed.
    """
    known: WeakKeyDictionary[Source, dict[Any, Result]] = WeakKeyDictionary()

    @wraps(work)
    def cached(source: Source, /, *others: Others.args, **named: Others.kwargs) -> Result:
        own, key = known.setdefault(source, {}), (others, *named.items())
        if key not in own:
            own[key] = work(source, *others, **named)
        return own[key]

    return cached
