"""What holds of every entry and every state, whatever the ruleset. Each check asserts."""

from afflict.engine.ruleset import AnyRuleset
from afflict.events.entry import Entry
from afflict.events.event import AnyState, Rolled


def check_entry(ruleset: AnyRuleset, entry: Entry, before_ms: int, after: AnyState) -> None:
    """`before_ms` is the clock before the entry, and `after` the state that it left."""
    now_ms = after.time_ms if entry.restores else before_ms
    for index, event in enumerate(entry.events):
        name = type(event).__name__
        assert ruleset.event_types.get(event.tag) is type(event), f"{name} is in no part"
        assert event.rule in ruleset.rules, f'{name} cites the unknown rule "{event.rule}"'
        assert event.time_ms >= now_ms, f"time goes back at {name}"
        assert not event.cause or event.cause < (entry.number, index), f"{name} precedes its cause"
        assert isinstance(event.tell(), str), f"{name}.tell() gives no text"
        if isinstance(event, Rolled):
            faces = (face for pool in event.dice.faces for face in pool)
            assert all(1 <= face <= event.dice.sides for face in faces), f"{name} has a false face"
        now_ms = event.time_ms
    assert after.time_ms == now_ms, "the clock does not stand where the last event left it"
    for who in after.characters.values():
        assert bool(who.timers) == (who.name in after.timed), "a timer was changed with no event"
        for key, timer in who.timers.items():
            assert timer.due_ms >= now_ms, f"time goes back: {who.name}'s {key} is overdue"
    for reminder in after.reminders.values():
        assert reminder.timer.due_ms >= now_ms, "time goes back: a reminder is overdue"


def check_snapshot(ruleset: AnyRuleset, state: AnyState) -> None:
    packed = ruleset.pack_state(state)
    assert ruleset.unpack_state(packed) == state, "a snapshot gives back another state"
