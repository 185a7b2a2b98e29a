"""The open campaign as the console shows it: the welcome, the status line and what is new."""

from pathlib import Path

from afflict.actions import Asker, Dispatcher, Memory
from afflict.actions.offers import offers
from afflict.campaign.position import Tip
from afflict.completion import Completion
from afflict.events.errors import AfflictError
from afflict.events.wording import counted
from afflict.reading.narration import Line
from afflict.reading.view import View, wall_time
from afflict.terminal.opening import open_campaign
from afflict.terminal.output import print_lines

_MOST_NEWS = 20
_MOST_RECALLED = 200


class Sitting:
    def __init__(self, file: Path, branch: str | None, asker: Asker) -> None:
        self.file, self.asker = file, asker
        self._pinned = branch
        self._open(Memory())
        self._seen = self._where()

    def _open(self, memory: Memory) -> None:
        self.campaign = open_campaign(
            self.file, self._pinned, self.asker.audience, read_only=False, author=self.asker.author
        )
        self.dispatcher = Dispatcher(self.campaign, memory=memory, folder=Path(), alone=True)

    def close(self) -> None:
        self.campaign.close()

    def _view(self) -> View:
        return self.campaign.view_for(self.asker.audience)

    def _where(self) -> Tip:
        return self.campaign.tip._replace(hash="", journal=0)

    def follow_current_branch(self) -> None:
        """After the console's own `switch`, which has shown where things stand."""
        if self._pinned:
            self._pinned, before = None, self.campaign
            self._open(self.dispatcher.memory)
            before.close()
        self.mark_seen()

    def mark_seen(self) -> None:
        self._seen = self._where()

    def welcome(self) -> None:
        view = self._view()
        (last,) = view.entries(view.head)
        branch, day = view.branch_shown, wall_time(last.wall_ms)[:10]
        written = f"{last.author}, {day}" if last.author else day
        print_lines(
            [
                Line(f"{self.file}: {view.ruleset.name}, on {branch}.", "summary", 0),
                Line(f"Last entry: {last.number}. {last.command} ({written})", depth=0),
            ]
        )
        print_lines(view.show())
        print_lines([Line("Tab completes, `help` lists the commands, `quit` leaves.", "quiet", 0)])
        self.mark_seen()

    def status(self) -> list[str]:
        """The lines at the foot of the screen: the turn order, and where the game stands."""
        try:
            view = self._view()
        except AfflictError as error:
            return [str(error)]
        dice = "manual dice" if view.state().manual_dice else "seeded dice"
        standing = f"{view.status().text} │ {view.branch_shown}, entry {view.head} │ {dice}"
        return [each for each in (view.order(), standing) if each]

    def offers(self, line: str) -> list[Completion]:
        return offers(self._view(), line, self.asker, files=True)

    def earlier_commands(self) -> list[str]:
        """The log is the history, so it needs no file of its own. Old dice are left off."""
        view = self._view()
        if not view.audience.is_gm:
            return []
        entries = view.entries(view.head - _MOST_RECALLED + 1)
        return [view.ruleset.language.words_and_rolls(entry.command)[0] for entry in entries]

    def command_of(self, number: int) -> str:
        view = self._view()
        return view.projection.entry(view.history.entry(view.entry_number(number))).command

    def has_news(self) -> bool:
        return self._where() != self._seen

    def catch_up(self, own: int = 0) -> None:
        """Tell each entry that others have written, up to the console's `own` if it has one."""
        if not self.has_news():
            return
        before, now, view = self._seen, self._where(), self._view()
        self._seen, seen = now._replace(head=own or view.head), before.head
        if before.generation != now.generation:
            print_lines(
                [Line(f"{self.file} was replaced by another file.", "due", 0), *view.show()]
            )
            return
        if before.branch != view.branch:
            print_lines([Line(f"Play has moved to {view.branch_shown}.", "due", 0), *view.show()])
            return
        last = own - 1 if own else view.head
        first = max(seen + 1, last - _MOST_NEWS + 1)
        if passed := first - seen - 1:
            entries = counted(passed, "entry", "entries")
            print_lines([Line(f"{entries} came in before these; `log` lists them.", "quiet", 0)])
        for entry in view.history.entries(first, last):
            if author := view.projection.entry(entry).author:
                print_lines([Line(f"From {author}:", "quiet", 0), *view.brief(entry)])
