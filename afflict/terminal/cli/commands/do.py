from functools import partial
from pathlib import Path

import click

from afflict.actions import Dispatcher
from afflict.actions.reading import Last
from afflict.campaign import Campaign, begins_campaign
from afflict.events.errors import FileTaken, LogError
from afflict.events.store.branches import MAIN
from afflict.events.wording import folded
from afflict.reading.audience import Audience
from afflict.reading.narration import Line
from afflict.terminal.cli import options
from afflict.terminal.cli.dispatching import asker_for, reply_in
from afflict.terminal.opening import open_campaign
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
@options.audience
def command(
    file: Path,
    line: str,
    request_id: str | None,
    expect_head: int | None,
    author: str | None,
    branch: str | None,
    as_json: bool,
    full: bool,
    audience: Audience,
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
        options.require_gm(audience, "begin a campaign")
        try:
            Campaign.create(line, file, author=author, request_id=request_id).close()
        except FileTaken:  # Another process was quicker, perhaps with this very request.
            is_new = False
    with open_campaign(file, branch, audience, read_only=False, author=author) as campaign:
        outcome = Dispatcher(campaign).handle(
            asker_for(audience, author),
            Last(1) if is_new else line,
            ask=False,
            full=full,
            request_id=request_id,
            expected_head=expect_head,
        )
        reply = reply_in(outcome)
        if as_json:
            print_json(reply.data())
        else:
            print_lines(reply.lines)
            if reply.entry:
                print_lines([Line(f"Receipt {reply.entry.receipt}.", "quiet")])


def _check_beginning(file: Path, line: str, branch: str | None, expect_head: int | None) -> None:
    if not begins_campaign(line):
        raise LogError(f"{file} does not exist; only a `ruleset` command makes a new log")
    if branch and folded(branch) != MAIN:
        raise LogError(f"{file} does not exist, and a new log has only the branch {MAIN}")
    if expect_head:
        raise LogError(f"{file} does not exist, so it is not at entry {expect_head}")


def restoring(verb: str, text: str) -> click.Command:
    """`undo` or `redo` as a subcommand: short for `do FILE undo`, with the same options."""
    assert command.callback
    params = [param for param in command.params if param.name != "line"]
    examples = f"\b\nExamples:\n  afflict {verb} campaign.afflict"
    run = partial(command.callback, line=verb)
    return click.Command(verb, callback=run, params=params, help=f"{text}\n\n{examples}")
