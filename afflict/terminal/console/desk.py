"""The open campaign as the console shows it: the welcome, the status line and what is new."""

from pathlib import Path

from afflict.campaign import Campaign
from afflict.completion import Completion
from afflict.events.wording import counted
from afflict.reading.narration import Line, moment
from afflict.reading.players import UNSEEN
from afflict.reading.view import View, wall_time
from afflict.terminal.cli import options
from afflict.terminal.console.offers import offers
from afflict.terminal.output import print_lines, print_sheets

_MOST_NEWS = 20
_MOST_RECALLED = 200


class Desk:
    def __init__(self, file: Path, branch: str | None, author: str | None, player: bool) -> None:
        self.file = file
        self.pinned = branch
        self.author = author
        self.player = player
        self.campaign = self._open()
        self._seen = self._where()

    def _open(self) -> Campaign:
        return options.open_campaign(
            self.file, self.pinned, self.player, read_only=False, author=self.author
        )

    def close(self) -> None:
        self.campaign.close()

    def _view(self) -> View:
        return self.campaign.view(player=self.player)

    def _where(self) -> tuple[str, int]:
        return self.campaign.branch, self.campaign.head

    def follow_current_branch(self) -> None:
        """After the console's own `switch`, which has shown where things stand."""
        if self.pinned:
            self.pinned = None
            before, self.campaign = self.campaign, self._open()
            before.close()
        self._seen = self._where()

    def welcome(self) -> None:
        view = self._view()
        (last,) = view.entries(view.head)
        branch, day = view.projection.text(view.branch), wall_time(last.wall_ms)[:10]
        print_lines(
            [
                Line(f"{self.file}: {view.ruleset.name}, on {branch}.", "summary", 0),
                Line(f"Last entry: {last.number}. {last.command} ({last.author}, {day})", depth=0),
            ]
        )
        if view.state().characters:
            print_sheets(view.ruleset, view.state())
        print_lines([Line("Tab completes, `help` lists the commands, `quit` leaves.", "quiet", 0)])
        self._seen = view.branch, view.head

    def status(self) -> str:
        view = self._view()
        state = view.state()
        dice = "manual dice" if state.manual_dice else "seeded dice"
        branch = view.projection.text(view.branch)
        return f"{moment(state)} │ {branch}, entry {view.head} │ {dice}"

    def offers(self, line: str) -> list[Completion]:
        return offers(self._view(), line)

    def earlier_commands(self) -> list[str]:
        """The log is the history, so it needs no file of its own. Old dice are left off."""
        view = self._view()
        entries = view.entries(view.head - _MOST_RECALLED + 1)
        commands = (view.ruleset.language.words_and_rolls(entry.command)[0] for entry in entries)
        return [each for each in commands if not (self.player and each.endswith(("…", UNSEEN)))]

    def command_of(self, number: int) -> str:
        view = self._view()
        return view.projection.entry(view.history.entry(number)).command

    def has_news(self) -> bool:
        return self._where() != self._seen

    def catch_up(self, own: int = 0) -> None:
        """Tell every entry that is new, and who wrote it, unless it is the console's `own`."""
        if not self.has_news():
            return
        view = self._view()
        (branch, seen), self._seen = self._seen, (view.branch, view.head)
        if branch != view.branch:
            print_lines([Line(f"Play has moved to {view.projection.text(view.branch)}.", "due", 0)])
            print_sheets(view.ruleset, view.state())
            if not own:
                return
            seen = own - 1
        first = max(seen + 1, (own or view.head) - _MOST_NEWS + 1)
        if passed := first - seen - 1:
            entries = counted(passed, "entry", "entries")
            print_lines([Line(f"{entries} came in before these; `log` lists them.", "quiet", 0)])
        for entry in view.history.entries(first, view.head):
            if entry.number != own:
                print_lines([Line(f"From {view.projection.text(entry.author)}:", "quiet", 0)])
            print_lines(view.report(entry))
