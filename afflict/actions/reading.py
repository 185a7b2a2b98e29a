"""Looking things up. Each feature is imported when it is asked for, to keep `afflict do` quick."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from afflict.actions.action import Action, Context, Option, Word
from afflict.actions.outcomes import Reply
from afflict.reading.moments import Stretch, between, state_at
from afflict.reading.narration import Line
from afflict.reading.overview import character_lines, overview
from afflict.reading.sheets import group_named, sheets_of
from afflict.reading.times import stamps_after
from afflict.reading.view import View

if TYPE_CHECKING:
    from afflict.listing import Listing

RECENT_ENTRIES = 30
_MOST_LINES = 2000

Name = Annotated[str | None, Word("NAME")]
At = Annotated[str | None, Option("--at", "MOMENT", "An entry (12), a game time (3d) or round:4.")]
Since = Annotated[str | None, Option("--from --since", "MOMENT", "An entry, a time or round:N.")]
Until = Annotated[str | None, Option("--to --until", "MOMENT", "Up to and including this.")]


class Show(Action):
    """Show the character sheets, as they stand or as they stood."""

    public = True
    examples = ("show", "show John", "show --at 3d", "show --at round:4")
    name: Name = None
    at: At = None

    def run(self, context: Context) -> Reply:
        view, ruleset = context.view, context.view.ruleset
        state = state_at(view, self.at)
        sheets = sheets_of(ruleset, state)
        if self.name is None:
            return Reply(tuple(overview(ruleset, state)), value=sheets)
        typed = context.whole_name(self.name)
        group = group_named(typed, state)
        shown = {who.name: who for who in group or [state.characters[view.name(typed, state)]]}
        for part in ("characters", "timers"):
            sheets[part] = {who: each for who, each in sheets[part].items() if who in shown}
        lines = (line for who in shown.values() for line in character_lines(ruleset, who, state))
        return Reply(tuple(lines), value=sheets)


class Last(Action):
    """Tell the last entry again, or another one, with all its dice."""

    public = True
    examples = ("last", "last 12")
    entry: Annotated[int | None, Word("ENTRY")] = None

    def run(self, context: Context) -> Reply:
        view = context.view
        entry = view.history.entry(view.entry_number(self.entry or view.head))
        lines = _cut_short(view.report(entry, full=context.full))
        return Reply(lines, view.projection.entry(entry))


class Why(Action):
    """Tell how a value on a sheet came to be: the commands, the dice and the rules."""

    public = True
    examples = ("why John hp", "why Kesh points.C --at 3d", "why John poison --all")
    name: Annotated[str, Word("NAME")]
    key: Annotated[str, Word("KEY")]
    at: At = None
    everything: Annotated[bool, Option("--all", "", "Tell every step, from the start.")] = False

    def run(self, context: Context) -> Reply:
        from afflict.why import why

        found = why(
            context.view,
            context.whole_name(self.name),
            self.key,
            at=self.at,
            everything=self.everything,
        )
        return Reply(tuple(found.lines()), value=found)


class Forecast(Action):
    """Tell what is coming if nobody acts. It changes nothing, and gives away no roll."""

    public = True
    examples = ("forecast", 'forecast John --over "3 days"', "forecast party --at round:4")
    name: Name = None
    over: Annotated[
        str | None, Option("--over", "DURATION", "Look this far ahead. [default: to the end]")
    ] = None
    at: At = None

    def run(self, context: Context) -> Reply:
        from afflict.forecast import forecast

        coming = forecast(
            context.view, self.name and context.whole_name(self.name), at=self.at, over=self.over
        )
        return Reply(tuple(coming.lines()), value=coming)


class Odds(Action):
    """Work out exact odds, under this campaign's rules."""

    public = True
    examples = ("odds poison 5 vs John", "odds poison 13 vs 3 --hp 30")
    question: Annotated[str, Word("QUESTION", runs_on=True)]
    hp: Annotated[str | None, Option("--hp", "N", "The victim's hit points.")] = None
    skill: Annotated[str | None, Option("--skill", "N", "For freezing: its most rounds.")] = None
    days: Annotated[str | None, Option("--days", "N", "How long to follow a disease.")] = None
    fell: Annotated[str | None, Option("--fell", "N%", "The chance to reach.")] = None
    rule: Annotated[tuple[str, ...], Option("--rule", "SETTING=VALUE", "A house rule.")] = ()

    def run(self, context: Context) -> Reply:
        from afflict.odds import odds

        terms = {"hp": self.hp, "skill": self.skill, "days": self.days, "fell": self.fell}
        pairs = (f"{key}={value}" for key, value in terms.items() if value is not None)
        answer = odds(" ".join([self.question, *pairs, *self.rule]), view=context.view)
        return Reply(tuple(answer.lines()), value=answer)


class Rules(Action):
    """Show the rules in force, and mark what differs from the book."""

    public = True
    examples = ("rules", "rules --all")
    book_too: Annotated[bool, Option("--all", "", "List the book's rules as well.")] = False
    at: At = None

    def run(self, context: Context) -> Reply:
        from afflict.house_rules import rules_of

        rules = rules_of(context.view.ruleset, state_at(context.view, self.at))
        return Reply(tuple(rules.lines(book_too=self.book_too)), value=rules)


class Log(Action):
    """List the entries, with who wrote each and when. Filters also tell the events they pick."""

    public = True
    examples = ("log", "log --character John --effect poison", "log --kind halved --from 2d")
    characters: Annotated[
        tuple[str, ...], Option("--character --who", "NAME", "Events that name them.")
    ] = ()
    effects: Annotated[
        tuple[str, ...], Option("--effect", "EFFECT", "Such as poison, burning or A.")
    ] = ()
    kinds: Annotated[tuple[str, ...], Option("--kind", "EVENT", "Such as damaged or halved.")] = ()
    since: Since = None
    until: Until = None

    def listing(self, view: View, since: str | None) -> "Listing":
        from afflict.listing import Listing

        return Listing(
            view,
            characters=self.characters,
            effects=self.effects,
            kinds=self.kinds,
            since=since,
            until=self.until,
        )

    def run(self, context: Context) -> Reply:
        view = context.view
        is_filtered = self != Log()
        since = self.since if is_filtered else _recent(view)
        lines = (line for each in self.listing(view, since).entries() for line in each.lines())
        found = _cut_short(lines) or (Line("No entry matches.", "quiet", 0),)
        return Reply(found if is_filtered else (*_earlier(view, self.verb), *found))


class Replay(Action):
    """Tell the game again, step by step, from its events alone."""

    public = True
    examples = ("replay", "replay --from round:2 --to 20", "replay --from 2d --to 3d")
    since: Since = None
    until: Until = None

    def run(self, context: Context) -> Reply:
        view, is_recent = context.view, self == Replay()
        stretch = between(view, _recent(view) if is_recent else self.since, self.until)
        lines = _cut_short(
            line for _, told in retold(view, stretch, full=context.full) for line in told
        )
        return Reply((*_earlier(view, self.verb), *lines) if is_recent else lines)


def retold(view: View, stretch: Stretch, *, full: bool) -> Iterator[tuple[int, Iterable[Line]]]:
    """Each entry of a stretch, with its number. Those at its ends may be told in part."""
    from afflict.listing import timed_lines

    projection = view.projection
    for entry, after in view.history.walk(stretch.numbers.start, stretch.numbers.stop - 1):
        shown, places = projection.entry(entry), stretch.places(entry)
        if len(places) == len(entry.events):
            yield entry.number, view.narrate(shown, projection.glimpse(after), full=full)
        else:
            events = map(projection.events(entry).__getitem__, places)
            heading = Line(f"{entry.number}. {shown.command} (in part)", "command", 0)
            yield entry.number, [heading, *timed_lines(filter(None, events), stamps_after(after))]


def _recent(view: View) -> str:
    return str(max(1, view.head - RECENT_ENTRIES + 1))


def _earlier(view: View, verb: str) -> Iterator[Line]:
    if view.head > RECENT_ENTRIES:
        advice = f"These are the last {RECENT_ENTRIES}; `{verb} --from ENTRY` begins earlier."
        yield Line(advice, "quiet", 0)


def _cut_short(lines: Iterable[Line]) -> tuple[Line, ...]:
    """A reply is held in memory, so a flood of lines is left to the command line."""
    taken = tuple(islice(lines, _MOST_LINES + 1))
    if len(taken) <= _MOST_LINES:
        return taken
    return (*taken[:-1], Line("There is more; narrow it with --from and --to.", "quiet", 0))
