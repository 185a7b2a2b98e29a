"""A person at a terminal: editing, completion, history and the status line."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import InMemoryHistory

from afflict.events.errors import AfflictError
from afflict.reading.escaping import harmless
from afflict.terminal.console.keyboard import Keyboard
from afflict.terminal.console.sitting import Sitting

LOOK_FOR_NEWS_S = 0.4
_MENU_ROWS = 5


class _Offers(Completer):
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        with suppress(AfflictError):  # The next command reports a log that has gone bad.
            for text, start, hint in self._sitting.offers(line):
                yield Completion(text, start - len(line), harmless(text), harmless(hint))


class Prompting(Keyboard):
    is_person = True

    def __init__(self) -> None:
        super().__init__()
        self._sitting: Sitting | None = None
        self._commands: PromptSession[str] = PromptSession(reserve_space_for_menu=_MENU_ROWS)
        self._pasted: list[str] = []
        self._status = ""
        self._is_cut_off = False

    def attach(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._commands = PromptSession(
            history=InMemoryHistory(sitting.earlier_commands()),
            completer=_Offers(sitting),
            bottom_toolbar=lambda: self._status,
            reserve_space_for_menu=_MENU_ROWS,
        )

    def _command(self) -> str:
        if self._pasted:
            return self._pasted.pop()
        self._update_status()
        session = self._commands
        return self._first_line(
            session.prompt(
                [("bold", "afflict> ")],
                pre_run=lambda: self._watch_while_waiting(session),
            )
        )

    def _watch_while_waiting(self, session: PromptSession[str]) -> None:
        session.app.create_background_task(self._watch())

    async def _watch(self) -> None:
        while self._sitting:
            await asyncio.sleep(LOOK_FOR_NEWS_S)
            before = self._status
            try:
                if self._sitting.has_news():
                    await run_in_terminal(self._sitting.catch_up)
                    self._update_status()
                elif self._is_cut_off:
                    self._update_status()
                self._is_cut_off = False
            except AfflictError:  # The status line names the cause until the file is back.
                self._is_cut_off = True
                self._update_status()
            if self._status != before:
                self._commands.app.invalidate()

    def _update_status(self) -> None:
        lines = self._sitting.status() if self._sitting else []
        self._status = "\n".join(f" {harmless(line)}" for line in lines)

    def ask(self, question: str, *, choices: Iterable[str] = (), draft: str = "") -> str:
        if self._pasted:
            return self._pasted.pop().strip()
        session: PromptSession[str] = PromptSession(
            completer=self._commands.completer
            if draft
            else WordCompleter(list(choices), sentence=True),
            complete_while_typing=False,
            bottom_toolbar=self._status or None,
            reserve_space_for_menu=_MENU_ROWS,
        )
        prompt = FormattedText([("ansiyellow", f"{harmless(question)} ")])
        return self._first_line(session.prompt(prompt, default=draft)).strip()

    def _first_line(self, text: str) -> str:
        """Of several lines that were pasted, the others wait their turn."""
        first, *others = text.rstrip("\n").split("\n")
        self._pasted = others[::-1]
        return first
