"""Let the functions that take responses take a DataFrame too. They lie below the reader, so they cannot."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Protocol, TypeVar

from ..errors import ChoiceNeeded, InputError
from ..frames import is_frame
from ..scoring.responses import Responses
from .responses.opening import read_responses

if TYPE_CHECKING:
    import pandas as pd

_Rest = ParamSpec("_Rest")
_Result = TypeVar("_Result", covariant=True)


class TakesFrames(Protocol[_Rest, _Result]):
    def __call__(
        self, responses: "Responses | pd.DataFrame", *args: _Rest.args, **keywords: _Rest.kwargs
    ) -> _Result: ...


def taking_frames(
    function: Callable[Concatenate[Responses, _Rest], _Result], module: str = "irtcore"
) -> TakesFrames[_Rest, _Result]:
    """The `function`, as the public `module` offers it."""
    name = function.__name__

    @wraps(function)
    def either(responses: "Responses | pd.DataFrame", *args: _Rest.args, **keywords: _Rest.kwargs) -> _Result:
        if is_frame(responses):
            try:
                responses = read_responses(responses)
            except ChoiceNeeded as asked:
                question = f"{asked.question} Call read_responses first, and give {name} its result."
                raise ChoiceNeeded(question, asked.keyword, asked.options) from None
        if not isinstance(responses, Responses):
            raise InputError(
                f"{name} takes a DataFrame or what read_responses gives, not a {type(responses).__name__}."
            )
        return function(responses, *args, **keywords)

    either.__module__ = module  # Where pickle finds it.
    return either
