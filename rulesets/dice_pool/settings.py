"""The numbers of the dice-pool rules."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from afflict.engine.language import limits
from afflict.engine.language.durations import Time
from afflict.engine.language.kinds import Choice, Count, Kind, Number, Positive, Yes
from afflict.engine.language.names import ListOf
from afflict.engine.language.refusals import LimitExceeded, Malformed, shortened
from afflict.engine.ruleset import BaseSettings
from afflict.events.event import AnyState
from afflict.events.wording import DAY_MS

ACTION_KINDS = ("non_combat", "combat", "defensive", "passive")
ACTION_KIND = Choice("kind of action", *ACTION_KINDS, label="KIND")


class Metres(Kind[int]):
    """Whole millimetres, written in metres."""

    label = "METRES"
    _PATTERN = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]{0,30})(?:\.([0-9]{1,3})0*)?m?")

    def __init__(self, *, signed: bool) -> None:
        self._signed = signed

    def parse(self, word: str, state: AnyState) -> int:
        match = self._PATTERN.fullmatch(word.lower())
        if not match:
            raise Malformed(f'"{shortened(word)}" is not metres with at most three decimals')
        sign, whole, decimals = match.groups("")
        mm = int(sign + whole + decimals.ljust(3, "0"))
        if abs(mm) > limits.POINTS * 1000 or (mm < 0 and not self._signed):
            low = -limits.POINTS if self._signed else 0
            span = f"{low:,} to {limits.POINTS:,} metres"
            raise LimitExceeded(f"{shortened(word)} is outside the range {span}")
        return mm

    def show(self, value: int) -> str:
        return f"{value / 1000:.3f}".rstrip("0").rstrip(".")


DISTANCE = Metres(signed=False)


class Settings(BaseSettings, kw_only=True):
    effects: ClassVar[Mapping[str, Any]]
    round_length: Time = 6000
    """A round lasts this long. The book gives no length."""
    die_sides: Annotated[int, Number(2, 1000)] = 6
    """Each die in a contest has this many sides."""
    ties: Annotated[str, Choice("winner of ties", "defender", "attacker")] = "defender"
    """This side wins a pair of equal dice."""
    reach: Annotated[int, DISTANCE] = 1000
    """A fire spreads and electricity arcs this many metres."""
    acid_rounds: Positive = 5
    """Acid takes this many rounds to destroy an item."""
    burn_rounds: Positive = 2
    """This many ticks of fire destroy an item."""
    fire_damage: Positive = 1
    """A tick of fire does this damage to its bearer, and to each neighbour."""
    fire_ignites: Yes = False
    """With yes, a fire lights its neighbours' flammable items."""
    disease_interval: Time = DAY_MS
    """An infection is rolled this often."""
    disease_loss: Positive = 1
    """An infection's roll with any success costs this many maximum hit points."""
    freeze_cost: Count = 1
    """Each stack of freezing takes away this many actions."""
    lost_actions: Annotated[tuple[str, ...], ListOf(ACTION_KIND)] = ACTION_KINDS
    """Freezing takes actions in this order, and never a kind that is left out."""
    initiative_penalty: Count = 1
    """Any number of freezes cost this many initiative dice."""
