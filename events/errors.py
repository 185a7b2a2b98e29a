"""The root of afflict's exceptions, and those about log files."""


class AfflictError(Exception):
    """A problem that is the input's fault. Its message is written for the user."""

    where: str = ""
    """The script and line that it came from, if any."""


class LogError(AfflictError):
    """A log file cannot be read or written."""


class DamagedLog(LogError):
    """The stored bytes are not the ones that were written."""


class FileTaken(LogError):
    """A new file was to be made, and its name is taken."""
