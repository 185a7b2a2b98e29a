"""Every verb that the dispatcher takes, and help with those that an asker may use."""

from collections.abc import Iterator
from typing import Annotated

from afflict.actions import disputes, files, reading
from afflict.actions.action import Action, Context, Option, Word, parameters
from afflict.actions.asker import Asker
from afflict.actions.outcomes import Reply
from afflict.actions.permissions import allowed_commands, may_ask
from afflict.engine.language.refusals import Refused, unknown
from afflict.engine.language.words import tidy
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import Frozen
from afflict.help import columns, help_for, summary, verbs
from afflict.reading.narration import Line

_FOR_A_SEAT = {
    "hit": "On your turn, use your own attack: hit TARGETS [ATTACK]",
    "next": "End your turn",
}


class Manner(Frozen):
    """The options that the line of any action may add."""

    branch: Annotated[str | None, Option("--branch", "NAME", "Read another branch.")] = None
    player: Annotated[bool, Option("--player", "", "Show only what the players may see.")] = False
    seat: Annotated[str | None, Option("--seat", "NAME", "Show what this seat sees.")] = None
    full: Annotated[bool, Option("--full", "", "Leave nothing out of a long answer.")] = False
    as_json: Annotated[bool, Option("--json", "", "Answer in JSON.")] = False


class Help(Action):
    """List the commands, or explain one."""

    public = True
    examples = ("help", "help hit")
    topic: Annotated[str | None, Word("COMMAND")] = None

    def run(self, context: Context) -> Reply:
        asker, ruleset = context.asker, context.view.ruleset
        actions = allowed_actions(asker, files=context.folder is not None)
        commands = allowed_commands(asker, ruleset)
        topic = self.topic and self.topic.lower()
        if not topic:
            lines = [*_commands(asker, ruleset), Line("To look things up:", "summary", 0)]
            if asker.has_gm_powers:
                lines[-1] = Line("To look things up, and to settle disputes:", "summary", 0)
            lines += columns((verb, action.summary()) for verb, action in actions.items())
        elif topic in commands and not asker.has_gm_powers and topic in _FOR_A_SEAT:
            lines = [Line(f"{_FOR_A_SEAT[topic]}.", depth=0)]
        elif topic in commands:
            lines = help_for(ruleset, topic)
        elif topic in actions:
            lines = list(_about(actions[topic]))
        else:
            raise unknown("command", topic, sorted([*commands, *actions]))
        return Reply(tuple(lines))


ACTIONS: dict[str, type[Action]] = {
    action.verb: action
    for action in (
        *(reading.Show, reading.Last, reading.Why, reading.Forecast, reading.Odds, reading.Log),
        *(reading.Replay, reading.Rules, disputes.Amend, disputes.Diff, disputes.Branch),
        *(disputes.Branches, disputes.Switch, files.Load, files.Export, files.Backup),
        *(files.Verify, Help),
    )
}


def allowed_actions(asker: Asker, *, files: bool = False) -> dict[str, type[Action]]:
    usable = (each for each in ACTIONS.values() if files or not each.needs_files)
    return {action.verb: action for action in usable if may_ask(asker, action, holds_file=files)}


def with_whole_verb(line: str, ruleset: AnyRuleset) -> str:
    """A line whose verb may be a short form, with that verb in full."""
    first, space, rest = line.strip().partition(" ")
    if first == "?":
        return f"{Help.verb}{space}{rest}"
    return ruleset.language.whole_verb(line, ACTIONS)


def verb_of(line: str, ruleset: AnyRuleset, *, short_forms: bool = True) -> str:
    """The line's verb in full, or nothing for a blank line. Raises if there is no such verb."""
    whole = with_whole_verb(line, ruleset) if short_forms else line
    verb = tidy(whole).partition(" ")[0].lower()
    known = {*verbs(ruleset), *ACTIONS}
    if verb and verb not in known:
        raise unknown("command", verb, sorted(known))
    return verb


def action_for(verb: str, ruleset: AnyRuleset) -> type[Action] | None:
    """A plug-in's own command comes before an action of the same name."""
    return None if verb in ruleset.language.commands else ACTIONS.get(verb)


def writes(line: str, ruleset: AnyRuleset) -> bool:
    """Whether a line may change the log. One that will be refused for its verb cannot."""
    try:
        verb = verb_of(line, ruleset)
    except Refused:
        return False
    action = action_for(verb, ruleset)
    return action.writes if action else verb not in ("", "expect")


def _commands(asker: Asker, ruleset: AnyRuleset) -> list[Line]:
    if asker.has_gm_powers:
        return help_for(ruleset)
    allowed = allowed_commands(asker, ruleset)
    rows = [(verb, _FOR_A_SEAT.get(verb) or summary(ruleset, verb)) for verb in allowed]
    return [Line("To play:", "summary", 0), *columns(rows)] if rows else []


def _about(action: type[Action]) -> Iterator[Line]:
    yield Line(action.usage(), "command", 0)
    yield Line(" ".join((action.__doc__ or "").split()))
    marks = [each.mark for each in parameters(action) if isinstance(each.mark, Option)]
    if marks:
        yield Line("Options:", "summary", 0)
        yield from columns((f"{mark.names} {mark.label}", mark.help) for mark in marks)
    yield Line("Examples:", "summary", 0)
    yield from map(Line, action.examples)
