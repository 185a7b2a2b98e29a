from pathlib import Path
from typing import BinaryIO

import click

from afflict.audit.lines import read_lines
from afflict.audit.restore import import_log
from afflict.audit.verify import verify
from afflict.reading.audience import Audience
from afflict.reading.narration import Line
from afflict.terminal.cli import options
from afflict.terminal.output import print_json, print_lines, progress


@options.subcommand("import")
@click.argument("jsonl", type=click.File("rb"))
@options.log_file
@options.audience
@options.as_json
def command(jsonl: BinaryIO, file: Path, audience: Audience, as_json: bool) -> None:
    """Restore a jsonl export to the new log FILE, with the same hashes.

    An export that was edited, reordered or cut off is refused, and no file is left. JSONL may be -
    for standard input.

    \b
    Examples:
      afflict import backup.jsonl restored.afflict
      gunzip -c backup.jsonl.gz | afflict import - restored.afflict
    """
    options.require_gm(audience, "import a log")
    name = getattr(jsonl, "name", "export")
    verdict = import_log(read_lines(jsonl), file, name=name, progress=progress)
    if not audience.is_gm:
        verdict = verify(file, player=True)
    if as_json:
        print_json(verdict)
    else:
        print_lines([Line(f"Imported into {file}.", "summary", 0), *verdict.lines()])
