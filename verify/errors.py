"""The two ways to fail: the user's input is wrong, or a proof does not go through."""


class BadInput(ValueError):
    """Input that cannot be used. The message names the cause; the command line exits 2 with it."""


class NotShown(Exception):
    """A step could not be justified. That proves nothing either way; the message says where."""
