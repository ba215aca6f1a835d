"""The one error that is the user's to mend."""


class BadInput(ValueError):
    """Input that cannot be used. The message names the cause; the command line exits 2 with it."""
