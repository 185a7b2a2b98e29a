"""Completion at the console: the language's own, and that of the console's commands."""

from collections.abc import Iterable, Iterator
from itertools import islice

from afflict.completion import MOST_COMPLETIONS, Completion, complete
from afflict.engine.language.words import quoted
from afflict.events.wording import folded
from afflict.help import verbs
from afflict.reading.view import View
from afflict.terminal.console.subcommands import SUBCOMMANDS, options_of, summary

OWN_VERBS = {"help": "List the commands, or explain one", "quit": "Leave the console"}


def console_verbs() -> Iterator[tuple[str, str]]:
    yield from ((verb, summary(verb)) for verb in SUBCOMMANDS)
    yield from OWN_VERBS.items()


def offers(view: View, line: str) -> list[Completion]:
    verb, space, rest = line.lstrip().partition(" ")
    verb = verb.lower()
    if not space:
        return [*complete(view, line), *_fitting(line, console_verbs())] if verb else []
    if verb in view.ruleset.language.commands or verb not in (*SUBCOMMANDS, "help"):
        return complete(view, line)
    if verb == "help":
        return _fitting(line, [*((each, "") for each in verbs(view.ruleset)), *console_verbs()])
    *before, word = rest.split(" ")
    if word.startswith("-"):
        return _fitting(line, ((name, each.help or "") for name, each in options_of(verb).items()))
    if before[-1:] in (["--branch"], ["--against"]) or (verb in ("switch", "diff")):
        names = (view.projection.text(each.name) for each in view.history.branches)
        return _fitting(line, ((quoted(name), "") for name in names))
    if before[-1:] in (["--character"], ["--who"]):
        return _as_if(view, "remove ", word, line)
    if "--" in rest:
        return []
    if verb == "why":
        found = _as_if(view, "expect ", rest, line)
        keys = [each._replace(text=each.text[:-1]) for each in found if each.text.endswith("=")]
        return _as_if(view, "remove ", rest, line) or (keys if before else [])
    if verb == "forecast":
        return _as_if(view, "remove ", rest, line)
    if verb == "amend" and before:
        return _as_if(view, "", rest.partition(" ")[2], line)
    return []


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
