"""Secret effects: which events belong to one, and the command that reveals them."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, structs

from afflict.engine.language.command import Command
from afflict.engine.language.names import Targets
from afflict.engine.rule import Rule, Source
from afflict.engine.table import Table
from afflict.events.event import About, AnyState, Event
from afflict.events.secrets import SecretEffects
from afflict.events.shared import TimerCancelled, TimerFired, TimerSet
from afflict.events.state import Ref

SECRET = Rule(
    "secret",
    "Of a secret effect, the players see only what its victim would notice, until it is revealed.",
    Source.GM,
)
UNSEEN_CAUSE = Rule("unseen", "The players have not been shown the cause.", Source.GM)
UNSEEN_NUMBERS = Rule("unseen_numbers", "The players are not shown all the numbers.", Source.GM)

_TIMER_EVENTS = (TimerSet, TimerFired, TimerCancelled)


class KeptSecret(About, tag="kept_secret"):
    """Ends an entry in which someone's secret effects did anything."""

    gm_only = True
    runs: tuple[tuple[int, int], ...]
    """The entry's secret events, as the first index of each run and the one after its last."""
    effects: tuple[str, ...]
    causes: tuple[Ref, ...]
    identities: tuple[str, ...]

    def reduce(self, state: AnyState) -> None:
        if self.who in state.characters:
            known = state.secrets.effects.get(self.who)
            after = known.after if known else state.entry
            lasting = SecretEffects(after, self.effects, self.causes, self.identities)
            state.secrets.effects[self.who] = lasting

    def tell(self) -> str:
        return f"Secret: the players see only what {self.who} would notice."


class Revealed(About, tag="revealed"):
    def reduce(self, state: AnyState) -> None:
        state.secrets.effects.pop(self.who, None)

    def tell(self) -> str:
        return f"Whatever {self.who} suffered in secret is revealed."


class Reveal(Command):
    """Show the players someone's secret effects, with all that they have done so far."""

    examples = ("reveal John",)
    targets: Targets

    def decide(self, table: Table[Any, Any]) -> None:
        for name in self.targets:
            table.emit(Revealed(name), SECRET)


def secret_runs(events: Sequence[Event]) -> Iterator[KeptSecret]:
    """The marks at the end of an entry."""
    for event in reversed(events):
        if not isinstance(event, KeptSecret):
            return
        yield event


def mark_secrets(table: Table[Any, Any], number: int, *, secret: bool) -> None:
    """End entry `number` by marking its secret events. `secret` is the command's own option."""
    tracing = _Tracing(table, secret=secret)
    runs: dict[str, list[tuple[int, int]]] = {}
    for index, event in enumerate(table.events):
        if victim := tracing.victim(event, (number, index)):
            spans = runs.setdefault(victim, [])
            first = spans.pop()[0] if spans and spans[-1][1] == index else index
            spans.append((first, index + 1))
    for name, spans in runs.items():
        table.emit(KeptSecret(name, tuple(spans), *tracing.still_secret(name)), SECRET)


class _Tracing:
    """Follows secret effects through one entry's events, by their causes and by their names."""

    def __init__(self, table: Table[Any, Any], *, secret: bool) -> None:
        self._table, self._secret = table, secret
        self._secrecy = secrecy = table.ruleset.secrecy
        self._kept = kept = dict(table.state.secrets.effects)
        self._effects = {name: dict.fromkeys(each.effects) for name, each in kept.items()}
        self._victims = {cause: name for name, each in kept.items() for cause in each.causes}
        self._latest: str | None = None
        about = (each for each in table.events if isinstance(each, About)) if secret else ()
        self._begun = {
            (each.who, secrecy.effect_of(each)) for each in about if secrecy.begins(each)
        }

    def victim(self, event: Event, address: Ref) -> str | None:
        """Whose secret effect an event belongs to, if anyone's. Give the events in their order."""
        if isinstance(event, _TIMER_EVENTS) and event.timer.startswith(self._secrecy.plain_timers):
            return None
        who = event.who if isinstance(event, About) else ""
        effect = self._secrecy.effect_of(event) if who else None
        is_kept = effect in self._effects.get(who, ())
        victim = who if is_kept else event.cause and self._victims.get(event.cause)
        if not victim and self._secret:
            victim = who or self._latest
        if not victim:
            return None
        if effect is not None and not is_kept:
            if self._is_known(who, effect):
                return victim
            if not (event.noticed or isinstance(event, _TIMER_EVENTS)):
                victim = who
                self._effects.setdefault(who, {})[effect] = None
        # What follows from something that the victim noticed is no secret, except in the command
        # that inflicts the effect, where the wound is the effect's own cause.
        if self._secret or not event.noticed:
            self._victims[address] = victim
        self._latest = victim
        return victim

    def _is_known(self, name: str, effect: str) -> bool:
        """An effect that the players already see stays in sight when it is secretly renewed."""
        who = self._table.state.characters.get(name)
        if not self._secret or who is None or (name, effect) in self._begun:
            return False
        return bool(self._secrecy.lasts(who, effect))

    def still_secret(self, name: str) -> tuple[tuple[str, ...], tuple[Ref, ...], tuple[str, ...]]:
        """The effects, causes and identities that someone still holds. No more need be kept."""
        who = self._table.state.characters.get(name)
        if who is None:
            return (), (), ()
        effects = self._effects.get(name, {})
        lasting = tuple(effect for effect in effects if self._secrecy.lasts(who, effect))
        causes = tuple(sorted({ref for ref in _addresses(who) if ref in self._victims}))
        earlier = self._kept[name].identities if name in self._kept else ()
        identities = self._table.identities.values() if self._secret else ()
        keys = dict.fromkeys((*earlier, *(f"{kind}#{count}/" for kind, count in identities)))
        return lasting, causes, tuple(keys) if lasting or causes else ()


def _addresses(value: object) -> Iterator[Ref]:
    """Everything in a value that may be an event's address."""
    if isinstance(value, Struct):
        value = structs.astuple(value)
    elif isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, tuple) and [*map(type, value)] == [int, int]:
        yield value
    if isinstance(value, tuple | list):
        for part in value:
            yield from _addresses(part)
