"""The exceptions that bad or ambiguous input raises, and warnings."""

import inspect
import warnings
from collections.abc import Mapping


class InputError(ValueError):
    """Input that cannot be used, with a message that a teacher can act on.

    >>> try:
    ...     make_item("3pl", c=2)
    ... except InputError as error:
    ...     print(error)
    The lower asymptote c must be below the upper asymptote d.
    """


class ChoiceNeeded(InputError):
    """A table can be read in more than one way. Passing `keyword` with one of the `options` settles it.

    `question` says what is in doubt, and `options` maps each possible value to its meaning.

    >>> try:
    ...     read_bank(pd.DataFrame({"a": [1.2], "b1": [-1], "b2": [1]}))
    ... except ChoiceNeeded as asked:
    ...     print(asked.keyword, list(asked.options))
    model ['grm', 'gpcm', 'sequential']
    """

    def __init__(self, question: str, keyword: str, options: Mapping[str, str]) -> None:
        self.question, self.keyword, self.options = question, keyword, dict(options)
        answers = " or ".join(f'{keyword}="{key}" ({meaning})' for key, meaning in options.items())
        super().__init__(f"{question} Choose {answers}.")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.question, self.keyword, self.options)


def warn(text: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the line that called irtcore, however deep in it the cause was met."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, category, stacklevel=level)
