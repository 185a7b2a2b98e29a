"""One command on its way into the log."""

from collections.abc import Callable
from typing import NamedTuple

from afflict.campaign.position import Position
from afflict.campaign.requests import Request, conflict, first_answer
from afflict.engine.dice import TypedDice
from afflict.engine.language.command import Command
from afflict.engine.language.parser import Parsed, split_rolls
from afflict.engine.language.refusals import Malformed
from afflict.engine.language.words import tidy
from afflict.engine.ruleset import AnyRuleset
from afflict.events.entry import Entry, EntryOf
from afflict.events.event import AnyState

LineReader = Callable[[str, AnyState], tuple[Parsed, TypedDice]]


def line_of(ruleset: AnyRuleset, command: str | Command, rolls: str) -> str:
    """The command as text, with `rolls` after any that it gives itself."""
    line = command if isinstance(command, str) else ruleset.language.write(command)
    if not rolls:
        return line
    line = tidy(line)
    if ruleset.language.grammar(line.partition(" ")[0].lower()).free_text:
        raise Malformed("this command takes no dice")
    has_rolls = split_rolls(line)[1]
    return f"{line.removesuffix(';')}; {rolls}" if has_rolls else f"{line} rolls {rolls}"


class Submission(NamedTuple):
    line: str
    author: str
    request: Request | None
    expected_branch: str | None
    expected_head: int | None
    read: LineReader | None

    def append(self, position: Position) -> Entry:
        """Play it in the log's open transaction, unless its request was answered before."""
        line, author, request, branch, head, read = self
        writer, seals = position.writer, position.seals
        if request and (first := first_answer(writer.history, request)):
            if not isinstance(first, EntryOf):
                raise conflict(request, first)
            return first
        position.require(branch, head)
        parsed, dice = read(line, writer.state) if read else (writer.parse(line), None)
        if not seals.must_renew(writer, parsed):
            return writer.append(seals.numbered(writer, parsed), author, request=request, dice=dice)
        with position.savepoint():  # A refusal takes the new seal back too.
            writer.append(seals.numbered(writer, writer.parse("seal")), author)
            return writer.append(parsed, author, request=request, dice=dice)
