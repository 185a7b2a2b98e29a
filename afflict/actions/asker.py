"""Who is asking."""

from afflict.events.event import Frozen
from afflict.events.wording import folded
from afflict.reading.audience import GM, PLAYERS, Audience


class Asker(Frozen):
    """The GM, a player who only watches, or the player in a seat."""

    audience: Audience = GM
    """What they may see."""
    author: str | None = None
    """The name to record. A seat always writes under its own."""
    trusted: bool = False
    """Whether it is the GM who types, while the players watch the screen."""

    @classmethod
    def of(
        cls, *, player: bool = False, seat: str | None = None, author: str | None = None
    ) -> "Asker":
        """The GM by default. With `player` they may only read, and with `seat` they play in it."""
        return cls(Audience.of(player=player, seat=seat), author)

    @classmethod
    def gm_showing(cls, audience: Audience, author: str | None = None) -> "Asker":
        """The GM, who types `--player` or `--seat`. A seat's view brings only a seat's powers."""
        return cls(audience, author, trusted=audience == PLAYERS)

    @property
    def seat(self) -> str | None:
        """The seat's name, without regard to letter case."""
        return None if self.audience.seat is None else folded(self.audience.seat)

    @property
    def has_gm_powers(self) -> bool:
        return self.seat is None and (self.audience.is_gm or self.trusted)
