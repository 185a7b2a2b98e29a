"""Completion of any line that the dispatcher takes."""

from collections.abc import Iterable
from itertools import islice

from afflict.actions.action import Action, options_of
from afflict.actions.asker import Asker
from afflict.actions.catalogue import Help, Manner, allowed_actions, verb_of
from afflict.actions.permissions import allowed_commands
from afflict.completion import MOST_COMPLETIONS, Completion, complete
from afflict.engine.language.refusals import Refused
from afflict.engine.language.words import quoted
from afflict.events.wording import folded
from afflict.reading.view import View


def offers(view: View, line: str, asker: Asker, *, files: bool = False) -> list[Completion]:
    """The ways to finish the word at the end of a line, among what the asker may say."""
    commands = allowed_commands(asker, view.ruleset)
    actions = allowed_actions(asker, files=files)
    verb, space, rest = line.lstrip().partition(" ")
    if not space:
        found = [each for each in complete(view, line) if each.text in commands]
        summaries = ((name, action.summary()) for name, action in actions.items())
        return [*found, *_fitting(line, summaries)] if verb else []
    try:
        verb = verb_of(verb, view.ruleset)
    except Refused:
        return []
    if verb in commands:
        return _as_if(view, f"{verb} ", rest, line)
    if verb == Help.verb:
        return _fitting(line, ((each, "") for each in (*commands, *actions)))
    return _for_an_action(view, actions[verb], rest, line) if verb in actions else []


def _for_an_action(view: View, action: type[Action], rest: str, line: str) -> list[Completion]:
    verb, options = action.verb, options_of(action, Manner)
    *before, word = rest.split(" ")
    if word.startswith("-"):
        return _fitting(line, ((name, str(each.mark[-1])) for name, each in options.items()))
    if before[-1:] in (["--branch"], ["--against"]) or (verb in ("switch", "diff")):
        names = (view.projection.branch(each.name) for each in view.history.branches)
        return _fitting(line, ((quoted(name), "") for name in names))
    if before[-1:] in (["--character"], ["--who"]):
        return _as_if(view, "expect turn=", word, line)
    if "--" in rest:
        return []
    if verb == "amend" and before:
        return _as_if(view, "", rest.partition(" ")[2], line)
    if verb not in ("show", "why", "forecast"):
        return []
    if names_found := _as_if(view, "expect turn=", rest, line):
        return names_found
    found = _as_if(view, "expect ", rest, line) if verb == "why" and before else []
    return [each._replace(text=each.text[:-1]) for each in found if each.text.endswith("=")]


def _as_if(view: View, opening: str, tail: str, line: str) -> list[Completion]:
    """Complete the end of a line as if it were that of a command of the language."""
    shift = len(line) - len(opening + tail)
    return [each._replace(start=each.start + shift) for each in complete(view, opening + tail)]


def _fitting(line: str, choices: Iterable[tuple[str, str]]) -> list[Completion]:
    start = line.rfind(" ") + 1
    typed = folded(line[start:]).lstrip('"')
    fitting = (
        Completion(text, start, hint)
        for text, hint in choices
        if folded(text).lstrip('"').startswith(typed)
    )
    return list(islice(fitting, MOST_COMPLETIONS))
