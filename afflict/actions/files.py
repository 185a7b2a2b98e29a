"""Actions that read or write other files than the log."""

from typing import Annotated

from afflict.actions.action import Action, Context, Option, Word
from afflict.actions.outcomes import Reply
from afflict.engine.language.refusals import ExpectationFailed, Malformed, unknown
from afflict.events.wording import counted
from afflict.reading.narration import Line

_MOST_TOLD = 40


class Load(Action):
    """Play a script, or add a roster (.csv), into this campaign: all of it or none.

    A roster has a `name` column, and one for each key of `add`. A .toml file holds house rules.
    """

    writes = needs_files = True
    examples = ("load ambush.encounter", "load party.csv")
    source: Annotated[str, Word("SOURCE", runs_on=True)]
    content: bytes | None = None
    """The file's bytes, where the caller has read them. Then no file is opened."""

    def played(self) -> str:
        return self.verb

    def run(self, context: Context) -> Reply:
        from afflict.script import MOST_LOADED_BYTES, load

        content, folder, campaign = self.content, None, context.campaign
        if content is None:
            path = context.path(self.source)
            with path.open("rb") as file:
                content, folder = file.read(MOST_LOADED_BYTES + 1), path.parent
        loaded = load(
            campaign,
            self.source,
            content,
            folder=folder,
            author=context.asker.author,
            **context.conditions,
        )
        view = campaign.view_for(context.asker.audience)
        count = loaded.last - loaded.first + 1
        lines: list[Line] = []
        if count <= _MOST_TOLD and view.branch == loaded.branch:
            lines += view.story(loaded.first, loaded.last, full=context.full)
        done = f"Loaded {counted(count, 'entry', 'entries')}, up to entry {loaded.last}."
        value = {"first": loaded.first, "last": loaded.last}
        return Reply((*lines, Line(done, "summary", 0)), value=value)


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
        from afflict.audit.export import FORMATS, export, format_of
        from afflict.events.store.drafts import draft_of

        if self.output is None:
            raise Malformed("name the file to write, as in: export -o report.html")
        path = context.path(self.output)
        format = (self.format or format_of(path)).lower()
        if format not in FORMATS:
            raise unknown("format", format, FORMATS)
        with draft_of(path) as draft, draft.open("x", encoding="utf-8", newline="") as out:
            export(context.view, format, out, against=self.against)
        return Reply((Line(f"Written to {path}.", "summary", 0),))


class Backup(Action):
    """Copy the whole log, with every branch and every secret, to a new file."""

    needs_files = True
    examples = ("backup before-the-dragon.afflict",)
    new: Annotated[str, Word("NEW", runs_on=True)]

    def run(self, context: Context) -> Reply:
        from afflict.audit.backup import backup

        made = backup(context.campaign, context.path(self.new))
        return Reply(tuple(made.lines()), value=made)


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
