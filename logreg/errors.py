"""The one exception whose message is written for the person who gave the input."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, if there is one, the fix."""
