"""The two ways in which a job ends without a result."""


class TakecutError(ValueError):
    """Input that cannot be used. The message is one line, for the user, and names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""
