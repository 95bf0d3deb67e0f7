"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message is short, and names the cause and the mend."""
