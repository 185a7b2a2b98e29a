"""One sitting at the console, from opening the log to `quit`."""

import sys
from pathlib import Path

import click

from afflict.campaign import Campaign, begins_campaign, ruleset_named_by
from afflict.engine.expect import is_expectation
from afflict.engine.language.refusals import ExpectationFailed, Refused, unknown
from afflict.engine.language.words import quoted, tidy
from afflict.events.errors import AfflictError
from afflict.help import help_for, verbs
from afflict.house_rules import with_rule_file
from afflict.reading.escaping import harmless
from afflict.reading.narration import Line
from afflict.rulesets import installed_rulesets
from afflict.terminal.cli import options
from afflict.terminal.cli.caller import Caller
from afflict.terminal.console import subcommands
from afflict.terminal.console.desk import Desk
from afflict.terminal.console.keyboard import Keyboard
from afflict.terminal.console.offers import OWN_VERBS, console_verbs
from afflict.terminal.console.rolls import ANSWERS, HOW_TO_ANSWER, Cancelled, RollAsker
from afflict.terminal.output import print_lines

_LEAVING = ("quit", "exit")


def complain(problem: object) -> None:
    sys.stdout.flush()
    click.secho(harmless(str(problem)), fg="red", err=True)


def begin(file: Path, keyboard: Keyboard, author: str | None) -> bool:
    """Make a new log, under the ruleset that the GM names. Whether they named one."""
    names = list(installed_rulesets())
    print_lines([Line(f"{file} is a new campaign.", "summary", 0)])
    while True:
        try:
            answer = tidy(keyboard.ask(f"Which ruleset ({', '.join(names)})?", choices=names))
            if answer.lower() in _LEAVING:
                return False
            if answer:
                line = answer if begins_campaign(answer) else f"ruleset {answer}"
                line = with_rule_file(line, ruleset_named_by(line), Path())
                Campaign.create(line, file, author=author).close()
                return True
        except Refused as refusal:
            complain(refusal)
        except EOFError:
            return False


class Console(Caller):
    def __init__(self, desk: Desk, keyboard: Keyboard) -> None:
        self.failed_checks = 0
        self._desk = desk
        self._keyboard = keyboard
        self._rolls = RollAsker(self._ask_for_roll, complain)
        self._verbs = [*verbs(desk.campaign.ruleset), *subcommands.SUBCOMMANDS, *OWN_VERBS, "exit"]
        self._has_explained_rolls = False

    def run(self) -> None:
        self._desk.welcome()
        self._keyboard.sit_at(self._desk)
        while True:
            try:
                if not self._carry_out(self._keyboard.command()):
                    return
            except EOFError:
                return
            except KeyboardInterrupt:
                if not self._keyboard.is_person:
                    raise

    def _carry_out(self, line: str) -> bool:
        """Whether to go on."""
        try:
            line = tidy(line)
            verb, _, rest = line.partition(" ")
            verb = "help" if verb == "?" else verb.lower()
            if verb in _LEAVING:
                return False
            self._desk.catch_up()
            if verb:
                self._dispatch(verb, rest, line)
        except ExpectationFailed as failure:
            self.failed_checks += 1
            complain(failure)
        except AfflictError as error:
            complain(error)
        except BrokenPipeError:
            raise
        except OSError as error:
            complain(f"{error.filename or 'a file'}: {error.strerror}")
        return True

    def _dispatch(self, verb: str, rest: str, line: str) -> None:
        if verb not in self._verbs:
            raise unknown("command", verb, sorted(self._verbs))
        if verb in verbs(self._desk.campaign.ruleset):
            self._play(line)
        elif verb == "help":
            self._help(rest.partition(" ")[0].lower())
        else:
            self._run_subcommand(verb, subcommands.arguments_of(line))

    def _play(self, line: str) -> None:
        campaign = self._desk.campaign
        with options.projected_errors(campaign, self._desk.player, line):
            if is_expectation(line):
                options.check(campaign, line, self._desk.player)
                print_lines([Line("That holds.", depth=0)])
                return
            line = with_rule_file(line, campaign.ruleset, Path())
            entry = self._rolls.submit(campaign, line, player=self._desk.player)
        self._desk.catch_up(own=entry.number)

    def _help(self, verb: str) -> None:
        ruleset = self._desk.campaign.ruleset
        if verb and verb not in self._verbs:
            raise unknown("command", verb, sorted(self._verbs))
        if verb in verbs(ruleset):
            print_lines(help_for(ruleset, verb))
        elif verb in subcommands.SUBCOMMANDS:
            print_lines(subcommands.help_lines(verb))
        else:
            own = [Line(f"{verb:8}  {summary}") for verb, summary in console_verbs()]
            print_lines([*help_for(ruleset), Line("And at the console:", "summary", 0), *own])

    def _run_subcommand(self, verb: str, arguments: list[str]) -> None:
        desk = self._desk
        if verb == "amend" and subcommands.lacks_its_command(arguments):
            draft = desk.command_of(int(arguments[0][:20]))
            arguments.insert(1, self._keyboard.ask(f"Entry {arguments[0]} becomes:", draft=draft))
        given = {"--branch": desk.pinned, "--author": desk.author, "--player": desk.player}
        subcommands.run(verb, arguments, desk.file, given, self)
        if verb == "switch":
            desk.follow_current_branch()

    def _reply(self, question: str, choices: tuple[str, ...]) -> str:
        """An answer. A command in its place leaves the question, and is carried out next."""
        try:
            answer = tidy(self._keyboard.ask(question, choices=choices))
        except EOFError:
            answer = "cancel"
        if (
            answer.lower() not in (*choices, "help")
            and answer.partition(" ")[0].lower() in self._verbs
        ):
            self._keyboard.put_back(answer)
            answer = "cancel"
        if answer.lower() == "cancel":
            raise Cancelled("that is left unfinished, and nothing was written")
        return answer

    def _ask_for_roll(self, question: str) -> str:
        if not self._has_explained_rolls:
            self._has_explained_rolls = True
            print_lines([Line(HOW_TO_ANSWER, "quiet", 0)])
        return self._reply(f"{question}?", ANSWERS)

    @property
    def answers(self) -> bool:
        return True

    def ask(self, question: str) -> str:
        return self._reply(question, (*ANSWERS, "drop"))

    def spell(self, verb: str, file: Path, *arguments: str) -> str:
        return " ".join([verb, *map(quoted, arguments)])
