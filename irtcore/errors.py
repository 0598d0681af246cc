"""The one exception that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used, with a message that a teacher can act on."""
