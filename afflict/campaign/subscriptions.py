"""Telling listeners of each durable entry once, wherever play has moved meanwhile."""

from collections.abc import Callable

from afflict.engine.history.reader import History
from afflict.events.diagnostics import Logger
from afflict.events.entry import Entry
from afflict.events.store.branches import Switch

Listener = Callable[[Entry], object]

_logger = Logger("afflict.campaign")


class Subscriptions:
    def __init__(self, history: History, head: int) -> None:
        self.listeners: list[Listener] = []
        self.skip_to(history, head)

    def skip_to(self, history: History, head: int) -> None:
        self._followed = history.branch.name
        self._heard = {self._followed: head}
        self._journal_heard = len(history.branches.journal)

    def announce(self, history: History, head: int, *, follows_switches: bool) -> None:
        """`history` and `head` are where play stands, with nothing uncommitted."""
        if not self.listeners:
            self.skip_to(history, head)
            return
        journal, heard = history.branches.journal, self._heard
        while follows_switches and self._journal_heard < len(journal):
            record = journal[self._journal_heard]
            self._journal_heard += 1
            if isinstance(record, Switch):
                left = history.on(self._followed)
                self._tell(left, left.head)
                self._followed = record.name
                heard[record.name] = max(heard.get(record.name, 0), record.at)
        self._tell(history, head)

    def _tell(self, history: History, last: int) -> None:
        name = history.branch.name
        # Noted first, since a listener may submit a command of its own.
        first = self._heard.get(name, last) + 1
        self._heard[name] = max(first - 1, last)
        for entry in history.entries(first, last):
            for listener in tuple(self.listeners):
                try:
                    listener(entry)
                except Exception:  # The entry stands, so `submit` must not seem to fail.
                    _logger.exception("a listener failed", branch=name, entry=entry.number)
