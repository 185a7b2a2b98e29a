"""Console lines that need a terminal, to print a file or wait for a key, run as subcommands."""

import click

from afflict.engine.language.refusals import Malformed
from afflict.engine.language.words import split_words, tidy, unquoted
from afflict.terminal.console.sitting import Sitting

_TERMINAL_OPTIONS = {
    "amend": {"--branch"},
    "branch": {"--branch"},
    "log": {"--json"},
    "odds": {"--chart", "--csv", "--rules", "--ruleset"},
    "replay": {"--json", "--step"},
    "rules": {"--load", "--toml"},
}


class Subcommands:
    def __init__(self, group: click.Group, sitting: Sitting) -> None:
        self._group, self._sitting = group, sitting

    def takes(self, verb: str, line: str) -> bool:
        sitting = self._sitting
        if verb in sitting.campaign.ruleset.language.commands or not sitting.asker.has_gm_powers:
            return False
        options = {word.partition("=")[0] for word in line.split()}
        if verb == "export":
            return "--format" in options and options.isdisjoint({"-o", "--output"})
        return not options.isdisjoint(_TERMINAL_OPTIONS.get(verb, ()))

    def run(self, verb: str, line: str) -> None:
        """Use the console's file, audience and author, and its branch unless the line names one."""
        asker, campaign = self._sitting.asker, self._sitting.campaign
        command = self._group.get_command(click.Context(self._group), verb)
        assert command is not None
        file = str(self._sitting.file.absolute())
        arguments = ["--log", file] if verb == "odds" else [file]
        arguments += ["--branch", campaign.branch]
        if not asker.audience.is_gm:
            arguments.append("--player")
        if asker.author and any(each.name == "author" for each in command.params):
            arguments += ["--author", asker.author]
        arguments += map(unquoted, split_words(tidy(line))[1:])
        try:
            with command.make_context(verb, arguments) as context:
                command.invoke(context)
        except click.ClickException as error:
            raise Malformed(error.format_message()) from None
        except click.exceptions.Exit:  # `--help` has been printed.
            pass
        except click.Abort:
            raise KeyboardInterrupt from None
