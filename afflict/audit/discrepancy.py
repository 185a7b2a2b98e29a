"""Saying how a stored entry differs from what its command gives."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from afflict.audit.verdict import Flaw
from afflict.engine.dice import seeded_faces, show_dice, show_roll
from afflict.events.codec import encode, named
from afflict.events.entry import Entry
from afflict.events.event import AnyState, Event, Rolled
from afflict.events.seals import sealed_key

_LONGEST_VALUE = 200


def _shown(value: object) -> str:
    text = encode(value).decode()
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def check_seeded(event: Event, state: AnyState) -> None:
    if not isinstance(event, Rolled):
        return
    dice, seal = event.dice, state.seal
    if not 0 < dice.sides < 2**32:
        raise Flaw("holds a die that cannot be")
    seeds: list[int | bytes] = [state.seed]
    if seal:  # Which pools were hidden is for the rules to say, so either secret will do.
        seeds = [sealed_key(state.seed, seal, unseen=unseen) for unseen in (False, True)]
    for pool, (faces, typed) in enumerate(zip(dice.faces, dice.thrown, strict=True)):
        fair = [seeded_faces(seed, dice.key, pool, dice.sides, len(faces)) for seed in seeds]
        if not typed and faces not in fair:
            raise _wrong_dice(show_roll((faces,)), show_roll((fair[0],)), "seed")


def _wrong_dice(stored: str, fair: str, source: str) -> Flaw:
    return Flaw(
        f"holds dice that the {source} does not give",
        f"The log has {stored}, and the {source} gives {fair}.",
    )


def discrepancy(stored: Entry, decided: Entry) -> Flaw:
    if stored.identities != decided.identities:
        claimed, due = _shown(stored.identities), _shown(decided.identities)
        return Flaw(
            "keys its dice on an identity that is not its own",
            f"The log has {claimed}, and it should be {due}.",
        )
    for index, (ours, theirs) in enumerate(zip_longest(decided.events, stored.events)):
        if encode(ours) != encode(theirs):
            return wrong_event(index, theirs, ours)
    if stored.restores != decided.restores:
        return Flaw(f"goes back to entry {stored.restores}, and not to {decided.restores}")
    return Flaw("holds something that afflict does not write")


class Comparison(list[Event]):
    """Takes a command's events in a table's place, holds each against the stored, keeps none."""

    def __init__(self, stored: Sequence[Event]) -> None:
        self._all_stored = stored
        self._stored = iter(stored)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Event]:
        """Marking secret effects goes over the events so far. Once all have come, none is kept."""
        return islice(self._all_stored, self._count if self._count < len(self._all_stored) else 0)

    def append(self, event: Event) -> None:
        if encode(stored := next(self._stored, None)) != encode(event):
            raise wrong_event(self._count, stored, event)
        self._count += 1

    def finish(self) -> None:
        if surplus := next(self._stored, None):
            raise wrong_event(self._count, surplus, None)


def wrong_event(index: int, stored: Event | None, decided: Event | None) -> Flaw:
    problem = "is not what its command gives"
    if stored is None or decided is None or stored.tag != decided.tag:
        theirs, ours = (event.tag if event else "nothing" for event in (stored, decided))
        return Flaw(problem, f"Event {index} is {theirs} in the log, and {ours} by the rules.")
    if isinstance(stored, Rolled) and isinstance(decided, Rolled):
        fair = decided.dice
        if show_dice(stored.dice) != show_dice(fair):
            source = "command" if any(fair.thrown) else "seed"
            return _wrong_dice(show_dice(stored.dice), show_dice(fair), source)
    claimed, due = named(stored), named(decided)
    differing = (key for key in due if encode(claimed[key]) != encode(due[key]))
    field = next(differing)
    return Flaw(
        problem,
        f"Event {index} ({stored.tag}) has {field} {_shown(claimed[field])} in the log, "
        f"and {_shown(due[field])} by the rules.",
    )
