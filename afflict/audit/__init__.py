"""Checking a log, exporting it, and getting it back: from an export, or from a damaged file."""
