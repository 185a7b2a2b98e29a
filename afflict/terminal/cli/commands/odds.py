import sys
from contextlib import nullcontext
from pathlib import Path

import click

from afflict.engine.language.words import quoted
from afflict.odds import odds
from afflict.odds.chart import answer_panels, check_chart, save_chart
from afflict.reading.audience import Audience
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines


@options.subcommand("odds")
@click.argument("question", nargs=-1, required=True)
@click.option("--hp", metavar="N", help="The victim's hit points: damage stops there.")
@click.option("--skill", metavar="N", help="For freezing: the most rounds that it lasts.")
@click.option("--days", metavar="N", help="For a disease: how long to follow it.")
@click.option(
    "--fell", metavar="N%", help="With no dice given: the chance to reach. [default: 50%]"
)
@click.option("--rule", metavar="SETTING=VALUE", multiple=True, help="A house rule. Repeatable.")
@click.option("--rules", "rule_file", type=options.FILE_PATH, help="A TOML file of house rules.")
@click.option("--ruleset", metavar="NAME", help="Ask this ruleset. [default: one that fits]")
@click.option("--log", type=options.FILE_PATH, help="Take house rules and names from this log.")
@options.branch
@options.audience
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print only CSV.")
@click.option("--chart", type=options.FILE_PATH, help="Draw it in a new .png, .svg or .pdf file.")
def command(
    question: tuple[str, ...],
    rule: tuple[str, ...],
    rule_file: Path | None,
    ruleset: str | None,
    log: Path | None,
    branch: str | None,
    audience: Audience,
    as_json: bool,
    as_csv: bool,
    chart: Path | None,
    **terms: str | None,
) -> None:
    """Work out exact odds: of a hit, a venom or an affliction, with all that follows.

    QUESTION is TYPE DICE vs DEFENSE in dice-pool, VENOM vs INJURY_FACTOR or coat TN in lur-asko,
    and AFFLICTION vs SAVE_BONUS in d20. Ranges give a table.

    \b
    Examples:
      afflict odds poison 13 vs 3 --hp 30
      afflict odds pierce 4 poison 13 vs 3 --json
      afflict odds freezing 5 vs 3 --skill 3 --rule ties=attacker
      afflict odds disease 4 vs 3 --days 14
      afflict odds poison 3-20 vs 1-6 --hp 30 --chart poison.png
      afflict odds poison vs John --fell 50% --log campaign.afflict
      afflict odds wyvern-poison vs +2 --hp 30
      afflict odds A40/B20 vs 10 hits=3 chance=60%
      afflict odds coat 12 kind=arrow proficient=yes
    """
    for word in question:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    if as_json and as_csv:
        raise click.UsageError("choose --json or --csv")
    if branch and not log:
        raise click.UsageError("--branch picks a branch of the log that --log names")
    if chart:
        check_chart(chart)
    # The shell has taken the quotes off a name with spaces.
    *before, last = question
    if before and before[-1].lower() in ("vs", "coat") and " " in last:
        question = (*before, quoted(last))
    pairs = [f"{key}={value}" for key, value in terms.items() if value is not None]
    with options.reading(log, branch, audience) if log else nullcontext() as view:
        answer = odds(
            " ".join([*question, *pairs, *rule]), view=view, ruleset=ruleset, rule_file=rule_file
        )
    if chart:
        save_chart(chart, answer.question, answer_panels(answer))
    if as_json:
        print_json(answer)
    elif as_csv:
        answer.write_csv(sys.stdout)
    else:
        print_lines(answer.lines())


# A save bonus may be negative, and would otherwise be taken for an option.
command.context_settings["ignore_unknown_options"] = True
