"""Exact odds for any affliction, and the chances behind a forecast."""
