"""The exceptions that bad or ambiguous input raises."""

from collections.abc import Mapping


class InputError(ValueError):
    """Input that cannot be used, with a message that a teacher can act on."""


class ChoiceNeeded(InputError):
    """A file can be read in more than one way. Passing `keyword` with one of the `options` settles it."""

    def __init__(self, question: str, keyword: str, options: Mapping[str, str]) -> None:
        self.question, self.keyword, self.options = question, keyword, dict(options)
        answers = " or ".join(f'{keyword}="{key}" ({meaning})' for key, meaning in options.items())
        super().__init__(f"{question} Choose {answers}.")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.question, self.keyword, self.options)
