"""The exit statuses of the command line, besides 0 for done."""

CHECK_FAILED = 1
REFUSED = 2
PARTLY_CHECKED = 3
INTERRUPTED = 130
