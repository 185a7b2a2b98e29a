import json

import click

from afflict.audit.export.schema import export_schema
from afflict.events.wording import folded
from afflict.rulesets import find_ruleset
from afflict.terminal.cli import options


@options.subcommand("schema")
@click.argument("ruleset")
def command(ruleset: str) -> None:
    """Print the JSON Schema that each line of a jsonl export keeps to, under a ruleset.

    \b
    Examples:
      afflict schema dice-pool > dice-pool.schema.json
    """
    click.echo(json.dumps(export_schema(find_ruleset(folded(ruleset))), indent=2))
