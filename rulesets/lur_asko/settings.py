"""The numbers and tables of the Lur-Asko rules, and the shorthand for poison."""

import re
from collections.abc import Iterable
from typing import Annotated

from msgspec import field

from afflict.engine.language.durations import Duration, Time
from afflict.engine.language.keys import Rows
from afflict.engine.language.kinds import Choice, Count, Kind, Label, Number, Percent, Positive
from afflict.engine.language.names import ListOf
from afflict.engine.language.refusals import Malformed, shortened
from afflict.engine.ruleset import BaseSettings
from afflict.events.event import AnyState
from afflict.events.wording import DAY_MS, HOUR_MS, MINUTE_MS

TYPES = ("A", "B", "C")
TYPE = Choice("type of poison", *TYPES, label="TYPE")
SPECIES = Label("SPECIES", caseless=True)

Points = dict[str, int | None]
"""Points by type of poison. None stands for a bare type, whose meaning is the command's."""


def shorthand(points: Points | dict[str, int]) -> str:
    return "/".join(f"{type_}{'' if count is None else count}" for type_, count in points.items())


class Shorthand(Kind[Points]):
    """`A40/B20`. Where `bare` is allowed, so is `A`."""

    _PART = re.compile(r"([a-z])([+-]?[0-9]*)", re.IGNORECASE | re.ASCII)
    _COUNT = Number()

    def __init__(self, *, bare: bool) -> None:
        self._bare, self.label = bare, "A|A20|A5/B5" if bare else "A40/B20"

    def parse(self, word: str, state: AnyState) -> Points:
        points: Points = {}
        for part in word.replace(",", "/").split("/"):
            match = self._PART.fullmatch(part)
            if not match or not (match[2] or self._bare):
                raise Malformed(f'"{shortened(word)}" is not poison, such as A40 or A40/B20')
            type_ = TYPE.parse(match[1], state)
            if type_ in points:
                raise Malformed(f"{shortened(word)} gives Type {type_} twice")
            points[type_] = self._COUNT.parse(match[2], state) if match[2] else None
        return dict(sorted(points.items()))

    def show(self, value: Points) -> str:
        return shorthand(value)

    def choices(self, state: AnyState) -> Iterable[str]:
        return TYPES


class _DegreeRow(Kind[str]):
    label = "TYPE.DEGREE"

    def parse(self, word: str, state: AnyState) -> str:
        type_, dot, degree = word.partition(".")
        if not dot:
            raise Malformed("name a type and a degree, as in statuses.B.1")
        return f"{TYPE.parse(type_, state)}.{Number(1, 1000).parse(degree, state)}"

    def choices(self, state: AnyState) -> Iterable[str]:
        return (f"{type_}.{degree}" for type_ in TYPES for degree in range(1, 5))


Die = Annotated[int, Number(2, 1000)]
Share = Annotated[int, Percent()]


class Settings(BaseSettings, kw_only=True):
    round_length: Time = 5000
    """A round lasts this long."""
    half_life: Annotated[dict[str, int], Duration(), Rows(TYPE)] = field(
        default_factory=lambda: {"A": MINUTE_MS, "B": 30 * MINUTE_MS, "C": DAY_MS}
    )
    """A pool of each type halves in this time."""
    cap: Annotated[int, Number(1, 1000)] = 10
    """A pool holds at most this many injury factors."""
    species: Annotated[dict[str, int], Percent(), Rows(SPECIES)] = field(
        default_factory=lambda: {"anthrosaur": 50, "dryad": 50}
    )
    """A species takes this share of any poison. You may add others."""
    own_venom: Share = 50
    """A venomous creature takes this share of its own species' venom."""
    armor: Share = 50
    """This share of poison gets through when armor halves the damage."""
    statuses: Annotated[
        dict[str, tuple[str, ...]], ListOf(Label("STATUS", caseless=True)), Rows(_DegreeRow())
    ] = field(
        default_factory=lambda: {
            "A.1": ("hindered",),
            "A.2": ("stunned",),
            "A.3": ("stunned", "paralyzed"),
            "A.4": ("stunned", "paralyzed", "breathless"),
        }
    )
    """A degree brings these statuses, up to the next row. The book gives only Type A's."""
    spoils_at: Annotated[dict[str, int], Number(1), Rows(TYPE)] = field(
        default_factory=lambda: {"B": 3, "C": 1}
    )
    """This degree of a type taints a carcass."""
    price: Count = 50
    """A container costs this many coins."""
    coat_amount: Positive = 10
    """A coating holds this many points, unless the poisoner has their own coat_amount."""
    coat_die: Die = 20
    """This die is rolled to coat a melee or thrown weapon."""
    ammunition_die: Die = 12
    """This die is rolled to coat an arrow or a bolt."""
    keep_margin: Count = 5
    """Succeeding by this much keeps the container."""
    mishap_margin: Positive = 10
    """Failing by this much, without proficiency, poisons the poisoner."""
    mishap_points: Count = 10
    """Such a mishap delivers this many points."""
    coating_lasts: Time = 12 * HOUR_MS
    """A coating wears off after this long."""
