"""What `why` answers, and how that reads."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from afflict.events.event import Frozen
from afflict.events.state import Ref
from afflict.events.wording import spoken
from afflict.reading.narration import Line, Style

Role = Literal["change", "cause", "spared", "summary"]
"""It changed the value, led to a change, might have made one and did not, or sums up a gap."""
ACCOUNT: tuple[Role, ...] = ("change", "summary")
"""The steps with these roles lead from entering play to the value."""

_STYLES: dict[Role, Style] = {
    "change": "summary",
    "cause": "event",
    "spared": "due",
    "summary": "quiet",
}


class Citation(Frozen):
    """A rule as it stood when it was applied."""

    id: str
    text: str
    source: str
    """`the book`, `a ruling of ours`, `a house rule`, `the GM's override` or `the table`."""
    house_settings: tuple[str, ...] = ()
    """Each of its settings that differed from the default."""


class Step(Frozen):
    entry: int
    command: str
    time_ms: int
    role: Role
    text: str
    dice: str
    """The faces as thrown, each pool marked typed or seeded."""
    value: Any
    """For a change or a summary, the value from then on."""
    rules: tuple[int, ...]
    """Places in the explanation's `rules`, from 1."""
    after_gap: bool
    """Whether steps before it were left out."""
    event: Ref | None
    """Its address in the log. Players are given none."""
    before: Any = None
    """For a change or a summary, the value until then. Entering play has none."""
    when: str = ""
    """The round, or outside combat the day and time."""


class Explanation(Frozen):
    name: str
    key: str
    value: Any
    entry: int
    time_ms: int
    steps: tuple[Step, ...]
    """Oldest first. The changes and summaries lead from entering play to the value."""
    reckoning: str
    """The arithmetic, for a key that is worked out from others."""
    reckoning_rules: tuple[int, ...]
    rules: tuple[Citation, ...]
    looked_back_to: int
    """From this entry on, every change is told."""
    value_then: Any
    """The value before that entry."""
    complete: bool
    """Whether nothing was left out."""
    when: str

    def lines(self) -> Iterator[Line]:
        when = f"entry {self.entry}, {self.when}"
        yield Line(f"{self.name}'s {self.key}: {shown_value(self.value)} ({when}).", "summary", 0)
        yield from self._story()
        if self.reckoning:
            yield Line(f"Now: {self.reckoning}{_marks(self.reckoning_rules)}", "summary", 0)
        if self.rules:
            yield Line("Rules", "command", 0)
        for place, rule in enumerate(self.rules, 1):
            changed = "; ".join(rule.house_settings)
            text = f"Here {changed}. The standard rule: {rule.text}" if changed else rule.text
            yield Line(f"[{place}] ({rule.source}) {text}", "event")
        if not self.complete:
            yield Line("This is shortened; --all tells every step.", "quiet", 0)

    def _story(self) -> Iterator[Line]:
        entry, when = 0, self.steps[0].when
        for step in _summaries_first(self.steps):
            if step.role == "summary":
                yield Line(f"… {step.text}", "quiet", 0)
                entry = 0
                continue
            if step.after_gap:
                yield Line("… (steps left out)", "quiet")
            if step.entry != entry:
                yield Line(f"{step.entry}. {step.command}", "command", 0)
            clock = f"[{step.when}] " if step.when != when else ""
            entry, when = step.entry, step.when
            text = f"{clock}{step.text}{self._outcome(step)}{_marks(step.rules)}"
            yield Line(text, _STYLES[step.role])
            if step.dice:
                yield Line(f"Dice: {step.dice}.", "quiet", 2)

    def _outcome(self, step: Step) -> str:
        value = shown_value(step.value)
        if step.role != "change" or step.text.endswith(f"→ {value}."):
            return ""
        return f" ⇒ {self.key}: {value}"


def _summaries_first(steps: Iterable[Step]) -> Iterator[Step]:
    """A cause may lie among the changes that are summed up, and would seem to come from nowhere."""
    causes: list[Step] = []
    for step in steps:
        if step.role == "cause":
            causes.append(step)
        elif step.role == "summary":
            yield step
        else:
            yield from (*causes, step)
            causes.clear()
    yield from causes


def shown_value(value: object) -> str:
    if isinstance(value, list):
        value = [f"{each:g}" if isinstance(each, float) else each for each in value]
    return spoken(value)


def _marks(places: tuple[int, ...]) -> str:
    return " " + "".join(f"[{place}]" for place in places) if places else ""
