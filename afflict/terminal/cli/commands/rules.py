import sys
from pathlib import Path

import click

from afflict.campaign import Campaign
from afflict.engine.ruleset import AnyRuleset
from afflict.events.event import AnyState
from afflict.events.wording import folded
from afflict.house_rules import load_rules, rules_as_toml, rules_of
from afflict.reading.audience import Audience
from afflict.reading.moments import state_at
from afflict.reading.narration import Line
from afflict.reading.view import entry_record
from afflict.rulesets import find_ruleset
from afflict.terminal.cli import options
from afflict.terminal.opening import open_campaign
from afflict.terminal.output import print_json, print_lines


@options.subcommand("rules")
@click.argument("source", metavar="FILE|RULESET", type=options.FILE_PATH)
@click.option("--load", type=options.FILE_PATH, metavar="TOML", help="Put a file's rules in force.")
@click.option("--toml", "as_toml", is_flag=True, help="Print the settings as a file to load.")
@click.option("--all", "book_too", is_flag=True, help="List the book's rules as well.")
@click.option("--at", metavar="WHEN", help="As they stood at an entry, a time or a round.")
@options.author
@options.branch
@options.audience
@options.as_json
def command(
    source: Path,
    load: Path | None,
    as_toml: bool,
    book_too: bool,
    at: str | None,
    author: str | None,
    branch: str | None,
    audience: Audience,
    as_json: bool,
) -> None:
    """Show the rules in force, and mark what differs from the book.

    With --load, a log gains one entry that holds the file's values. Given a ruleset's name
    instead, the file is only checked and shown.

    \b
    Examples:
      afflict rules campaign.afflict
      afflict rules lur-asko --toml > house.toml
      afflict rules lur-asko --load house.toml
      afflict rules campaign.afflict --load house.toml
    """
    if as_toml and as_json:
        raise click.UsageError("give either --toml or --json")

    def show(ruleset: AnyRuleset, state: AnyState) -> None:
        if as_toml:
            sys.stdout.write(rules_as_toml(ruleset, state))
        elif as_json:
            print_json(rules_of(ruleset, state))
        else:
            print_lines(rules_of(ruleset, state).lines(book_too=book_too))

    if not source.is_file() and str(source) == source.stem:
        if at or branch:
            raise click.UsageError("--at and --branch need a log")
        with Campaign.create(f"ruleset {find_ruleset(folded(source.name)).name}") as campaign:
            if load:
                load_rules(campaign, load)
            show(campaign.ruleset, campaign.view().state())
    elif not load:
        with options.reading(source, branch, audience) as view:
            show(view.ruleset, state_at(view, at))
    elif at or as_toml or book_too:
        raise click.UsageError("loading into a log goes without --at, --toml and --all")
    else:
        options.require_gm(audience, "change the rules")
        with open_campaign(source, branch, audience, read_only=False, author=author) as campaign:
            entry, view = load_rules(campaign, load), campaign.view_for(audience)
            if as_json:
                print_json(entry_record(view.projection.entry(entry)))
            else:
                receipt = Line(f"Receipt {entry.receipt}.", "quiet")
                print_lines([*view.report(entry, full=True), receipt])
