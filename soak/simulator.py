"""Seeded games of random commands, with every invariant checked after every step."""

import io
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from afflict import Campaign, Entry, Refused, RollNeeded, branching, play_script
from afflict.amend import Unsettled, amend
from afflict.audit.export import export
from afflict.audit.restore import import_log
from afflict.audit.verify import verify
from afflict.diff import diff
from soak.commands import RULESETS, Commands
from soak.games import run_games
from soak.model import Model

COMMANDS_IN_A_GAME = 250
_UPHEAVALS = 0.025
_MOST_TYPED_ROLLS = 4


class Simulation:
    def __init__(self, seed: int, folder: Path, tally: Counter[str]) -> None:
        self.random = Random(seed)
        self.tally = tally
        self.steps: list[str] = []
        self.path = folder / "game.afflict"
        self.commands = Commands(RULESETS[seed % len(RULESETS)], self.random)
        first, second = self.commands.opening()
        self.campaign = Campaign.create(first, self.path)
        self.rival = Campaign.open(self.path)
        self.model = Model(self.campaign.ruleset)
        self.steps += [first]
        self.command(second)

    def run(self) -> None:
        upheavals = [self.reopen, self.branch, self.switch, self.amend, self.read] * 2
        upheavals += [self.export_and_import, self.export_and_import, self.export_and_run]
        for _ in range(COMMANDS_IN_A_GAME):
            self.command(self.commands.line(self.model.state))
            if self.random.random() < _UPHEAVALS:
                upheaval = self.random.choice(upheavals)
                self.steps.append(f"# {upheaval.__name__}")
                self.tally[upheaval.__name__] += 1
                upheaval()
                self.check()
        verdict = verify(self.campaign)
        assert verdict.sound, verdict.faults

    def close(self) -> None:
        self.campaign.close()
        self.rival.close()

    def command(self, line: str) -> None:
        """Play a line. Now and then it comes through another connection, as a bot's would."""
        writer = self.rival if self.random.random() < 0.03 else self.campaign
        self.steps.append(line)
        self.tally["commands"] += 1
        try:
            entry = self._submit(writer, line)
        except Refused as refusal:
            self.steps[-1] = f"# {line}: {refusal}"
            self.tally["refused"] += 1
            assert self.campaign.head == self.model.head, "a refused command was logged"
        else:
            self.steps[-1] = entry.command
            self.tally.update(
                [f"verb {line.split()[0]}", *(f"event {e.tag}" for e in entry.events)]
            )
            assert entry == self.campaign.history.entry(entry.number), "it was stored differently"
            writer.view().report(entry)
        self.check()

    def _submit(self, writer: Campaign, line: str) -> Entry:
        rolls: list[str] = []
        while True:
            try:
                return writer.submit(line, rolls="; ".join(rolls))
            except RollNeeded as needed:
                typed = len(rolls) < _MOST_TYPED_ROLLS
                rolls.append(self.commands.throw(needed.roll) if typed else "auto rest")

    def check(self) -> None:
        view = self.campaign.view()
        for entry in view.entries(self.model.head + 1):
            self.model.take(entry)
        self.model.check_equals(view.state())

    def reopen(self) -> None:
        assert list(self.path.parent.glob("*.afflict-*")) == [], "an idle log has a side file"
        self.close()
        self.campaign, self.rival = Campaign.open(self.path), Campaign.open(self.path)

    def _go_to(self, branch: str) -> None:
        branching.switch(self.rival, branch)
        self.model = Model(self.campaign.ruleset)

    def branch(self) -> None:
        name, at = f"b{len(self.steps)}", self.random.randint(2, self.campaign.head)
        sheets = self.campaign.view().sheets(at)
        branching.branch(self.campaign, name, at)
        self._go_to(name)
        assert self.campaign.sheets() == sheets, "a branch does not start where it was made"

    def switch(self) -> None:
        self._go_to(self.random.choice(list(self.campaign.branches)).name)

    def amend(self) -> None:
        campaign, name = self.campaign, f"a{len(self.steps)}"
        head, branches = campaign.history.entry(campaign.head), len(campaign.branches)
        number = self.random.randint(max(head.number - 40, 2), head.number)
        action = self.random.choice(("replace", "insert", "drop", "keep"))
        line = self.commands.line(campaign.view().state(number - 1))
        if action == "keep":
            line = campaign.history.entry(number).command
        self.steps[-1] += f" {number}, {action}: {line}"
        made = self._amend_and_settle(number, line, action, name)
        assert campaign.history.entry(campaign.head) == head, "an amend changed its parent"
        assert len(campaign.branches) == branches + made, "a refused amend left a branch"
        if made:
            self.tally["amends made"] += 1
            sheets = campaign.sheets()
            self._go_to(name)
            assert action != "keep" or campaign.sheets() == sheets, "the same command differs"

    def _amend_and_settle(self, number: int, line: str, action: str, name: str) -> bool:
        settle: dict[str, str] = {}
        insert, drop = action == "insert", action == "drop"
        for _ in range(3):
            try:
                command = None if drop else line
                amend(
                    self.campaign,
                    number,
                    command,
                    name=name,
                    insert=insert,
                    drop=drop,
                    settle=settle,
                )
            except Unsettled as unsettled:
                settle |= {each.id: "auto" if each.roll else "drop" for each in unsettled.conflicts}
            except Refused:
                break
            else:
                return True
        return False

    def read(self) -> None:
        """No state of play is too odd to be told, compared or shown to the players."""
        campaign, player = self.campaign, self.random.random() < 0.5
        view = campaign.view(player=player)
        list(view.story(max(view.head - 20, 1)))
        view.sheets(self.random.randint(1, view.head))
        other = self.random.choice(list(campaign.branches)).name
        list(diff(campaign, campaign.branch, other, player=player).lines())

    def _exported(self, format: str) -> list[str]:
        export(self.campaign.view(), format, out := io.StringIO())
        return out.getvalue().split("\n")

    def export_and_import(self) -> None:
        """The game goes on in the imported copy."""
        lines = self._exported("jsonl")
        self.path = self.path.with_name(f"{len(self.steps)}-{self.random.getrandbits(32)}.afflict")
        import_log(lines, self.path)
        self.reopen()
        assert self._exported("jsonl") == lines, "an import differs from its export"

    def export_and_run(self) -> None:
        with play_script(self._exported("script")) as again:
            assert again.sheets() == self.campaign.sheets(), "the script plays out differently"


def simulate(seed: int, tally: Counter[str]) -> None:
    with TemporaryDirectory() as folder:
        simulation = Simulation(seed, Path(folder), tally)
        try:
            simulation.run()
        except Exception as error:
            error.add_note("\n".join(["The last steps:", *simulation.steps[-15:]]))
            error.add_note(f"Reproduce it with: python -m soak.simulator --seed {seed} --games 1")
            raise
        finally:
            simulation.close()


if __name__ == "__main__":
    run_games(simulate, __doc__, games=4000)
