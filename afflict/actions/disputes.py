"""Correcting the past, and branches. Each feature is imported when it is asked for."""

from collections.abc import Iterator
from typing import Annotated

from afflict.actions.action import Action, Context, Option, Word
from afflict.actions.outcomes import Reply
from afflict.engine.language.refusals import Malformed, shortened
from afflict.reading.narration import Line

Reason = Annotated[str, Option("--reason", "TEXT", "Why, for the record.")]


class Amend(Action):
    """Replace, insert or drop an old command on a new branch, and play the rest again.

    Every roll keeps its dice. Dice that no longer fit, and commands that are now refused, are
    conflicts: nothing is written until each is settled.
    """

    writes = True
    examples = (
        'amend 7 "hit John poison 5 rolls 6,5,3,1,1 vs 6,6,4" --as fair',
        'amend 3 "rule ties=attacker" --insert --dry-run',
        "amend 9 --drop --as no-bolt --settle 12.1=auto --settle all=keep",
    )
    entry: Annotated[int, Word("ENTRY")]
    command: Annotated[str | None, Word("COMMAND", runs_on=True)] = None
    name: Annotated[str | None, Option("--as", "NEW", "The new branch. [default: amend-ENTRY]")] = (
        None
    )
    insert: Annotated[bool, Option("--insert", "", "Put COMMAND before ENTRY.")] = False
    drop: Annotated[bool, Option("--drop", "", "Leave ENTRY out.")] = False
    reason: Reason = ""
    settle: Annotated[
        tuple[str, ...],
        Option(
            "--settle",
            "ID=ANSWER",
            "Settle a conflict with dice, auto, keep, force, drop or another command. "
            "Repeatable; the ID `all` covers the rest.",
        ),
    ] = ()
    dry_run: Annotated[bool, Option("--dry-run", "", "Show what would change; write nothing.")] = (
        False
    )

    def played(self) -> str:
        return self.command or ""

    def run(self, context: Context) -> Reply:
        from afflict.amend import amend
        from afflict.house_rules import with_rule_file

        campaign, command = context.campaign, self.command
        if command and context.folder:
            command = with_rule_file(command, campaign.ruleset, context.folder, campaign)
        amendment = amend(
            campaign,
            self.entry,
            command,
            name=self.name,
            insert=self.insert,
            drop=self.drop,
            reason=self.reason,
            author=context.asker.author,
            settle=dict(map(_settlement, self.settle)),
            dry_run=self.dry_run,
            player=context.view.player,
            **context.conditions,
        )
        advice = () if self.dry_run else _how_to_switch(context, amendment.branch)
        return Reply((*amendment.lines(full=context.full), *advice), value=amendment)


def _settlement(option: str) -> tuple[str, str]:
    id_, _, answer = option.partition("=")
    if not answer.strip():
        raise Malformed(f'--settle takes ID=ANSWER, such as 12.1=auto, not "{shortened(option)}"')
    return id_.strip().lower(), answer


def _how_to_switch(context: Context, name: str) -> Iterator[Line]:
    current = context.view.projection.branch(context.campaign.branches.current)
    switch = context.spell("switch", name)
    yield Line(f"Play is still on {current}. To go on from {name}: {switch}", "due", 0)


class Branch(Action):
    """Start a branch after any entry. It copies nothing, and `switch` goes to it."""

    writes = True
    examples = ("branch what-if --at 12",)
    name: Annotated[str, Word("NEW")]
    at: Annotated[
        int | None, Option("--at", "ENTRY", "The last entry to share. [default: the end]")
    ] = None
    reason: Reason = ""

    def run(self, context: Context) -> Reply:
        from afflict.branching import branch

        node = branch(
            context.campaign,
            self.name,
            self.at,
            reason=self.reason,
            author=context.asker.author,
            player=context.view.player,
            **context.conditions,
        )
        made = Line(f"{node}.", "summary", 0)
        return Reply((made, *_how_to_switch(context, node.name)), value=node)


class Switch(Action):
    """Go on from another branch. The switch is recorded, and every writer follows it."""

    writes = True
    examples = ("switch fair", "switch main")
    name: Annotated[str, Word("BRANCH")]

    def run(self, context: Context) -> Reply:
        from afflict.branching import switch

        node = switch(
            context.campaign,
            context.view.projection.branch_named(self.name),
            author=context.asker.author,
            player=context.view.player,
            **context.conditions,
        )
        sheets = context.view.on(self.name).show()
        return Reply((Line(f"Now on {node}.", "summary", 0), *sheets), value=node)


class Branches(Action):
    """List the branches as a tree, with the latest switches. A star marks the current one."""

    public = reads_branches = True
    examples = ("branches",)

    def run(self, context: Context) -> Reply:
        from afflict import branching

        view = context.view
        tree = branching.tree(context.campaign, player=view.player, seat=view.audience.seat)
        return Reply(tuple(tree.lines()), value=tree)


class Diff(Action):
    """Show where two branches part, the events that differ, and the final sheets.

    With one name, it compares the current branch with that one. With none, or the current
    one's, it compares the current branch with the one that it was made from.
    """

    public = reads_branches = True
    examples = ("diff main fair", "diff fair")
    a: Annotated[str | None, Word("A")] = None
    b: Annotated[str | None, Word("B")] = None

    def run(self, context: Context) -> Reply:
        from afflict.diff import MOST_CHANGES, compare

        view = context.view
        first, second = self.a or view.branch_shown, self.b
        if second is None:
            first, second = view.branch_shown, first
            if view.on(second).branch == view.branch:
                if (parent := view.history.branch.parent) is None:
                    raise Malformed(f"name a branch to compare with {first}")
                first = view.projection.branch(parent)
        limit = None if context.full else MOST_CHANGES
        difference = compare(*view.on(first).alongside(second), limit=limit)
        return Reply(tuple(difference.lines(full=context.full)), value=difference)
