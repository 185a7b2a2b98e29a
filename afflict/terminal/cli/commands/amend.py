import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from afflict.amend import Amendment, amend
from afflict.amend.conflicts import ALL, AUTO, DROP, Conflict, Unsettled, check_answer
from afflict.engine.language.refusals import Malformed, Refused, shortened
from afflict.house_rules import with_rule_file
from afflict.reading.escaping import harmless
from afflict.reading.narration import Line
from afflict.terminal.cli import options
from afflict.terminal.cli.caller import Caller, with_caller
from afflict.terminal.output import print_json, print_lines

_MOST_SUGGESTED = 50


@options.subcommand("amend")
@options.log_file
@click.argument("entry", type=int)
@click.argument("line", metavar="[COMMAND]", required=False)
@click.option("--as", "name", metavar="NEW", help="The new branch. [default: amend-ENTRY]")
@click.option("--insert", is_flag=True, help="Put COMMAND before ENTRY, and keep that.")
@click.option("--drop", is_flag=True, help="Leave ENTRY out.")
@click.option("--reason", default="", metavar="TEXT", help="Why, for the record.")
@click.option(
    "--settle",
    "settlements",
    multiple=True,
    metavar="ID=ANSWER",
    help="Settle a conflict with dice, auto or drop. Repeatable; the ID `all` covers the rest.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@options.author
@options.branch
@options.as_json
@options.full
@options.player
@with_caller
def command(
    caller: Caller,
    file: Path,
    entry: int,
    line: str | None,
    name: str | None,
    insert: bool,
    drop: bool,
    reason: str,
    settlements: tuple[str, ...],
    dry_run: bool,
    author: str | None,
    branch: str | None,
    as_json: bool,
    full: bool,
    player: bool,
) -> None:
    """Replace, insert or drop an old command on a new branch, and play the rest again.

    Every roll keeps its dice. Dice that no longer fit, and commands that are now refused, are
    conflicts: nothing is written until each is settled. On a terminal it asks about them.

    \b
    Examples:
      afflict amend campaign.afflict 7 "hit John poison 5 rolls 6,5,3,1,1 vs 6,6,4" --as fair
      afflict amend campaign.afflict 3 "rule ties=attacker" --insert --dry-run
      afflict amend campaign.afflict 9 --drop --as no-bolt --settle 12.1=auto --settle 14=drop
    """
    settle = dict(map(_settlement, settlements))
    with (
        options.open_campaign(file, branch, player, read_only=False, author=author) as campaign,
        options.projected_errors(campaign, player, line or ""),
    ):
        line = line and with_rule_file(line, campaign.ruleset, Path())
        attempt = partial(
            amend,
            *(campaign, entry, line),
            name=name,
            insert=insert,
            drop=drop,
            reason=reason,
            settle=settle,
            dry_run=dry_run,
            player=player,
        )
        try:
            amendment = (
                _ask(attempt, settle, caller) if caller.answers and not as_json else attempt()
            )
        except Unsettled as unsettled:
            if as_json:
                print_json({"conflicts": unsettled.conflicts})
            for text in (*unsettled.named(), *_advice(unsettled.conflicts)):
                click.echo(harmless(text), err=True)
            raise Refused(unsettled.headline) from None
        current = campaign.view(player=player).projection.text(campaign.branches.current)
    if as_json:
        print_json(amendment)
        return
    print_lines(amendment.lines(full=full))
    if not dry_run:
        print_lines([caller.how_to_switch(file, amendment.branch, current)])


def _settlement(option: str) -> tuple[str, str]:
    id_, _, answer = option.partition("=")
    if not answer.strip():
        raise Malformed(f'--settle takes ID=ANSWER, such as 12.1=auto, not "{shortened(option)}"')
    return id_.strip().lower(), answer


def _ask(attempt: Callable[[], Amendment], settle: dict[str, str], caller: Caller) -> Amendment:
    """Ask about one conflict at a time, as each answer may change the later ones."""
    introduced = False
    while True:
        try:
            return attempt()
        except Unsettled as unsettled:
            conflict = unsettled.conflicts[0]
            named = [str(conflict)] if introduced else unsettled.named()
            print_lines(Line(text, "due", 0) for text in named)
            introduced = True
            id_, answer = _answer(conflict, caller)
            if not answer:
                raise Refused(unsettled.headline) from None
            settle.pop(conflict.id, None)
            settle[id_] = answer


def _answer(conflict: Conflict, caller: Caller) -> tuple[str, str]:
    refused = conflict.kind == "refused"
    choices = DROP if refused else f"dice, {AUTO}, {AUTO} rest or {DROP}"
    while answer := caller.ask(f"[{conflict.id}] {choices} (Enter gives up):").lower():
        try:
            if not refused and answer == f"{AUTO} rest":
                return ALL, AUTO
            if answer == DROP or not refused:
                return conflict.id, check_answer(conflict.id, answer)
        except Refused as refusal:
            print_lines([Line(str(refusal), "grave", 0)])
    return conflict.id, ""


def _advice(conflicts: tuple[Conflict, ...]) -> Iterator[str]:
    """The options to add."""
    rolls = [each for each in conflicts if each.kind != "refused"]
    refusals = [each for each in conflicts if each.kind == "refused"]
    yield "How a conflict is settled may raise or remove later ones."
    chosen = [f"{ALL}={AUTO}"] * bool(rolls) + [f"{each.id}={DROP}" for each in refusals]
    if len(refusals) > _MOST_SUGGESTED and not rolls:
        chosen = [f"{ALL}={DROP}"]
    how = " and ".join(
        ["take seeded dice"] * bool(rolls) + ["drop what is refused"] * bool(refusals)
    )
    yield f"To {how}, add: {' '.join(f'--settle {each}' for each in chosen[:_MOST_SUGGESTED])}"
    if rolls:
        id_, roll = rolls[0].id, rolls[0].roll
        blanks = " vs ".join(",".join("?" * size) or "none" for size in roll.pools) if roll else "?"
        typed = shlex.quote(f"{id_}={shortened(blanks)}")
        yield f"Or one by one: --settle {typed}, --settle {id_}={AUTO} or --settle {id_}={DROP}"
