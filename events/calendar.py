"""Events of the time of day, and of the GM's reminders."""

from afflict.events.event import AnyState, Event
from afflict.events.state import Reminder, Timer
from afflict.events.wording import duration, folded


class ClockSet(Event, tag="clock_set"):
    offset_ms: int
    now: str

    def reduce(self, state: AnyState) -> None:
        state.calendar_offset_ms = self.offset_ms

    def tell(self) -> str:
        return f"It is {self.now}."


class AboutReminder(Event):
    gm_only = True
    text: str


class ReminderSet(AboutReminder, tag="reminder_set"):
    due_ms: int
    due: str
    """The day and the time of day."""
    every_ms: int | None
    aim: str | None

    def reduce(self, state: AnyState) -> None:
        state.serial += 1
        timer = Timer(self.due_ms, state.serial, self.cause)
        state.reminders[folded(self.text)] = Reminder(self.text, timer, self.every_ms, self.aim)

    def tell(self) -> str:
        if self.cause:
            return ""  # It only goes round again, or follows the clock.
        again = f", and then every {duration(self.every_ms)}" if self.every_ms else ""
        return f'You will be reminded of "{self.text}" on {self.due}{again}.'


class ReminderDue(AboutReminder, tag="reminder_due"):
    notable = True
    alarming = False

    def reduce(self, state: AnyState) -> None:
        state.time_ms = self.time_ms
        del state.reminders[folded(self.text)]

    def tell(self) -> str:
        return f"Reminder: {self.text}"


class ReminderDropped(AboutReminder, tag="reminder_dropped"):
    def reduce(self, state: AnyState) -> None:
        del state.reminders[folded(self.text)]

    def tell(self) -> str:
        return f'The reminder "{self.text}" is dropped.'
