"""Actions that read or write other files than the log."""

from typing import Annotated

from afflict.actions.action import Action, Context, Option
from afflict.actions.outcomes import Reply
from afflict.engine.language.refusals import ExpectationFailed, Malformed, unknown
from afflict.reading.narration import Line

_FORMATS_BY_ENDING = {".encounter": "script", ".csv": "csv", ".html": "html", ".htm": "html"}


class Export(Action):
    """Write the campaign to a new file: as jsonl, a script, csv, an html report or a roster."""

    needs_files = True
    examples = ("export -o report.html", "export --format roster -o party.csv")
    output: Annotated[str | None, Option("-o --output", "NEW", "The file to write.")] = None
    format: Annotated[str | None, Option("--format", "FORMAT", "[default: by its ending]")] = None
    against: Annotated[
        str | None, Option("--against", "BRANCH", "For html: a branch to set beside this one.")
    ] = None

    def run(self, context: Context) -> Reply:
        from afflict.audit.export import FORMATS, export
        from afflict.events.store.drafts import draft_of

        if self.output is None:
            raise Malformed("name the file to write, as in: export -o report.html")
        path = context.path(self.output)
        format = (self.format or _FORMATS_BY_ENDING.get(path.suffix.lower(), "jsonl")).lower()
        if format not in FORMATS:
            raise unknown("format", format, FORMATS)
        with draft_of(path) as draft, draft.open("x", encoding="utf-8", newline="") as out:
            export(context.view, format, out, against=self.against)
        return Reply((Line(f"Written to {path}.", "summary", 0),))


class Verify(Action):
    """Check the log for damage and tampering, and name the first bad entry."""

    needs_files = True
    examples = ("verify", "verify --head 3fa9c2d41b07")
    head: Annotated[str | None, Option("--head", "HASH", "A receipt that an entry must have.")] = (
        None
    )

    def run(self, context: Context) -> Reply:
        from afflict.audit.verify import verify

        verdict = verify(context.campaign, head=self.head, player=context.view.player)
        if not verdict.sound:
            raise ExpectationFailed(" ".join(line.text for line in verdict.lines()))
        return Reply(tuple(verdict.lines()), value=verdict)
