"""Commands about the time of day, and reminders."""

from typing import Annotated

from afflict.engine.language.command import Command
from afflict.engine.language.durations import Time
from afflict.engine.language.free_text import ReminderText, SetReminder
from afflict.engine.language.refusals import Malformed, Refused, unknown
from afflict.engine.language.times import MOMENT
from afflict.engine.rule import Rule, Source
from afflict.engine.table import REMINDER, AnyTable
from afflict.events import daytime
from afflict.events.calendar import ClockSet, ReminderDropped
from afflict.events.state import Ref
from afflict.events.wording import folded

CLOCK = Rule("time_of_day", "The GM says what time it is, and no time passes.", Source.TABLE)


def time_until(table: AnyTable, moment: str) -> int:
    """Milliseconds until a moment next comes. Refuses a day that is past."""
    delay_ms = daytime.next_time(table.state, moment, table.now_ms) - table.now_ms
    if delay_ms <= 0:
        now = daytime.time_of_day(table.state, table.now_ms)
        raise Refused(f"{moment} is not still to come: it is {now}")
    return delay_ms


def aim_again(table: AnyTable, cause: Ref) -> None:
    """Move whatever waits for a time of day, after that has come to mean another instant."""
    state, now_ms = table.state, table.now_ms
    for who in state.characters.values():
        for key, moment in tuple(who.aims.items()):
            name, _, tag = key.partition(" ")
            if daytime.next_time(state, moment, now_ms) != who.timers[key].due_ms:
                table.start_at(table.ruleset.timers[name], who, moment, cause, tag)
    for each in tuple(state.reminders.values()):
        if each.aim:
            due_ms = max(daytime.next_time(state, each.aim, now_ms), now_ms)
            table.remind(each.text, due_ms, each.every_ms, each.aim, cause)


class SetClock(Command):
    """Say what time of day it is, and perhaps which day. No time passes."""

    verb = "clock"
    examples = ("clock 08:00", "clock day 12 08:00")
    moment: Annotated[str, MOMENT]

    def decide(self, table: AnyTable) -> None:
        state = table.state
        then_ms = daytime.game_time(state, self.moment, table.now_ms)
        offset_ms = state.calendar_offset_ms + then_ms - table.now_ms
        now = daytime.time_of_day(state, then_ms)
        aim_again(table, table.emit(ClockSet(offset_ms, now), CLOCK))


class Remind(Command):
    """Be told something when it is due. It also halts `wait … stop=yes`."""

    examples = ('remind "change the watch" at=22:00 every=1d', 'remind "the torch dies" in=1h')
    text: Annotated[str, ReminderText()]
    in_: Time | None = None
    at: Annotated[str | None, MOMENT] = None
    every: Time | None = None

    def decide(self, table: AnyTable) -> None:
        if self.in_ and self.at:
            raise Malformed("give in= or at=, and not both")
        delay_ms = time_until(table, self.at) if self.at else self.in_ or self.every
        if not delay_ms:
            raise Malformed("say when: in=DURATION or at=TIME")
        if folded(self.text) in table.state.reminders:
            raise Refused("that reminder is already set; `unremind` it first, or reword this one")
        table.remind(self.text, table.now_ms + delay_ms, self.every, self.at, None)


class Unremind(Command):
    """Drop a reminder."""

    examples = ('unremind "change the watch"',)
    text: Annotated[str, SetReminder()]

    def decide(self, table: AnyTable) -> None:
        reminders = table.state.reminders
        if folded(self.text) not in reminders:
            texts = (each.text for each in reminders.values())
            raise unknown("reminder", self.text, texts, fixed=False)
        table.emit(ReminderDropped(reminders[folded(self.text)].text), REMINDER)
