"""Secret effects: which events belong to one, and the command that reveals them."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, structs

from afflict.engine.language.command import Command
from afflict.engine.language.kinds import Targets
from afflict.engine.rule import Rule, Source
from afflict.engine.secrecy import Secrecy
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
    state, secrecy = table.state, table.ruleset.secrecy
    kept = state.secrets.effects
    effects = {name: dict.fromkeys(each.effects) for name, each in kept.items()}
    victim_of = {cause: name for name, each in kept.items() for cause in each.causes}
    runs: dict[str, list[tuple[int, int]]] = {}
    victim: str | None = None
    for index, event in enumerate(table.events):
        who = event.who if isinstance(event, About) else None
        effect = secrecy.effect_of(event) if who else None
        if isinstance(event, _TIMER_EVENTS) and event.timer.startswith(secrecy.plain_timers):
            continue
        if who and effect in effects.get(who, ()):
            victim = who
        elif event.cause in victim_of:
            victim = victim_of[event.cause]
        elif secret:
            victim = who or victim
        else:
            continue
        if victim is None:
            continue
        if who and effect is not None and not (event.noticed or isinstance(event, _TIMER_EVENTS)):
            victim = who
            effects.setdefault(who, {})[effect] = None
        # What follows from something that the victim noticed is no secret, except in the command
        # that inflicts the effect, where the wound is the effect's own cause.
        if secret or not event.noticed:
            victim_of[number, index] = victim
        spans = runs.setdefault(victim, [])
        first = spans.pop()[0] if spans and spans[-1][1] == index else index
        spans.append((first, index + 1))
    begun = [f"{kind}#{count}/" for kind, count in table.identities.values() if secret]
    for name, spans in runs.items():
        lasting, causes = _still_secret(table, secrecy, name, effects.get(name, {}), victim_of)
        earlier = kept[name].identities if name in kept else ()
        identities = tuple(dict.fromkeys((*earlier, *begun))) if lasting or causes else ()
        table.emit(KeptSecret(name, tuple(spans), lasting, causes, identities), SECRET)


def _still_secret(
    table: Table[Any, Any],
    secrecy: Secrecy[Any],
    name: str,
    effects: dict[str, None],
    victim_of: dict[Ref, str],
) -> tuple[tuple[str, ...], tuple[Ref, ...]]:
    """Only what the character still holds is kept, so that the state does not grow."""
    who = table.state.characters.get(name)
    if who is None:
        return (), ()
    lasting = tuple(effect for effect in effects if secrecy.lasts(who, effect))
    return lasting, tuple(sorted({ref for ref in _addresses(who) if ref in victim_of}))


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
