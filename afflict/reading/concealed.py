"""Who is kept from an audience, in any entry.

What holds at the head of a branch holds for a character's whole past. The head's state says in
which entries each name stood for someone concealed, so no other entry in effect has to be read.
"""

from bisect import bisect_left
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from math import inf
from operator import neg

from afflict.engine.history.reader import History
from afflict.engine.language.own_attacks import attacks_of
from afflict.engine.secrets import Revealed
from afflict.events.entry import Entry
from afflict.events.event import AnyState, Event
from afflict.events.identity import Renamed
from afflict.events.secrets import Concealment
from afflict.events.shared import Added, TraitSet
from afflict.events.wording import folded
from afflict.reading.stretches import IN_SIGHT, Standing, Stretches, played_by, together

_CONCEALING = (Added, Renamed, TraitSet, Revealed)


def concealed_by(event: Event) -> Concealment:
    """What an event conceals of the character that it is about."""
    if isinstance(event, Added):
        return Concealment(bool(event.traits.get("hidden")), bool(event.traits.get("secret")))
    if isinstance(event, TraitSet) and event.value:
        return Concealment(event.key == "hidden", event.key == "secret")
    return IN_SIGHT


class _UndoneRuns:
    """Finds the run of undone entries around an entry, looking no further back than that."""

    def __init__(self, history: History, head: int) -> None:
        self._spans = history.spans_in_effect(head)
        self._firsts, self._lasts = [head + 1], [head]
        self._standing = 1, 0

    def around(self, number: int) -> range | None:
        while self._firsts[-1] > number:
            first, last = next(self._spans, (0, 0))
            self._firsts.append(first)
            self._lasts.append(last)
        low, high = self._standing
        if low <= number <= high:
            return None
        place = bisect_left(self._firsts, -number, key=neg)
        if place == 0 or number <= self._lasts[place]:
            self._standing = self._firsts[place], self._lasts[place]
            return None
        return range(self._lasts[place] + 1, self._firsts[place - 1])


class Concealed:
    """What is kept on one branch, and on any `others` that must not be given away through it."""

    def __init__(
        self,
        history: History,
        head: int,
        state: AnyState,
        seat: str | None,
        others: Sequence[tuple[History, AnyState]] = (),
    ) -> None:
        """It keeps no part of `state`, which may be the writer's own."""
        self._history, self._head = history, head
        self._branches = [Stretches.at_head(history, state, seat)]
        for other, end in others:
            theirs = Stretches.at_head(other, end, seat)
            self._branches += [theirs, self._counterparts(state, theirs, other)]
        self._latest = now = Standing(self._branches, head + 1)
        self._last: ConcealedAt | None = None
        self._undone = _UndoneRuns(history, head)
        tenures = state.secrets.tenures
        self._in_effect = {each[0].first for each in tenures.values()} | {state.entry}
        """Entries that are often asked for, and are known to stand without a look at the undos."""
        self._undone_names: dict[int, dict[str, Concealment]] = {}
        self._ever_named = dict(state.names)
        self._left_in_sight = dict(state.secrets.left_in_sight)
        cast = state.characters
        if others:
            seen = [who for who in cast.values() if not now[who.name].hidden]
        else:
            own = played_by(state, seat)
            seen = [who for who in cast.values() if not who.hidden or who.name in own]
        self._in_sight = {who.name for who in seen}
        keyed_as = {who.name: who.dice_as for who in seen if who.dice_as}
        self.dice_names = {old.name: key for name, key in keyed_as.items() for old in tenures[name]}
        """For those in sight whose dice are keyed on another name: that, by each name of theirs."""
        has_groups = "group" in history.ruleset.traits.shared
        groups = {who.group for who in seen} if has_groups else ()
        self.groups = {folded(name) for names in groups for name in names}
        """The groups that now have a member in sight."""
        armed = (who for who in seen if who.attack and not who.secret)
        self.attacks = {name for who in armed for name in attacks_of(who)}
        """The names of the attacks that are now on a sheet in sight."""
        self.presets = {row.partition(".")[2] for row in state.settings.preset}
        self.secret_effects_after = min(
            (e.after for e in state.secrets.effects.values()), default=inf
        )
        """The last entry before any secret effect that is still unrevealed."""
        # A rename always leaves a name for the dice.
        self._in_sight.update(each.name for name in keyed_as for each in tenures[name])

    def _counterparts(self, state: AnyState, theirs: Stretches, other: History) -> Stretches:
        """Those in play here whom another branch conceals, under all the names they have here."""
        here, found = self._history, Stretches(self._history)
        numbers = range(1, min(self._head, other.head) + 1)
        shared = bisect_left(numbers, True, key=lambda n: here.writer_of(n) != other.writer_of(n))
        for tenures in state.secrets.tenures.values():
            name, added = tenures[0].name, tenures[0].first
            their_entry, kept = theirs.in_play.get(name, (0, IN_SIGHT))
            # An amendment adds the same characters again, in entries of its own.
            if their_entry == added or min(their_entry, added) > shared:
                found.add(tenures, kept)
            elif added <= shared:
                theirs.load(shared)
                found.add(tenures, theirs.of(name, shared))
        return found

    def standing(self, number: int) -> Standing:
        """By name, what is kept at an entry, counting only the entries in effect."""
        standing = self._latest
        if not standing.low <= number < standing.high:
            standing = self._latest = Standing(self._branches, number)
        return standing

    def was_never_seen(self, name: str) -> bool:
        """Whether a name is a character's, and nobody in sight has borne it."""
        if name in self._in_sight:
            return False
        key = folded(name)
        return self._ever_named.get(key) == name and key not in self._left_in_sight

    def left_in_sight(self, name: str) -> bool:
        return folded(name) in self._left_in_sight

    def now(self) -> "ConcealedAt":
        return ConcealedAt(self, self._head + 1, None)

    def at(self, number: int) -> "ConcealedAt":
        last = self._last  # An entry and the state after it are asked for one after the other.
        if last is None or last.number != number:
            last = self._last = self._at(number)
        return last

    def _at(self, number: int) -> "ConcealedAt":
        if number not in self._in_effect and (run := self._undone.around(number)):
            if number not in self._undone_names:
                self._undone_names = self._name_the_undone(self._history.entries(run[0], run[-1]))
            return ConcealedAt(self, number, self._undone_names[number])
        return ConcealedAt(self, number, None)

    def unwritten(self, entry: Entry) -> "ConcealedAt":
        """For an entry that was only rehearsed."""
        return ConcealedAt(self, entry.number, self._name_the_undone([entry])[entry.number])

    def _name_the_undone(self, run: Iterable[Entry]) -> dict[int, dict[str, Concealment]]:
        """For each entry of a run, what is kept of those who were given their names within it.

        No state at the head knows of them. One whose `add` was undone stays as concealed as they
        ever were. After a reveal that was undone nothing marks someone's secret effects, so the
        rest of the run hides them whole.
        """
        kept: list[Concealment] = []
        namings: list[dict[str, int]] = [{}]
        naming_at: dict[int, int] = {}
        for entry in run:
            naming = naming_at.get(entry.restores or entry.number - 1, 0)
            events = [each for each in entry.events if isinstance(each, _CONCEALING)]
            if events:
                namings.append(dict(namings[naming]))
                naming = len(namings) - 1
            naming_at[entry.number], bearers = naming, namings[naming]
            for event in events:
                if isinstance(event, Added):
                    bearers[event.who] = len(kept)
                    kept.append(concealed_by(event))
                elif isinstance(event, Renamed):
                    bearers[event.to] = bearers.get(event.who, len(kept))
                    kept.append(self.standing(entry.number)[event.who])
                elif isinstance(event, Revealed):
                    bearers[event.who] = len(kept)
                    kept.append(Concealment(hidden=True))
                elif (bearer := bearers.get(event.who)) is not None:
                    kept[bearer] = together(kept[bearer], concealed_by(event))
        resolved = [{name: kept[bearer] for name, bearer in each.items()} for each in namings]
        return {number: resolved[naming] for number, naming in naming_at.items()}


class ConcealedAt:
    """Who is concealed in one entry."""

    def __init__(
        self, branch: Concealed, number: int, undone_names: dict[str, Concealment] | None
    ) -> None:
        self.branch, self.number = branch, number
        self.undone = undone_names is not None
        self._undone_names = undone_names or {}
        standing = branch.standing(number)
        known = ChainMap(undone_names, standing) if undone_names else standing
        self.of: Callable[[str], Concealment] = known.__getitem__

    def hides(self, name: str) -> bool:
        """Whether a mention is of someone hidden. An effect may name one who has since left."""
        if self.of(name).hidden:
            return True
        return name not in self._undone_names and self.branch.was_never_seen(name)

    def shows_all_of(self, name: str) -> bool:
        return not (self.of(name).secret or self.hides(name))

    def keeps_effects(self, name: str) -> bool:
        """Whether someone's secret effects here are still unrevealed. Undone ones always are."""
        after = self.of(name).effects_after
        return self.undone or (after is not None and self.number > after)
