from pathlib import Path

import click

from afflict.campaign import Campaign, begins_campaign
from afflict.engine.expect import is_expectation
from afflict.events.entry import Entry
from afflict.events.errors import FileTaken, LogError
from afflict.events.store.branches import MAIN
from afflict.events.wording import folded
from afflict.reading.narration import Line
from afflict.reading.view import entry_record
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines


@options.subcommand("do")
@options.log_file
@click.argument("line", metavar="COMMAND")
@click.option("--id", "request_id", metavar="REQUEST", help="The same id is applied only once.")
@click.option("--expect-head", type=int, metavar="ENTRY", help="Refuse unless this is the last.")
@options.author
@options.branch
@options.as_json
@options.full
@options.player
def command(
    file: Path,
    line: str,
    request_id: str | None,
    expect_head: int | None,
    author: str | None,
    branch: str | None,
    as_json: bool,
    full: bool,
    player: bool,
) -> None:
    """Append one command to a log. A `ruleset` command makes a new one.

    \b
    Examples:
      afflict do campaign.afflict "ruleset dice-pool"
      afflict do campaign.afflict "add John hp=30 defense=3"
      afflict do campaign.afflict "hit John poison 5" --id turn-17 --author bot
    """
    is_new = not file.exists()
    if is_new:
        _check_beginning(file, line, branch, expect_head)
        try:
            Campaign.create(line, file, author=author, request_id=request_id).close()
        except FileTaken:  # Another process was quicker, perhaps with this very request.
            is_new = False
    with options.open_campaign(file, branch, player, read_only=False, author=author) as campaign:
        with options.projected_errors(campaign, player, line):
            if is_expectation(line):
                options.check(campaign, line, player)
                entry = None
            elif is_new:
                entry = campaign.history.entry(1)
            else:
                entry = campaign.submit(line, request_id=request_id, expected_head=expect_head)
        _answer(campaign, entry, as_json=as_json, full=full, player=player)


def _check_beginning(file: Path, line: str, branch: str | None, expect_head: int | None) -> None:
    if not begins_campaign(line):
        raise LogError(f"{file} does not exist; only a `ruleset` command makes a new log")
    if branch and folded(branch) != MAIN:
        raise LogError(f"{file} does not exist, and a new log has only the branch {MAIN}")
    if expect_head:
        raise LogError(f"{file} does not exist, so it is not at entry {expect_head}")


def _answer(
    campaign: Campaign, entry: Entry | None, *, as_json: bool, full: bool, player: bool
) -> None:
    view = campaign.view(player=player)
    if as_json:
        print_json(entry_record(view.projection.entry(entry)) if entry else {"holds": True})
    elif entry:
        print_lines([*view.report(entry, full=full), Line(f"Receipt {entry.receipt}.", "quiet")])
    else:
        print_lines([Line("That holds.", depth=0)])
