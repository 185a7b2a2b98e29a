"""What an audience may see. Every output is worded from projected entries and states."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import structs

from afflict.engine.dice import RollRequest
from afflict.engine.history.fold import copy_state
from afflict.engine.history.reader import History
from afflict.engine.language.refusals import Refused, RequestConflict, RollNeeded, StaleHead
from afflict.engine.secrets import KeptSecret
from afflict.events.entry import Entry
from afflict.events.errors import AfflictError, LogError
from afflict.events.event import AnyState, Event
from afflict.events.state import CharacterT
from afflict.events.store.bodies import changed
from afflict.events.store.branches import MAIN, Branch, UnknownBranch
from afflict.reading.audience import Audience
from afflict.reading.concealed import Concealed, concealed_by
from afflict.reading.shown_commands import UNSEEN, shown_command
from afflict.reading.shown_errors import OUT_OF_VIEW, follows_from_sight, without_offers
from afflict.reading.shown_events import EventFilter
from afflict.reading.shown_state import StateFilter
from afflict.reading.stretches import IN_SIGHT

__all__ = ["UNSEEN", "Projection", "branch_label", "projection_for"]


def branch_label(branch: Branch) -> str:
    """What the players call a branch, whose name is the GM's own."""
    return MAIN if branch.name == MAIN else f"branch-{branch.line}"


class Projection:
    """The GM's: everything, as it is."""

    def entry(self, entry: Entry) -> Entry:
        return entry

    def heading(self, entry: Entry) -> Entry:
        """As `entry`, without the events, which is quicker."""
        return structs.replace(entry, events=())

    def events(self, entry: Entry) -> Sequence[Event | None]:
        """An entry's events at their stored indexes, with None for each that is withheld."""
        return entry.events

    def state(self, state: AnyState, within: Entry | None = None) -> AnyState:
        """It may share parts with the original. `within` is an entry that is only partly folded."""
        return state

    def glimpse(self, state: AnyState) -> AnyState:
        """As `state`, at no cost for a large cast. It can be read, and not copied or packed."""
        return state

    def character(
        self, who: CharacterT, state: AnyState, within: Entry | None = None
    ) -> CharacterT | None:
        """Someone in a state, or None if they are hidden."""
        return who

    def branch(self, name: str) -> str:
        """What a branch is called."""
        return name

    def branch_named(self, shown: str) -> str:
        """The name of the branch that is called this."""
        return shown

    def text(self, text: str) -> str:
        """The GM's free text, such as a reason or the name of a branch."""
        return text

    def roll(self, request: RollRequest) -> RollRequest | None:
        """A roll that is called for, or None if this audience may not know of it."""
        return request

    def error(self, error: AfflictError, said: str = "") -> AfflictError:
        """What to raise in place of an error. `said` is the command that led to it."""
        return error


class _PlayersProjection(Projection):
    """For the players together, or for one seat."""

    def __init__(
        self,
        seat: str | None,
        history: History,
        head: int,
        present: AnyState,
        others: Sequence[History],
    ) -> None:
        self._seat, self._history, self._head = seat, history, head
        self._ruleset = history.ruleset
        self._sealed = present.seal is not None
        ends = [(each, each.state_at(each.head)) for each in others]
        self._concealed = Concealed(history, head, present, seat, ends)
        self._others = others
        self._elsewhere: dict[str, Projection] = {}
        self._labels = {MAIN: MAIN}

    def _filter(self, entry: Entry) -> EventFilter:
        branch, secrecy = self._concealed, self._ruleset.secrecy
        written = entry.number <= self._head
        concealed = branch.at(entry.number) if written else branch.unwritten(entry)
        return EventFilter(entry, concealed, secrecy, self._seat, sealed=self._sealed)

    def _of_branch(self, entry: Entry) -> Projection:
        """An entry's number means something only on a branch that has the entry."""
        history, name = self._history, entry.branch
        ours = name == history.branch.name
        if entry.number <= (self._head if ours else self._last_shared.get(name, 0)):
            return self
        if ours and entry.number > history.head == self._head:
            return self
        if name not in self._elsewhere or ours:
            audience, other = Audience(seat=self._seat), history.on(name)
            self._elsewhere[name] = projection_for(audience, other, history, *self._others)
        return self._elsewhere[name]

    @cached_property
    def _last_shared(self) -> dict[str, int]:
        """For each branch that wrote some of these entries, the last that it wrote."""
        shared, last = {}, self._head
        while last:
            branch = self._history.writer_of(last)
            shared[branch.name], last = last, branch.at
        return shared

    def entry(self, entry: Entry) -> Entry:
        if (projection := self._of_branch(entry)) is not self:
            return projection.entry(entry)
        events = self._filter(entry)
        shown = changed(entry.events, events.show)
        return self._published(entry, shown_command(self._ruleset, entry, shown, events), shown)

    def heading(self, entry: Entry) -> Entry:
        if (projection := self._of_branch(entry)) is not self:
            return projection.heading(entry)
        # Unless it has typed dice, a command is worded from its own events, if any is seen.
        if " rolls " not in entry.command:
            events = self._filter(entry)
            own = [events.show(*each) for each in enumerate(entry.events) if each[1].cause is None]
            if shown := [event for event in own if event is not None]:
                return self._published(entry, shown_command(self._ruleset, entry, shown, events))
        return structs.replace(self.entry(entry), events=())

    def _published(self, entry: Entry, command: str, shown: Sequence[Event] = ()) -> Entry:
        """Its hash is the public one, since the stored one would confirm a guess at a secret."""
        return structs.replace(
            entry,
            hash=entry.public_hash,
            follows=b"",
            salt=b"",
            branch=self.branch(entry.branch),
            command=command,
            author="" if command == UNSEEN else entry.author,
            events=shown,
            identity=None,
            more_identities=(),
            request=None,
            seed=None,
        )

    def events(self, entry: Entry) -> Sequence[Event | None]:
        if (projection := self._of_branch(entry)) is not self:
            return projection.events(entry)
        return self._filter(entry)

    def state(self, state: AnyState, within: Entry | None = None) -> AnyState:
        return StateFilter(self._ruleset, self._concealed, state, within).whole()

    def glimpse(self, state: AnyState) -> AnyState:
        return StateFilter(self._ruleset, self._concealed, state).glimpse()

    def character(
        self, who: CharacterT, state: AnyState, within: Entry | None = None
    ) -> CharacterT | None:
        return StateFilter(self._ruleset, self._concealed, state, within).character(who)

    def branch(self, name: str) -> str:
        if name not in self._labels:
            self._labels[name] = branch_label(self._history.branches[name])
        return self._labels[name]

    def branch_named(self, shown: str) -> str:
        names = (each.name for each in self._history.branches)
        return next((name for name in names if self.branch(name) == shown), shown)

    def text(self, text: str) -> str:
        return self.branch(text) if text in self._history.branches else ""

    def roll(self, request: RollRequest) -> RollRequest | None:
        concealed = self._concealed.now()
        subject = concealed.of(request.who)
        if subject.hidden or request.secret or request.meanings:
            return None
        actor = concealed.of(request.by) if request.by else subject
        unseen = [actor.hidden or actor.secret, *[subject.secret] * len(request.pools[1:])]
        # A label is the ruleset's own text, and may name whoever acts.
        if all(unseen) or (actor.hidden and not self._ruleset.secrecy.names_declared):
            return None
        pools = zip(request.pools, unseen, strict=True)
        return structs.replace(
            request,
            by=None if actor.hidden else request.by,
            key="",
            pools=tuple(0 if is_unseen else size for size, is_unseen in pools),
            results=None if any(unseen) else request.results,
        )

    def error(self, error: AfflictError, said: str = "") -> AfflictError:
        shown: AfflictError
        if isinstance(error, RollNeeded):
            request = self.roll(error.roll)
            shown = RollNeeded(request) if request else Refused(OUT_OF_VIEW)
        elif isinstance(error, StaleHead):
            shown = StaleHead("the campaign has moved on; look again")
        elif isinstance(error, UnknownBranch):
            shown = UnknownBranch("no branch of that name")
        elif instead := without_offers(error):
            shown = Refused(instead)
        elif not said or isinstance(error, LogError | RequestConflict) or self._sees(error, said):
            return error
        else:
            shown = Refused(OUT_OF_VIEW)
        shown.where = error.where
        return shown

    def _sees(self, error: AfflictError, said: str) -> bool:
        seen = copy_state(self._ruleset, self.state(self._history.state_at(self._head)))
        return follows_from_sight(error, said, self._ruleset, seen)


def projection_for(
    audience: Audience,
    history: History,
    *others: History,
    at: tuple[int, AnyState] | None = None,
) -> Projection:
    """For branches shown together, what is concealed on any of them is concealed on all.

    So is what the current branch conceals. `at` is the head and its state, if they are at hand.
    """
    if audience.is_gm:
        return Projection()
    if history.ruleset.missing:
        return _PlayersProjection(audience.seat, history, history.head, _no_state(history), ())
    head, present = at or (history.head, history.state_at(history.head))
    names = {history.branches.current, *(each.branch.name for each in others)}
    others = tuple(map(history.on, sorted(names - {history.branch.name})))
    return _PlayersProjection(audience.seat, history, head, present, others)


def _no_state(history: History) -> AnyState:
    """Without its plug-in a log cannot be folded, which matters only if it conceals anything."""
    for branch in history.branches:
        for entry in history.on(branch.name).entries(branch.at + 1):
            for event in entry.events:
                if isinstance(event, KeptSecret) or concealed_by(event) != IN_SIGHT:
                    history.ruleset.new_state()
    return AnyState(history.ruleset.settings_type())
