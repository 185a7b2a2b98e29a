from pathlib import Path

import click

from afflict.actions import Asker, Dispatcher
from afflict.actions.catalogue import Help
from afflict.engine.language.refusals import unknown
from afflict.engine.ruleset import AnyRuleset
from afflict.events.wording import folded, joined
from afflict.help import help_for, verbs
from afflict.reading.audience import GM, Audience
from afflict.reading.narration import Line
from afflict.rulesets import find_ruleset, installed_rulesets, working_rulesets
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import reply_in
from afflict.terminal.cli.reference import reference
from afflict.terminal.opening import open_campaign
from afflict.terminal.output import print_lines


@options.subcommand("help")
@click.argument("ruleset", required=False)
@click.argument("verb", metavar="[COMMAND]", required=False)
@click.option("--reference", "whole", is_flag=True, help="Print everything, as Markdown.")
@options.audience
def command(ruleset: str | None, verb: str | None, whole: bool, audience: Audience) -> None:
    """Explain the language of a ruleset, or one of its commands.

    A log may stand for its ruleset. Without either, a command is explained for each ruleset
    that has it.

    \b
    Examples:
      afflict help dice-pool
      afflict help lur-asko coat
      afflict help campaign.afflict hit
      afflict help wait
      afflict help --reference
    """
    installed = installed_rulesets()
    root = click.get_current_context().find_root()
    assert isinstance(root.command, click.Group)
    if whole:
        if ruleset:
            raise click.UsageError("--reference covers every ruleset, so name none")
        click.echo(reference(working_rulesets(), root.command), nl=False)
    elif not audience.is_gm:
        if ruleset is None or not Path(ruleset).is_file():
            raise click.UsageError("--player and --seat need a log")
        with open_campaign(Path(ruleset), None, audience, read_only=True) as campaign:
            print_lines(reply_in(Dispatcher(campaign).handle(Asker(audience), Help(verb))).lines)
    elif ruleset is None:
        print_lines([Line(f"Rulesets: {', '.join(sorted(installed))}.", "summary", 0), *_WAYS])
    elif verb or folded(ruleset) in installed or Path(ruleset).is_file():
        print_lines(help_for(_named(ruleset), verb))
    else:
        _explain_anywhere(ruleset.lower(), root.command, root)


_WAYS = (
    Line("afflict help RULESET            lists its commands."),
    Line("afflict help RULESET COMMAND    explains one, with examples."),
    Line("afflict rules RULESET           lists its settings and rulings."),
    Line("afflict --help                  explains the command line."),
    Line("afflict help --reference        prints the whole reference, with the limits."),
)


def _named(name: str) -> AnyRuleset:
    if folded(name) in installed_rulesets() or not Path(name).is_file():
        return find_ruleset(folded(name))
    with options.reading(Path(name), None, GM) as view:
        return find_ruleset(view.ruleset.name)


def _explain_anywhere(word: str, program: click.Group, root: click.Context) -> None:
    rulesets = list(working_rulesets())
    knowing: dict[tuple[Line, ...], list[str]] = {}
    for ruleset in rulesets:
        if word in verbs(ruleset):
            knowing.setdefault(tuple(help_for(ruleset, word)), []).append(ruleset.name)
    for lines, names in knowing.items():
        print_lines([Line(f"In {joined(names)}:", "quiet", 0), *lines])
    if knowing:
        return
    if subcommand := program.get_command(root, word):
        click.echo(subcommand.get_help(click.Context(subcommand, root, word)))
        return
    known = {verb for ruleset in rulesets for verb in verbs(ruleset)}
    raise unknown("ruleset or command", word, [*installed_rulesets(), *sorted(known)])
