"""Checking a log, writing it out, and reading it back."""
