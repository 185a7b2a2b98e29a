"""Where two branches part, what differs after that, and how each ends."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from afflict.campaign import Campaign
from afflict.diff.alignment import Reading, aligned, last_shared
from afflict.diff.changes import Change, Side, changes_in
from afflict.diff.counterparts import Spelling, counterparts
from afflict.diff.values import ValueChange, columns, compare_sheets
from afflict.events.event import Frozen
from afflict.events.wording import counted
from afflict.reading.moments import clock_after
from afflict.reading.narration import Line, Style
from afflict.reading.sheets import sheets_of
from afflict.reading.view import View

__all__ = ["Change", "Difference", "Side", "ValueChange", "compare", "diff"]

MOST_CHANGES = 1000
_MOST_EVENTS = 10
_MOST_UNCHANGED = 12


class Difference(Frozen):
    a: str
    b: str
    shared: int
    """The last entry that they have in common."""
    changes: tuple[Change, ...]
    more: bool
    """Whether `changes` stops at a limit."""
    values: tuple[ValueChange, ...]
    """What differs at the end."""
    same: tuple[tuple[str, str], ...]
    """Everyone whose final sheets are equal, and their condition."""
    sheets: tuple[dict[str, Any], dict[str, Any]]

    def lines(self, *, full: bool = False) -> Iterator[Line]:
        """A flood of events in one entry is cut short, unless `full`."""
        where = f"after entry {self.shared}" if self.shared else "at their first entry"
        if self.changes:
            yield Line(f"{self.a} (-) and {self.b} (+) part {where}.", "summary", 0)
        else:
            shared = f"They share {counted(self.shared, 'entry', 'entries')}"
            yield Line(f"No event differs between {self.a} and {self.b}. {shared}.", "summary", 0)
        for change in self.changes:
            yield from _change_lines(change, None if full else _MOST_EVENTS)
        if self.more:
            yield Line("More entries differ; a full diff lists them all.", "quiet", 0)
        rows = [(Line("Final sheets", "command", 0), self.a, self.b)]
        for value in self.values:
            rows.append((Line(f"{value.who} {value.key}".strip(), "summary"), value.a, value.b))
        shown = self.same if full else self.same[:_MOST_UNCHANGED]
        rows += [(Line(who, "quiet"), condition, "the same") for who, condition in shown]
        yield from columns(rows)
        if others := len(self.same) - len(shown):
            yield Line(f"And {others:,} more who are the same on both.", "quiet")


def _change_lines(change: Change, most: int | None) -> Iterator[Line]:
    a, b = change.a, change.b
    sides: list[tuple[str, Side, Style]] = []
    sides += [("-", a, "quiet")] if a else []
    sides += [("+", b, "event")] if b else []
    if a and b and a.heading == b.heading:
        number = a.entry if a.entry == b.entry else f"{a.entry}→{b.entry}"
        yield Line(f"  {number}. {a.heading}", "command", 0)
    else:
        for sign, side, _ in sides:
            yield Line(f"{sign} {side.entry}. {side.heading}", "command", 0)
    for sign, side, style in sides:
        shown = side.events[:most]
        yield from (Line(f"{sign} {text}", style, 2) for text in shown)
        if rest := len(side.events) - len(shown):
            yield Line(f"{sign} and {counted(rest, 'more event')}", "quiet", 2)


def diff(
    campaign: Campaign,
    a: str,
    b: str,
    *,
    player: bool = False,
    seat: str | None = None,
    limit: int | None = MOST_CHANGES,
) -> Difference:
    """Compare two branches by name. At most `limit` changed entries are listed."""
    with campaign.lock:
        view = campaign.view(player=player, seat=seat)
        first = view if view.branch_shown == a else view.on(a)
        return compare(*first.alongside(b), limit=limit)


def compare(a: View, b: View, *, limit: int | None = MOST_CHANGES) -> Difference:
    """Compare the two views that `View.alongside` gives."""
    ruleset, shared = a.ruleset, min(last_shared(a.history, b.history), a.head, b.head)
    true_ends = [each.history.state_at(each.head) for each in (a, b)]
    ours, theirs = a.projection.state(true_ends[0]), b.projection.state(true_ends[1])
    pairs = counterparts(shared, *zip(true_ends, (ours, theirs), strict=True))
    spellings = Spelling.of_both(pairs, *true_ends)
    first, second = [
        Reading(view, view.history.in_effect(shared + 1, view.head), spelling)
        for view, spelling in zip((a, b), spellings, strict=True)
    ]
    found = changes_in(
        aligned(first, second, shared + 1), clock_after(a.history, shared), first, second
    )
    listed = tuple(islice(found, limit))
    values, same = compare_sheets(ruleset, ours, theirs, pairs)
    return Difference(
        a=a.branch_shown,
        b=b.branch_shown,
        shared=shared,
        changes=listed,
        more=next(found, None) is not None,
        values=tuple(values),
        same=tuple(same),
        sheets=(sheets_of(ruleset, ours), sheets_of(ruleset, theirs)),
    )
