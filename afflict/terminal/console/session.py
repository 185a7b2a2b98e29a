"""The console's loop: it reads a line, hands it to the dispatcher, and draws the outcome."""

import re
from pathlib import Path

from afflict.actions import Outcome, Question, Refusal, Reply, writes
from afflict.actions.asking import ANSWERS, HOW_TO_ANSWER, is_dice
from afflict.actions.catalogue import verb_of
from afflict.actions.files import Backup
from afflict.campaign import Campaign, begins_campaign, ruleset_named_by
from afflict.engine.language.refusals import Refused
from afflict.engine.language.words import tidy
from afflict.events.errors import AfflictError
from afflict.house_rules import with_rule_file
from afflict.reading.narration import Line
from afflict.rulesets import installed_rulesets
from afflict.terminal.console.keyboard import Keyboard
from afflict.terminal.console.sitting import Sitting
from afflict.terminal.console.subcommands import Subcommands
from afflict.terminal.output import complain, is_closed_pipe, print_lines

_LEAVING = ("quit", "q", "exit")
_NOTHING_ASKED = (
    "no roll is being asked for, so this was not used; `dice manual` has the console ask for "
    "dice, and `undo` takes back the last command"
)
_AMEND_WITHOUT_A_COMMAND = re.compile(
    r"(amend ([0-9]{1,18}))((?: --(?!drop|insert)\S+(?:(?<=as|on|le) (?:\"[^\"]*\"|\S+))?)*)", re.I
)


def begin(file: Path, keyboard: Keyboard, author: str | None) -> bool:
    """Make a new log, under the ruleset that the GM names. Returns whether they named one."""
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
            complain(str(refusal))
        except EOFError:
            return False


class Console:
    def __init__(
        self, sitting: Sitting, keyboard: Keyboard, subcommands: Subcommands | None = None
    ) -> None:
        self.failed_checks = 0
        self._sitting, self._keyboard, self._subcommands = sitting, keyboard, subcommands
        self._has_explained_rolls = False

    def run(self) -> None:
        self._sitting.welcome()
        self._keyboard.attach(self._sitting)
        while True:
            try:
                line = self._keyboard.command()
                if line.strip().lower() in _LEAVING:
                    return
                self._carry_out(line)
            except EOFError:
                return
            except KeyboardInterrupt:
                if not self._keyboard.is_person:
                    raise

    def _carry_out(self, line: str) -> None:
        sitting = self._sitting
        try:
            sitting.catch_up()
            if not tidy(line):
                return
            verb = self._verb(line)
            # `back` is an answer to a roll, and no short form of `backup`.
            if is_dice(line) and verb in ("", Backup.verb):
                complain(_NOTHING_ASKED)
                return
            if self._subcommands and self._subcommands.takes(verb, line):
                self._subcommands.run(verb, line)
                sitting.mark_seen()
                return
            outcome = self._handle(self._with_edited_command(line))
            while isinstance(outcome, Question):
                outcome = self._ask(outcome)
            self._draw(outcome, line)
        except AfflictError as error:
            complain(str(error))
        except OSError as error:
            if is_closed_pipe(error):
                raise
            complain(f"{error.filename or 'a file'}: {error.strerror}")

    def _handle(self, line: str) -> Outcome:
        sitting = self._sitting
        return sitting.dispatcher.handle(sitting.asker, line, short_forms=True, brief=True)

    def _draw(self, outcome: Reply | Refusal, line: str) -> None:
        sitting = self._sitting
        if isinstance(outcome, Refusal):
            self.failed_checks += outcome.kind == "expectation_failed"
            complain(outcome.message)
            return
        verb = self._verb(line)
        if verb == "switch":
            sitting.follow_current_branch()
        elif verb == "load":
            sitting.mark_seen()
        elif outcome.entry and writes(line, sitting.campaign.ruleset):
            sitting.catch_up(own=outcome.entry.number)
        print_lines(outcome.lines)

    def _verb(self, line: str) -> str:
        try:
            return verb_of(line, self._sitting.campaign.ruleset)
        except Refused:
            return ""

    def _with_edited_command(self, line: str) -> str:
        """`amend 8` alone brings back that entry's command to be edited."""
        found = _AMEND_WITHOUT_A_COMMAND.fullmatch(tidy(line))
        if not found or not self._sitting.asker.has_gm_powers:
            return line
        opening, number, options = found.groups()
        draft = self._sitting.command_of(int(number))
        return f"{opening} {self._keyboard.ask(f'Entry {number} becomes:', draft=draft)}{options}"

    def _ask(self, question: Question) -> Outcome:
        """Put a question until it is answered or given up."""
        dispatcher, asker = self._sitting.dispatcher, self._sitting.asker
        if not question.conflicts and not self._has_explained_rolls:
            self._has_explained_rolls = True
            print_lines([Line(HOW_TO_ANSWER, "quiet", 0)])
        print_lines(question.remarks)
        while True:
            answer = self._read_answer(question)
            outcome = dispatcher.answer(asker, question.id, answer)
            if not isinstance(outcome, Refusal) or outcome.kind == "cancelled":
                return outcome
            if answer == "cancel":
                return outcome
            complain(outcome.message)

    def _read_answer(self, question: Question) -> str:
        """A look-up is carried out meanwhile. Any other command gives the question up."""
        choices = (*question.conflicts[0].choices, "cancel") if question.conflicts else ANSWERS
        while True:
            try:
                answer = self._keyboard.ask(question.prompt, choices=choices)
            except EOFError:
                return "cancel"
            except KeyboardInterrupt:
                if not self._keyboard.is_person:
                    raise
                return "cancel"
            is_leaving = answer.lower() in _LEAVING
            if not is_leaving and (question.conflicts or is_dice(answer)):
                return answer
            if answer.lower() in ("", "?", "help"):
                print_lines([Line(HOW_TO_ANSWER, "quiet", 0)])
            elif is_leaving or writes(answer, self._sitting.campaign.ruleset):
                self._keyboard.put_back(answer)
                return "cancel"
            elif self._verb(answer):
                self._carry_out(answer)
            else:
                return answer
