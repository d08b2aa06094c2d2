"""The two ways in which a job ends without a result."""

GIVE_RATE = "give the capture rate (fps)"
"""The advice in every message about an unknown rate. The command line puts its flag in."""


class TakecutError(ValueError):
    """Input that cannot be used. The message is one line, for the user, and names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""
