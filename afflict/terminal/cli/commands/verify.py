import sys
from pathlib import Path

import click

from afflict.audit.verify import verify
from afflict.reading.audience import Audience
from afflict.terminal.cli import options
from afflict.terminal.cli.statuses import CHECK_FAILED, PARTLY_CHECKED
from afflict.terminal.output import print_json, print_lines, progress


@options.subcommand("verify")
@options.log_file
@click.option("--head", metavar="HASH", help="A receipt, or a full hash, that an entry must have.")
@click.option("--kept", type=options.FILE_PATH, metavar="JSONL", help="An earlier players' export.")
@click.option("--branch", metavar="NAME", help="Look for the receipt on this branch alone.")
@options.audience
@options.as_json
def command(
    file: Path,
    head: str | None,
    kept: Path | None,
    branch: str | None,
    audience: Audience,
    as_json: bool,
) -> None:
    """Check a log for damage and tampering, and name the first bad entry.

    It checks the chain on every branch, decides every command again, derives every seeded die
    again, and checks every snapshot. Only a receipt that someone noted earlier can show that a log
    was cut off or rewritten whole.

    FILE may also be a players' jsonl export. That is checked without the log, and what rests on
    the GM's word is listed. The exit status is 3 if only a part could be checked.

    \b
    Examples:
      afflict verify campaign.afflict
      afflict verify campaign.afflict --head 3fa9c2d41b07
      afflict verify tonight.jsonl --kept last-week.jsonl
    """
    verdict = verify(
        file,
        head=head,
        kept=kept,
        branch=branch,
        player=not audience.is_gm,
        seat=audience.seat,
        progress=progress,
    )
    if as_json:
        print_json(verdict)
    else:
        print_lines(verdict.lines())
    if not verdict.sound:
        sys.exit(CHECK_FAILED)
    if not verdict.complete:
        sys.exit(PARTLY_CHECKED)
