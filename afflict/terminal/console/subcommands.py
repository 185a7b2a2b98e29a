"""The command line's subcommands, run from the console on its own log."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import click

from afflict.engine.language.refusals import ExpectationFailed, Malformed
from afflict.engine.language.words import tidy
from afflict.reading.narration import Line
from afflict.terminal.cli import CHECK_FAILED, afflict
from afflict.terminal.cli.caller import Caller

SUBCOMMANDS = (
    *("amend", "branch", "branches", "diff", "export", "forecast", "log"),
    *("odds", "replay", "rules", "show", "switch", "verify", "why"),
)

_WORD = re.compile(r"""'[^']*'(?!\S)|(?:"[^"]*"|\S)++""")
_ON_THE_SHELL = re.compile(r"afflict (\w+)(?: \S+\.afflict)?| --log \S+\.afflict")


def subcommand(verb: str) -> click.Command:
    command = afflict.get_command(click.Context(afflict), verb)
    assert command is not None
    return command


def options_of(verb: str) -> dict[str, click.Option]:
    options = (each for each in subcommand(verb).params if isinstance(each, click.Option))
    return {name: option for option in options for name in option.opts}


def _unquoted(word: str) -> str:
    return word[1:-1] if word[0] == word[-1] == "'" and word[1:] else word.replace('"', "")


def arguments_of(line: str) -> list[str]:
    """The words after the verb. An apostrophe in a name opens no quote."""
    verb, *words = _WORD.findall(tidy(line))
    if verb.lower() == "amend" and words[1:]:
        return _with_command_whole(words)
    return [_unquoted(_at_home(word)) for word in words]


def _at_home(word: str) -> str:
    """As a shell does, so that `~/report.html` is not looked for in a folder called `~`."""
    return f"{Path.home()}{word[1:]}" if word.startswith("~/") else word


def _start_of_command(words: list[str]) -> int:
    """In the arguments of `amend`: the first word after the entry and any options."""
    options, start = options_of("amend"), 1
    while start < len(words) and words[start].startswith("--"):
        option = options.get(words[start])
        start += 1 if option is None or option.is_flag else 2
    return start


def lacks_its_command(arguments: list[str]) -> bool:
    """Whether `amend` is to replace an entry, and was not told with what."""
    replaces = {"--drop", "--insert"}.isdisjoint(arguments)
    return _start_of_command(arguments) == len(arguments) and arguments[0].isdecimal() and replaces


def _with_command_whole(words: list[str]) -> list[str]:
    """`amend 7 hit John poison 5 --as fair` needs no quotes around its command."""
    start = _start_of_command(words)
    command = list(takewhile(lambda word: not word.startswith("--"), words[start:]))
    whole = [" ".join(command)] if command[1:] else list(map(_unquoted, command))
    after = words[start + len(command) :]
    return [*map(_unquoted, words[:start]), *whole, *map(_unquoted, after)]


def run(
    verb: str, arguments: list[str], file: Path, given: dict[str, str | bool | None], caller: Caller
) -> None:
    """`given` are the console's own options, which a subcommand takes over where it has them."""
    options = options_of(verb)
    path = f"./{file}" if str(file).startswith("-") else str(file)
    words = ["--log", path] if "--log" in options else [path]
    for name, value in given.items():
        if value and name in options:
            words.append(name if value is True else f"{name}={value}")
    command = subcommand(verb)
    try:
        words += arguments
        with command.make_context(verb, words, obj=caller, help_option_names=[]) as context:
            command.invoke(context)
    except SystemExit as leaving:
        if leaving.code != CHECK_FAILED:
            raise
        raise ExpectationFailed(f"{verb} found a fault") from None
    except click.ClickException as error:
        raise Malformed(f"{error.format_message().rstrip('.')}; see `help {verb}`") from None


def summary(verb: str) -> str:
    return subcommand(verb).get_short_help_str(limit=80).rstrip(".")


def help_lines(verb: str) -> Iterator[Line]:
    """Its `--help`, without the program and the log, which the console fills in."""
    command = subcommand(verb)
    text = command.get_help(click.Context(command, info_name=verb, help_option_names=[]))
    text = re.sub(r" FILE(\|RULESET)?\b", "", text, count=1)
    for line in _ON_THE_SHELL.sub(r"\1", text).splitlines():
        yield Line(line, "command" if line.startswith("Usage") else "event", 0)
