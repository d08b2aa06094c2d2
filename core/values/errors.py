"""The exceptions that Takecut raises: bad input, and cancellation."""

GIVE_RATE = "give the capture rate (fps)"
"""The advice in every message about an unknown rate. The command line adds `--fps` to it."""


class TakecutError(ValueError):
    """Input that cannot be used. The message is one line, for the user, and names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""
