from pathlib import Path

from afflict.terminal.cli import options


@options.subcommand("play")
@options.log_file
@options.author
@options.branch
@options.player
def command(file: Path, author: str | None, branch: str | None, player: bool) -> None:
    """Run a game at the console. If FILE is new, it asks for the ruleset.

    \b
    Examples:
      afflict play campaign.afflict
      afflict play campaign.afflict --branch what-if --author Ann
    """
    from afflict.terminal.console import play

    play(file, branch=branch, author=author, player=player)
